// Converting whole tensors, a piece at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "onnxwire/edit/weights.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire::detail {

struct ConvertedTensor {
  Bytes bytes;
  std::uint64_t overflows = 0;  ///< Values beyond the range of the new type.

  // These are worked out only from FLOAT to a narrower floating-point type.
  std::uint64_t nonzeros = 0;
  std::uint64_t underflows = 0;  ///< Of those, the ones below the new type's least normal value.
  bool rounds_integers = false;  ///< All are whole numbers, and some have become others.
};

/// The elements of each view as `raw_data` of `data_type`. Both types must be numeric, and both or
/// neither complex. Fails if an integer does not fit.
Result<std::vector<ConvertedTensor>> convert_tensors(const std::vector<TensorView>& views,
                                                     std::int32_t data_type,
                                                     const ConversionOptions& options);

}  // namespace onnxwire::detail
