#include "draw.hpp"

#include "files.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/dot.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

/// A fault in the model only leaves some edges bare, as a broken model is worth drawing too.
Result<void> declare_types(ModelProto& model, const Arguments& arguments) {
  ONNXWIRE_TRY(require_graph(model, arguments.operand(0)));
  ONNXWIRE_TRY_VALUE(const InferredShapes& shapes,
                     infer_shapes(model, {.skip_data_files = true, .max_findings = 0}));
  return write_shapes(model, shapes);
}

void warn_if_large(const Message& drawn) {
  constexpr std::size_t most_to_take_in = 500;
  std::size_t boxes = 0;
  walk<NodeProto>(drawn, [&](const NodeProto& node) {
    if (constant_attribute(node) == nullptr) ++boxes;
  });
  if (boxes <= most_to_take_in) return;
  print_to_errors("onnxwire: warning: " + std::to_string(boxes) +
                  " nodes are slow to lay out and hard to read; to draw a part, first run\n"
                  "  onnxwire extract IN part.onnx --input NAME --output NAME\n");
}

}  // namespace

Status print_drawing(Message& root, const Arguments& arguments) {
  const DotOptions options = {.max_depth = max_depth(arguments),
                              .functions = arguments.has("--functions")};
  const Message* drawn = &root;
  if (&root.descriptor() == &ModelProto::descriptor()) {
    auto& model = static_cast<ModelProto&>(root);
    if (const Result<void> typed = declare_types(model, arguments); !typed) {
      return fail(typed.error());
    }
    if (!options.functions) drawn = &model.graph();
  }
  if (const Result<void> printed = print_dot(root, print, options); !printed) {
    return fail(printed.error());
  }
  warn_if_large(*drawn);
  return Status::success;
}

}  // namespace onnxwire::cli
