// Reads models in the ways that runtimes do, and prints all that it learns: importer MODEL...
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "root.hpp"

namespace {

void import_graph(const onnx::GraphProto& graph);

template <class T>
std::uint64_t checksum(const T* values, std::size_t count) {
  std::vector<unsigned char> bytes(count * sizeof(T));
  if (count != 0) std::memcpy(bytes.data(), values, bytes.size());
  std::uint64_t sum = count;
  for (const unsigned char byte : bytes) sum = sum * 31 + byte;
  return sum;
}

std::uint64_t checksum_of_weights(const onnx::TensorProto& tensor) {
  if (tensor.has_raw_data()) {
    const auto& raw = tensor.raw_data();
    return checksum(raw.data(), raw.size());
  }
  switch (tensor.data_type()) {
    case onnx::TensorProto_DataType_FLOAT:
      return checksum(tensor.float_data().data(),
                      static_cast<std::size_t>(tensor.float_data_size()));
    case onnx::TensorProto::DOUBLE: {
      const std::vector<double> values(tensor.double_data().begin(), tensor.double_data().end());
      return checksum(values.data(), values.size());
    }
    case onnx::TensorProto::INT64: {
      std::vector<std::int64_t> values(static_cast<std::size_t>(tensor.int64_data().size()));
      std::copy(tensor.int64_data().cbegin(), tensor.int64_data().cend(), values.begin());
      return checksum(values.data(), values.size());
    }
    case onnx::TensorProto_DataType_STRING: {
      std::string joined;
      for (const auto& text : tensor.string_data()) joined += text;
      return checksum(joined.data(), joined.size());
    }
    default: {
      std::vector<std::uint64_t> values(tensor.uint64_data().begin(), tensor.uint64_data().end());
      for (int i = 0; i < tensor.int32_data_size(); ++i) {
        values.push_back(static_cast<std::uint64_t>(tensor.int32_data(i)));
      }
      return checksum(values.data(), values.size());
    }
  }
}

void import_tensor(const onnx::TensorProto& tensor) {
  const auto type = static_cast<onnx::TensorProto_DataType>(tensor.data_type());
  std::cout << " tensor " << tensor.name() << ' ' << onnx::TensorProto_DataType_Name(type) << ' '
            << onnx::TensorProto::DataLocation_Name(tensor.data_location());
  for (int i = 0; i < tensor.dims_size(); ++i) std::cout << ' ' << tensor.dims().Get(i);
  std::cout << " #" << checksum_of_weights(tensor);
}

void import_type(const onnx::TypeProto& type) {
  switch (type.value_case()) {
    case onnx::TypeProto::kTensorType: {
      const onnx::TypeProto_Tensor& tensor = type.tensor_type();
      std::cout << ' ' << onnx::TensorProto::DataType_Name(tensor.elem_type())
                << tensor.has_shape();
      for (const onnx::TensorShapeProto_Dimension& dim : tensor.shape().dim()) {
        if (dim.value_case() == onnx::TensorShapeProto_Dimension::ValueCase::kDimValue) {
          std::cout << ' ' << dim.dim_value();
        } else {
          std::cout << ' ' << (dim.has_dim_param() ? dim.dim_param() : "?");
        }
      }
      break;
    }
    case onnx::TypeProto::kSequenceType:
      std::cout << " sequence";
      return import_type(type.sequence_type().elem_type());
    case onnx::TypeProto::kOptionalType:
      std::cout << " optional";
      return import_type(type.optional_type().elem_type());
    default:
      std::cout << " kind " << static_cast<int>(type.value_case());
  }
}

void import_value(const onnx::ValueInfoProto& value) {
  std::cout << "\nvalue " << value.name();
  import_type(value.type());
}

void import_attribute(const onnx::AttributeProto& attribute) {
  std::cout << ' ' << onnx::AttributeProto_AttributeType_Name(attribute.type());
  switch (attribute.type()) {
    case onnx::AttributeProto_AttributeType_FLOAT:
      std::cout << ' ' << attribute.f();
      break;
    case onnx::AttributeProto::INT:
      std::cout << ' ' << attribute.i();
      break;
    case onnx::AttributeProto::STRING:
      std::cout << ' ' << attribute.s();
      break;
    case onnx::AttributeProto::TENSOR:
      return import_tensor(attribute.t());
    case onnx::AttributeProto::GRAPH:
      return import_graph(attribute.g());
    case onnx::AttributeProto::TYPE_PROTO:
      return import_type(attribute.tp());
    default:
      for (const float value : attribute.floats()) std::cout << ' ' << value;
      for (auto& value : attribute.ints()) std::cout << ' ' << value;
      for (auto& value : attribute.strings()) std::cout << ' ' << value;
  }
}

void import_graph(const onnx::GraphProto& graph) {
  std::unordered_map<std::string, const onnx::TensorProto*> weights;
  for (const auto& tensor : graph.initializer()) weights.emplace(tensor.name(), &tensor);

  for (const auto& input : graph.input()) import_value(input);
  for (const auto& output : graph.output()) import_value(output);
  for (int i = 0; i < graph.node_size(); ++i) {
    const onnx::NodeProto& node = graph.node(i);
    std::cout << "\nnode " << (node.domain().empty() ? "ai.onnx" : node.domain()) << ' '
              << node.op_type();
    for (int j = 0; j < node.input_size(); ++j) {
      const std::string name(node.input(j));
      std::cout << " <" << name;
      if (const auto found = weights.find(name); found != weights.end())
        import_tensor(*found->second);
    }
    for (const auto& name : std::vector<std::string>(node.output().begin(), node.output().end())) {
      std::cout << " >" << name;
    }

    std::map<std::string, const onnx::AttributeProto*> attributes;
    for (auto it = node.attribute().begin(); it != node.attribute().end(); ++it) {
      attributes.emplace(it->name(), &*it);
    }
    for (const auto& [name, attribute] : attributes) {
      std::cout << " @" << name;
      import_attribute(*attribute);
    }
  }
}

void import_model(const onnx::ModelProto& model) {
  const auto& opsets = model.opset_import();
  const auto standard =
      std::find_if(opsets.begin(), opsets.end(), [](const onnx::OperatorSetIdProto& opset) {
        return opset.domain().empty() || opset.domain() == "ai.onnx";
      });
  std::cout << "imported " << model.producer_name() << ' ' << model.ir_version() << ' '
            << (model.ir_version() >= onnx::Version::IR_VERSION_2019_1_22) << ' '
            << (standard == opsets.end() ? 0 : standard->version());
  import_graph(model.graph());
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) import_model(*load_model(argv[i]));
}
