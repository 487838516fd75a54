// How a model is spread over several devices.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"

namespace onnxwire {

#include "onnxwire/schema/device.inc"

}  // namespace onnxwire
