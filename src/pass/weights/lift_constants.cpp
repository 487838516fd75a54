// Constant nodes to initializers.
#include "onnxwire/passes.hpp"

namespace onnxwire {

void pass::lift_constants(GraphEditor& graph) {
  for (const GraphNode& node : graph.nodes()) {
    // A sparse Constant stays: it makes a dense value, and onnx does not type a sparse initializer
    // so.
    const GraphValue* value = node.outputs.size() == 1 ? node.outputs[0] : nullptr;
    if (value == nullptr || value->constant == nullptr) continue;
    if (value->is_output || value->is_input || value->has_initializer) continue;
    if (node.scope->function != nullptr || (graph.model().ir_version() < 4 && node.scope->id != 0))
      continue;
    const TensorProto& tensor = *value->constant;
    graph.erase(node);
    graph.set_constant(*value, tensor);
  }
}

Result<void> lift_constants(ModelProto& model) {
  return edit_graph(model, [](GraphEditor& graph) {
    pass::lift_constants(graph);
    return Result<void>();
  });
}

}  // namespace onnxwire
