// onnxwire print --format dot
#pragma once

#include "arguments.hpp"
#include "onnxwire/message.hpp"

namespace onnxwire::cli {

/// A model first gets the types that can be inferred, for its edges.
Status print_drawing(Message& root, const Arguments& arguments);

}  // namespace onnxwire::cli
