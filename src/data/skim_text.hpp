// What skim.hpp does, for a file in text format, JSON or ONNX's syntax.
#pragma once

#include "data/skim.hpp"
#include "os/file.hpp"

namespace onnxwire::detail {

/// Calls `visit` with the locations of external tensors. It reads no further than the first word,
/// unless that names a field of `type`.
Result<void> skim_text(const os::File& file, const Descriptor& type, const LocationVisitor& visit);

}  // namespace onnxwire::detail
