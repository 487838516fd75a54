// Makes an image model take any batch size, and pixels from 0 to 255: edit_model IN.onnx OUT.onnx
#include <iostream>
#include <onnxwire/onnxwire.hpp>

using namespace onnxwire;

static void make_batch_dynamic(ValueInfoProto& value) {
  if (value.type().tensor_type().shape().dim().empty()) return;
  auto* shape = value.mutable_type()->mutable_tensor_type()->mutable_shape();
  shape->mutable_dim(0)->set_dim_param("batch");
}

/// Puts a division by 255 before the first input. Its readers go on using the name that they know.
static void scale_first_input(GraphProto& graph) {
  const std::string_view scaled = graph.input(0).name();  // Views outlive edits.
  graph.mutable_input(0)->set_name("pixels");
  graph.add_initializer(*make_tensor("brightest", TensorProto::FLOAT, {}, {255}));
  graph.mutable_node()->insert(0, make_node("Div", {"pixels", "brightest"}, {scaled}));
}

static Result<void> edit(const char* from, const char* to) {
  auto document = load(from);
  if (!document) return document.error();
  ModelProto& model = document->root();
  GraphProto& graph = *model.mutable_graph();
  if (graph.input().empty()) return Error(ErrorCode::invalid_argument, "the model has no input");

  for (ValueInfoProto& input : *graph.mutable_input()) make_batch_dynamic(input);
  for (ValueInfoProto& output : *graph.mutable_output()) make_batch_dynamic(output);
  graph.clear_value_info();  // Shapes inferred for the old batch size.
  scale_first_input(graph);
  set_metadata_props(model, {{"pixel_range", "0-255"}, {"batch", "dynamic"}});
  return save(model, to);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: edit_model IN.onnx OUT.onnx\n";
    return 2;
  }
  if (const auto edited = edit(argv[1], argv[2]); !edited) {
    std::cerr << edited.error().message() << '\n';
    return 1;
  }
}
