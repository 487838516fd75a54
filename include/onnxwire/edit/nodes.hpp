// Adding, removing and ordering nodes. edit.hpp says what holds for all edits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/document.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// Adds a copy of `node`, after the nodes that make its inputs and before those that read its
/// outputs. If `replaced` is given, all other uses of that value then read the node's first output,
/// as with `replace_all_uses`, and the node goes into that value's graph. Otherwise it goes into
/// the innermost graph that one of its inputs belongs to. If another node has its name, it gets a
/// fresh one. Fails if an input does not exist there, an output's name is taken, or the domain is
/// neither imported nor the default one.
ONNXWIRE_API Result<void> insert_node(ModelProto& model, const NodeProto& node,
                                      std::string_view replaced = {});

struct NodeInsertion {
  Document<NodeProto> node;
  std::string replaced = {};
};

/// The same in turn. Names may be taken from the model as it was before the call: a replacement
/// that reads a value which an earlier one left unused reads that earlier one instead. A chain of
/// new nodes can start from the very value that its last one replaces.
ONNXWIRE_API Result<void> insert_nodes(ModelProto& model,
                                       const std::vector<NodeInsertion>& insertions);

/// Removes a node of any of the model's graphs or functions. What read its first output reads its
/// first input, as with `replace_all_uses`. Fails if another of its outputs is still used.
ONNXWIRE_API Result<void> remove_node(ModelProto& model, const NodeProto& node);
ONNXWIRE_API Result<void> remove_nodes(ModelProto& model,
                                       const std::vector<const NodeProto*>& nodes);

/// Puts each node after those that make its inputs, in every graph and function. An order that is
/// already right stays. Fails on a cycle, and names its nodes.
ONNXWIRE_API Result<void> sort_nodes(ModelProto& model);

struct PruneOptions {
  /// Also remove the main graph's inputs that nothing reads. Callers must then stop feeding them.
  bool remove_inputs = false;

  /// Leave the inputs that have an initializer and that nothing reads, as callers may feed them.
  bool keep_defaults = false;
};

/// Removes the nodes, initializers and functions that no output needs, in all graphs, with what
/// describes them. An unused initializer that is also an input of the main graph goes with it.
ONNXWIRE_API Result<void> prune(ModelProto& model, const PruneOptions& options = {});

}  // namespace onnxwire
