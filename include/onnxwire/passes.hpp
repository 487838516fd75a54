// The library's passes, on an editor. Each is the edit of the same name in edit.hpp, without making
// the graph and committing, so that any number of them cost one of each. If one fails, the editor
// may hold a part of its work: drop it.
#pragma once

#include <map>
#include <string>

#include "onnxwire/edit/nodes.hpp"
#include "onnxwire/edit/weights.hpp"
#include "onnxwire/graph_editor.hpp"
#include "onnxwire/pass_report.hpp"
#include "onnxwire/proven_facts.hpp"
#include "onnxwire/value_types.hpp"

namespace onnxwire::pass {

ONNXWIRE_API Result<void> rename_value(GraphEditor& graph, std::string_view from,
                                       std::string_view to);
ONNXWIRE_API Result<const GraphNode*> insert_node(GraphEditor& graph, const NodeProto& node,
                                                  std::string_view replaced = {});
ONNXWIRE_API Result<void> remove_node(GraphEditor& graph, const GraphNode& node);
ONNXWIRE_API void prune(GraphEditor& graph, const PruneOptions& options = {});

/// Whether the graph is a branch of an If, without sparse initializers or quantization annotations.
ONNXWIRE_API bool can_take_branch(const GraphScope& branch);

/// Puts copies of the branch's nodes and weights in the place of its If. They keep their names
/// where those are free. No edit but this may have touched the branch, or what it reads.
ONNXWIRE_API Result<void> take_branch(GraphEditor& graph, const GraphScope& branch);

/// Does so for the outermost Ifs that can take only one branch, and gives whether there were any.
ONNXWIRE_API Result<bool> take_only_branches(GraphEditor& graph, const ProvenFacts& facts,
                                             PassReport& report);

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

// These work on a whole model, and may leave it half done if they fail. Call them in `run_or_undo`.

/// `inline_functions`, with a note if there are any.
ONNXWIRE_API Result<void> inline_and_report(ModelProto& model, PassReport& report);

/// `set_opset` for any domain, without a change to the IR version.
ONNXWIRE_API Result<void> convert_opset(ModelProto& model, std::string_view domain,
                                        std::int64_t version, PassReport& report);

/// It does nothing to a model that has this version or a later one.
ONNXWIRE_API void raise_ir_version(ModelProto& model, std::int64_t version, PassReport& report);

/// What the model has that not every IR version does, in words, and the first version with each.
ONNXWIRE_API std::map<std::string, std::int64_t> find_ir_needs(const ModelProto& model);

}  // namespace onnxwire::pass
