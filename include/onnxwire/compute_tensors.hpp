// Making tensors from the elements of others, a piece at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "onnxwire/convert_tensors.hpp"

namespace onnxwire {

/// Positions among a tensor's elements: `first + i * steps[0] + j * steps[1] + ...`.
struct Strides {
  std::int64_t first = 0;
  std::vector<std::int64_t> steps = {};
};

/// Those that go through a tensor in order.
ONNXWIRE_API Strides strides_in_order(std::span<const std::int64_t> dims);

/// Some elements of a tensor: as `reals` if it is floating-point, and otherwise as `integers`.
struct Column {
  std::vector<double> reals;
  std::vector<std::int64_t> integers;
};

/// How to make a tensor. All elements must be whole bytes. Together the parts must fill the result.
struct TensorRecipe {
  struct Source {
    TensorView view;
    Strides strides;
  };

  /// For each index within `dims`, the sources' elements there give one element of the result.
  struct Part {
    std::vector<std::int64_t> dims;
    std::vector<Source> sources;
    Strides target;
  };

  std::int32_t data_type = 0;
  std::vector<std::int64_t> dims = {};
  std::vector<Part> parts = {};

  /// Fills `result`, which has its size already, from a column of each source. False gives the
  /// tensor up. Without it, each part has one source, which is copied.
  std::function<bool(std::span<const Column> sources, Column& result)> combine = {};
};

/// A recipe for the same tensor with its axes in this order.
ONNXWIRE_API TensorRecipe transposing(const TensorView& view, std::span<const std::size_t> axes);

/// The `raw_data` of each. There is none if `combine` gave up, if an integer does not fit its type,
/// or if a position is outside its tensor. Few pages stay resident.
ONNXWIRE_API Result<std::vector<std::optional<Bytes>>> compute_tensors(
    std::span<const TensorRecipe> recipes, const ConversionOptions& options);

}  // namespace onnxwire
