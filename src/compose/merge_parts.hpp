// What a merge has to settle apart from the values: functions, devices and dimensions.
// `second` is always a copy, which a refused merge throws away.
#pragma once

#include "onnxwire/edit/models.hpp"

namespace onnxwire::detail {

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
