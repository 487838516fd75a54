// The main graph's inputs and outputs. edit.hpp says what holds for all edits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/edit/sizes.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// Makes a value of the main graph its last output, unless it is an output already. Its type is the
/// declared one, its constant's, or else inferred. Fails if none of these gives one.
ONNXWIRE_API Result<void> add_output(ModelProto& model, std::string_view name);
ONNXWIRE_API Result<void> add_output(ModelProto& model, std::string_view name,
                                     const TypeProto& type);

ONNXWIRE_API Result<void> add_outputs(ModelProto& model, const std::vector<std::string>& names);

/// Declares the type of a node's output in the main graph, as after an operator that inference does
/// not know. Fails if the model declares or implies another.
ONNXWIRE_API Result<void> declare_type(ModelProto& model, std::string_view name,
                                       const TypeProto& type);

/// The nodes that make it stay, until `prune`. Fails if training info refers to the output.
ONNXWIRE_API Result<void> remove_output(ModelProto& model, std::string_view name);
ONNXWIRE_API Result<void> remove_outputs(ModelProto& model, const std::vector<std::string>& names);

}  // namespace onnxwire
