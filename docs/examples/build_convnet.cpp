// Builds a small convolutional network from nothing: build_convnet OUT.onnx
#include <iostream>
#include <onnxwire/onnxwire.hpp>
#include <vector>

using namespace onnxwire;

/// Stands in for training: sixteenths from -1/2 to 1/2, in a fixed order.
static std::vector<float> weights(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i * 7 % 17) / 16 - 0.5F;
  return values;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: build_convnet OUT.onnx\n";
    return 2;
  }

  const auto graph = make_graph(
      {
          make_node("Conv", {"image", "conv.weight", "conv.bias"}, {"features"},
                    {{"kernel_shape", {3, 3}}, {"pads", {1, 1, 1, 1}}}),
          make_node("Relu", {"features"}, {"active"}),
          make_node("MaxPool", {"active"}, {"pooled"},
                    {{"kernel_shape", {2, 2}}, {"strides", {2, 2}}}),
          make_node("Flatten", {"pooled"}, {"flat"}),
          make_node("Gemm", {"flat", "dense.weight"}, {"scores"}, {{"transB", 1}}),
      },
      "convnet", {make_tensor_value_info("image", TensorProto::FLOAT, {1, 1, 8, 8})},
      {make_tensor_value_info("scores", TensorProto::FLOAT, {1, 10})},
      {
          // `*` aborts with the reason if the values do not fill the shape.
          *make_tensor("conv.weight", TensorProto::FLOAT, {4, 1, 3, 3}, weights(36)),
          *make_tensor("conv.bias", TensorProto::FLOAT, {4}, {0.5, -0.25, 0, 1}),
          *make_tensor("dense.weight", TensorProto::FLOAT, {10, 64}, weights(640)),
      });
  const auto model =
      make_model(graph, {.opset_imports = {make_opsetid("", 21)}, .producer_name = "onnxwire"});

  if (const auto saved = save(model, argv[1]); !saved) {
    std::cerr << saved.error().message() << '\n';
    return 1;
  }
}
