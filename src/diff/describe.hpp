// Showing two values that differ, so that they never look alike.
#pragma once

#include <optional>
#include <string>

#include "message/values.hpp"

namespace onnxwire::detail {

/// Such as `'Add' != 'Mul'`, or `absent != 3`.
std::string describe_difference(const FieldDescriptor& field, std::optional<Slot> a,
                                std::optional<Slot> b);

}  // namespace onnxwire::detail
