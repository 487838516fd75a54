// Checking references into safetensors files. A reference is only an offset, so it leads to other
// weights once its file is written again.
#pragma once

#include <optional>

#include "graph/findings.hpp"

namespace onnxwire::detail {

/// The whole data file of an external tensor, if that can be read and is a safetensors file.
std::optional<Bytes> checkpoint_of(const TensorProto& tensor);

/// Holds each reference into such a file against the file's header.
void check_against_checkpoints(const ModelProto& model, Findings& findings);

}  // namespace onnxwire::detail
