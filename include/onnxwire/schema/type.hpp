// The types and shapes of values.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/entry.hpp"

namespace onnxwire {

#include "onnxwire/schema/type.inc"

}  // namespace onnxwire
