// The library's passes, on an editor. Each is the edit of the same name in edit.hpp, without making
// the graph and committing, so that any number of them cost one of each. If one fails, the editor
// may hold a part of its work: drop it.
#pragma once

#include <functional>

#include "onnxwire/edit/nodes.hpp"
#include "onnxwire/edit/weights.hpp"
#include "onnxwire/graph_editor.hpp"
#include "onnxwire/value_types.hpp"

namespace onnxwire::pass {

ONNXWIRE_API Result<void> rename_value(GraphEditor& graph, std::string_view from,
                                       std::string_view to);
ONNXWIRE_API Result<const GraphNode*> insert_node(GraphEditor& graph, const NodeProto& node,
                                                  std::string_view replaced = {});
ONNXWIRE_API Result<void> remove_node(GraphEditor& graph, const GraphNode& node);
ONNXWIRE_API void prune(GraphEditor& graph, const PruneOptions& options = {});

/// `types` is of the editor's model.
ONNXWIRE_API Result<void> add_output(GraphEditor& graph, std::string_view name, ValueTypes& types);
ONNXWIRE_API Result<void> remove_output(GraphEditor& graph, std::string_view name);

ONNXWIRE_API Result<void> dedupe_weights(GraphEditor& graph);
ONNXWIRE_API void lift_constants(GraphEditor& graph);
ONNXWIRE_API Result<NarrowingReport> store_weights_as(GraphEditor& graph, std::int32_t data_type,
                                                      const ConversionOptions& options = {});

/// The half of `set_weight` that changes the graph; `infer_shapes_from` is the other. It gives the
/// number of values that were saturated.
ONNXWIRE_API Result<std::uint64_t> set_elements(GraphEditor& graph, const GraphValue& weight,
                                                const TensorProto& values,
                                                const ConversionOptions& options = {});

/// Fails unless each node means the same under the versions `to` as under `from(node)`. Nodes for
/// which that is null are passed over, and so are calls of the model's functions.
ONNXWIRE_API Result<void> require_same_operators(
    const GraphIndex& graph, const std::function<const OpsetVersions*(const GraphNode&)>& from,
    const OpsetVersions& to);

}  // namespace onnxwire::pass
