// Putting nodes in order.
#include "onnxwire/edit/nodes.hpp"
#include "onnxwire/graph_editor.hpp"

namespace onnxwire {

Result<void> sort_nodes(ModelProto& model) {
  return edit_graph(model, [](GraphEditor& graph) {
    graph.sort();
    return Result<void>();
  });
}

}  // namespace onnxwire
