// The step of `edit` that binds a checkpoint.
#pragma once

#include <string>
#include <vector>

#include "arguments.hpp"
#include "onnxwire/convert_tensors.hpp"
#include "onnxwire/schema/model.hpp"
#include "output.hpp"

namespace onnxwire::cli {

inline constexpr Flag set_tensors_flag = {
    "--set-tensors", "FILE.safetensors", "replace weights by name, from a checkpoint or its index"};

/// `own`, followed by the flags that say how a checkpoint is bound.
std::vector<Flag> with_checkpoint_flags(std::vector<Flag> own);

/// Fails with a usage error.
Result<void> check_checkpoint_flags(const Arguments& arguments);

Result<void> set_tensors(ModelProto& model, const std::string& file, const Arguments& arguments,
                         const Output& output, const ConversionOptions& conversion);

}  // namespace onnxwire::cli
