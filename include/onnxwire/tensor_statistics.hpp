// Summing up a tensor's numbers, a piece at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>

#include "onnxwire/tensor_view.hpp"

namespace onnxwire {

/// A complex element counts as two numbers.
struct TensorStatistics {
  /// Exact. It is a `float` for every floating-point type of 32 bits or fewer.
  using Number = std::variant<float, double, std::int64_t, std::uint64_t>;

  std::optional<Number> least, greatest;  ///< Of the finite numbers, if there are any.
  std::uint64_t nans = 0, infinities = 0;
};

/// Fails for strings. Few pages stay resident.
ONNXWIRE_API Result<TensorStatistics> tensor_statistics(const TensorView& view);

/// Hands all the elements to `visit` in order, as `raw_data` of `data_type`, whose numbers must be
/// whole bytes. Fails if an integer does not fit. Few pages stay resident.
ONNXWIRE_API Result<void> read_converted(const TensorView& view, std::int32_t data_type,
                                         const std::function<void(std::string_view)>& visit);

}  // namespace onnxwire
