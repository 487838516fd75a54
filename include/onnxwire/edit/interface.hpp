// The main graph's inputs and outputs. edit.hpp says what holds for all edits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/helper/shape.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// Makes a value of the main graph its last output, unless it is an output already. Its type is the
/// declared one, its constant's, or else inferred. Fails if none of these gives one.
ONNXWIRE_API Result<void> add_output(ModelProto& model, std::string_view name);
ONNXWIRE_API Result<void> add_output(ModelProto& model, std::string_view name,
                                     const TypeProto& type);

ONNXWIRE_API Result<void> add_outputs(ModelProto& model, const std::vector<std::string>& names);

/// The nodes that make it stay, until `prune`. Fails if training info refers to the output.
ONNXWIRE_API Result<void> remove_output(ModelProto& model, std::string_view name);

/// Gives every dimension of that name the size, except in functions, whose names are their own.
/// Fails if that contradicts an initializer or another declaration of the same value.
ONNXWIRE_API Result<void> set_dim(ModelProto& model, std::string_view name, std::int64_t size);

/// Declares a new shape for an input that is a tensor: `{1, 3, "height", 224}`. Unless that only
/// fills in dimensions that were open, the shapes declared for all that depends on the input no
/// longer hold: they are left open, and those of the outputs are inferred again. No constant in the
/// graph is changed, so a Reshape to a fixed size still asks for that size.
ONNXWIRE_API Result<void> set_shape(ModelProto& model, std::string_view input, const Shape& shape);

}  // namespace onnxwire
