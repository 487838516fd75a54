// Finding a model's weights, by their contents, in the checkpoint that it was exported from.
#pragma once

#include <string>
#include <vector>

#include "onnxwire/edit/checkpoint.hpp"
#include "onnxwire/graph_editor.hpp"

namespace onnxwire::detail {

/// Gives each weight that equals a tensor of `base` the tensor of that name in `tuned`. It appends
/// the weights that change to `changed`.
Result<BindingReport> bind_through_base(GraphEditor& graph, const Repeated<TensorProto>& tuned,
                                        const Repeated<TensorProto>& base,
                                        const BindingOptions& options,
                                        std::vector<const GraphValue*>& changed);

}  // namespace onnxwire::detail
