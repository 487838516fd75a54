// Where the weights that a script makes wait until they are saved.
#pragma once

#include "errors.hpp"
#include "onnxwire/bytes.hpp"

namespace onnxwire::python {

/// As `copy_of_buffer`, but a large copy is in a temporary file that has no name, if there is room.
Bytes copy_of_weight(nb::handle buffer);

}  // namespace onnxwire::python
