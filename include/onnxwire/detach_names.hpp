// Reading the names of a large model without bringing its weights into memory.
#pragma once

#include "onnxwire/message.hpp"

namespace onnxwire {

/// Reading one name in a mapped file can map megabytes of the weights around it. If the document
/// has many weights in its own file, this copies its short texts out, keeping few pages resident,
/// so that they can then be read in any order. No value changes. The edits call it themselves.
ONNXWIRE_API void detach_names(Message& root);

}  // namespace onnxwire
