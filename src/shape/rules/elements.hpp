// Computing and moving the elements of the small tensors that shapes are made from.
#pragma once

#include <cstdint>
#include <span>

#include "shape/inference/value.hpp"

namespace onnxwire::detail::inference {

enum class Operation {
  add,
  subtract,
  multiply,
  divide,
  modulo,     ///< With the divisor's sign.
  remainder,  ///< With the dividend's sign.
  power,
  minimum,
  maximum,
  equal,
  less,
  less_or_equal,
};

/// Both operands have `data_type`. A comparison gives 0 or 1.
Size combine_elements(Operation operation, const Size& a, const Size& b, std::int32_t data_type);

/// A size that is an expression is taken to fit INT32, and to be exact as a FLOAT.
Size cast_element(const Size& element, std::int32_t from, std::int32_t to);

/// Rounds a floating-point element down or up.
Size round_element(const Size& element, bool up);

/// One axis of a walk through a tensor's elements.
struct Stride {
  std::int64_t count;
  std::int64_t step;
};

/// Those that walk through a tensor in order. Its sizes are all numbers.
std::vector<Stride> strides_of(SizeSpan shape);

/// The elements that the walk meets, with the last axis changing fastest. None if that is more than
/// are followed.
Sizes walk_elements(SizeSpan elements, std::int64_t first, std::span<const Stride> strides);

/// The elements of a tensor of `shape` that is broadcast to `target`. None if they are not known,
/// or too many.
Sizes stretch_elements(SizeSpan elements, SizeSpan shape, SizeSpan target);

}  // namespace onnxwire::detail::inference
