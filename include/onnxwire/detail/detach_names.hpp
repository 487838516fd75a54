// For the library and the command. No public header includes it.
#pragma once

#include "onnxwire/message.hpp"

namespace onnxwire::detail {

/// Reading one name in a mapped file can map megabytes of the weights around it. If the document
/// has many weights in its own file, this copies its short texts out, keeping few pages resident,
/// so that they can then be read in any order. No value changes.
ONNXWIRE_API void detach_names(Message& root);

}  // namespace onnxwire::detail
