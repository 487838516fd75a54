// What a merge has to settle apart from the values: functions, imports, devices and dimensions.
// `second` is always a copy, which a refused merge throws away.
#pragma once

#include "onnxwire/edit/models.hpp"
#include "onnxwire/opsets.hpp"

namespace onnxwire::detail {

/// The later version of each domain. Fails if that would change what an operator means.
Result<OpsetVersions> merged_imports(const ModelProto& first, const ModelProto& second);

/// A function's operators must have the versions that they have in its model.
void raise_function_imports(ModelProto& model, const OpsetVersions& versions);

/// Removes the functions that `first` has too, or renames them if they differ.
Result<void> separate_functions(const ModelProto& first, ModelProto& second);

/// Removes the device configurations that `first` has too. Fails if they differ.
Result<void> separate_configurations(const ModelProto& first, ModelProto& second);

/// Renames the dimensions whose names `first` has too, unless a connection shows them to be the
/// same.
void separate_dimensions(
    const ModelProto& first, ModelProto& second,
    const std::vector<std::pair<const TypeProto*, const TypeProto*>>& connected);

}  // namespace onnxwire::detail
