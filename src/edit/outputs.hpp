// Taking values off the main graph's outputs.
#pragma once

#include <set>
#include <string_view>

#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

using NameSet = std::set<std::string_view>;

/// Fails if one of the names is no output, or if training info needs it to be one.
Result<void> require_removable_outputs(const ModelProto& model, const NameSet& names);

/// Their types stay known, as `value_info`.
void remove_outputs(GraphProto& graph, const NameSet& names);

}  // namespace onnxwire::detail
