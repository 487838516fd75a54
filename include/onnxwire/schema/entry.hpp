// The key-value pair that metadata and external data are made of.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"

namespace onnxwire {

#include "onnxwire/schema/entry.inc"

}  // namespace onnxwire
