// The two halves of an editor's commit: settling what may still be refused, and then writing.
#pragma once

#include <vector>

#include "graph/editor_state.hpp"

namespace onnxwire::detail {

/// For each scope, its nodes in their new order. Empty for one whose list stays as it is.
using NodeLists = std::vector<std::vector<const GraphNode*>>;

/// Nothing here can be refused.
void write_edits(EditorState& state, const NodeLists& node_lists);

}  // namespace onnxwire::detail
