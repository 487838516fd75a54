// Checks a model and converts it to another opset with ONNX's own C++ library, built on the
// stand-in for protobuf: convert_version IN.onnx OUT.onnx OPSET
//
// The input may be larger than 2 GiB. The weights go to OUT.onnx.data, and are never in memory.
#include <onnx/checker.h>
#include <onnx/shape_inference/implementation.h>
#include <onnx/version_converter/convert.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

/// ONNX may need the values of a small constant, such as a shape, but only the type of a weight.
static bool is_weight(const onnx::TensorProto& tensor) {
  double elements = 1;
  for (const auto size : tensor.dims()) elements *= static_cast<double>(size);
  return elements > 1024;
}

static void describe(const onnx::TensorProto& tensor, onnx::ValueInfoProto& value) {
  value.set_name(tensor.name());
  auto& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(tensor.data_type());
  for (const auto size : tensor.dims()) type.mutable_shape()->add_dim()->set_dim_value(size);
}

/// ONNX would copy each weight several times, so it is shown inputs in their place.
static onnx::ModelProto convert(onnx::ModelProto model, int opset) {
  onnx::GraphProto& graph = *model.mutable_graph();
  std::set<std::string> inputs;
  for (const auto& input : graph.input()) inputs.insert(input.name());

  std::vector<onnx::TensorProto> weights;
  std::set<std::string> added_inputs;
  google::protobuf::RepeatedPtrField<onnx::TensorProto> initializers;
  initializers.Swap(graph.mutable_initializer());
  for (onnx::TensorProto& tensor : initializers) {
    if (!is_weight(tensor)) {
      *graph.add_initializer() = tensor;
      continue;
    }
    if (inputs.count(tensor.name()) == 0) {
      describe(tensor, *graph.add_input());
      added_inputs.insert(tensor.name());
    }
    weights.push_back(tensor);  // The bytes stay in the file, which the copy shares.
  }

  onnx::checker::check_model(model);
  onnx::shape_inference::InferShapes(model);
  onnx::ModelProto converted = onnx::version_conversion::ConvertVersion(model, opset);

  auto& list = *converted.mutable_graph()->mutable_input();
  const auto was_added = [&](const auto& input) { return added_inputs.count(input.name()) != 0; };
  list.erase(std::remove_if(list.begin(), list.end(), was_added), list.end());
  for (const auto& weight : weights) *converted.mutable_graph()->add_initializer() = weight;
  return converted;
}

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: convert_version IN.onnx OUT.onnx OPSET\n";
    return 2;
  }
  onnx::ModelProto model;
  if (!model.ParseFromPath(argv[1])) throw std::runtime_error(model.ParseError());
  const onnx::ModelProto converted = convert(std::move(model), std::stoi(argv[3]));

  onnxwire::pb::SerializeOptions options;
  options.external_data = true;
  std::string error;
  if (!converted.SerializeToPath(argv[2], options, &error)) throw std::runtime_error(error);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
