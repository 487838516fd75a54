#include "workloads.hpp"

#include <filesystem>
#include <random>
#include <vector>

#include "measure.hpp"
#include "onnxwire/onnxwire.hpp"

namespace onnxwire::bench {
namespace {

using std::to_string;

void describe(ValueInfoProto& value, std::string_view name,
              std::span<const std::string_view> dims) {
  value.set_name(name);
  TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(TensorProto::FLOAT);
  for (const std::string_view text : dims) {
    TensorShapeProto::Dimension& dim = *type.mutable_shape()->add_dim();
    if (text[0] > '9') {
      dim.set_dim_param(text);
    } else {
      dim.set_dim_value(std::stoi(std::string(text)));
    }
  }
}

AttributeProto& add_attribute(NodeProto& node, std::string_view name,
                              AttributeProto::AttributeType type) {
  AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_type(type);
  return attribute;
}

class Maker {
 public:
  void graph(int node_count) {
    struct Kind {
      const char* op;
      std::size_t inputs;
    };
    constexpr Kind kinds[] = {{"Transpose", 1},          {"MatMul", 2}, {"Add", 2},  {"Softmax", 1},
                              {"Constant", 0},           {"Mul", 2},    {"Conv", 2}, {"Cast", 1},
                              {"LayerNormalization", 2}, {"Reshape", 2}};
    constexpr std::string_view dims[] = {"batch", "16", "sequence", "64"};
    for (int i = 0; i < node_count; ++i) {
      const Kind kind = kinds[random_() % std::size(kinds)];
      const std::string name =
          "/model/layers." + to_string(i / 100) + "/block/" + kind.op + "_" + to_string(i % 100);
      NodeProto& node = add_node(kind.op, kind.inputs, name + "_output_0");
      node.set_name(name);
      add_attributes(node);
      if (i % 4 == 0) {
        add_metadata(node, "namespace", name);
        add_metadata(node, "source", "modeling.py:" + to_string(i % 900));
      }
      if (i + 1 < node_count)
        describe(*graph_.add_value_info(), node.output(0), std::span(dims, 2 + random_() % 3));
    }
  }

  void trees() {
    constexpr int size = 500'000;
    NodeProto& node = add_node("TreeEnsembleRegressor", 1, "y");
    node.set_domain("ai.onnx.ml");
    add_attribute(node, "n_targets", AttributeProto::INT).set_i(1);
    const auto add_ints = [&](const char* name, auto value) {
      AttributeProto& attribute = add_attribute(node, name, AttributeProto::INTS);
      for (int i = 0; i < size; ++i) attribute.add_ints(static_cast<std::int64_t>(value(i)));
    };
    add_ints("nodes_falsenodeids", [&](int) { return random_() % 1000; });
    add_ints("nodes_featureids", [&](int) { return random_() % 1024; });
    AttributeProto& modes = add_attribute(node, "nodes_modes", AttributeProto::STRINGS);
    for (int i = 0; i < size; ++i) modes.add_strings(random_() % 2 == 0 ? "LEAF" : "BRANCH_LEQ");
    add_ints("nodes_nodeids", [](int i) { return i % 1000; });
    add_ints("nodes_treeids", [](int i) { return i / 1000; });
    add_ints("nodes_truenodeids", [&](int) { return random_() % 1000; });
    add_attribute(node, "nodes_values", AttributeProto::FLOATS)
        .mutable_floats()
        ->add_all(draw(size, std::uniform_real_distribution<float>()));
  }

  void varints() {
    for (int i = 0; i < 16; ++i) {
      TensorProto& tensor = add_layer(i, TensorProto::FLOAT16, 1024, 1024);
      const Bytes halves = *encode_elements(
          TensorProto::FLOAT16, draw(1 << 20, std::normal_distribution<float>(0, 0.02F)));
      tensor.mutable_int32_data()->add_all(
          std::span(reinterpret_cast<const std::uint16_t*>(halves.data()), halves.size() / 2));
    }
  }

  /// Each tensor is another window on one pool of random numbers, so that little memory is needed.
  void weights(int tensor_count) {
    constexpr std::size_t count = std::size_t{1024} * 1280;
    const Bytes pool(draw(2 * count, std::uniform_real_distribution<float>(0, 1.0F / 640)));
    for (int i = 0; i < tensor_count; ++i) {
      TensorProto& tensor =
          add_layer(i, TensorProto::FLOAT, i % 2 == 0 ? 1024 : 1280, i % 2 == 0 ? 1280 : 1024);
      tensor.set_raw_data(pool.slice(sizeof(float) * (random_() % count), sizeof(float) * count));
    }
  }

  void finish(const std::string& name, const std::string& path) {
    constexpr std::string_view dims[] = {"batch", "1024"};
    graph_.set_name(name);
    describe(*graph_.add_input(), "x", dims);
    describe(*graph_.add_output(), latest_[0], dims);
    model_->set_ir_version(10);
    model_->add_opset_import()->set_version(21);
    OperatorSetIdProto& ml = *model_->add_opset_import();
    ml.set_domain("ai.onnx.ml");
    ml.set_version(3);
    save(*model_, path, {.allow_over_2gib = true}).value();
  }

 private:
  template <class Distribution>
  std::vector<float> draw(std::size_t count, Distribution distribution) {
    std::vector<float> values(count);
    for (float& value : values) value = distribution(random_);
    return values;
  }

  /// Its inputs are the latest outputs.
  NodeProto& add_node(std::string_view op, std::size_t input_count, const std::string& output) {
    NodeProto& node = *graph_.add_node();
    node.set_op_type(op);
    node.mutable_input()->add_all(std::span(latest_, input_count));
    node.add_output(output);
    latest_[1] = std::exchange(latest_[0], node.output(0));
    return node;
  }

  TensorProto& add_layer(int number, TensorProto::DataType type, int rows, int columns) {
    TensorProto& tensor = *graph_.add_initializer();
    tensor.set_name("model.layers." + to_string(number / 2) + ".mlp.proj" + to_string(number % 2) +
                    ".weight");
    tensor.set_data_type(type);
    tensor.mutable_dims()->add_all({rows, columns});
    NodeProto& node = add_node("MatMul", 1, 'h' + to_string(number));
    node.add_input(tensor.name());
    node.set_name("/layers." + to_string(number) + "/MatMul");
    return tensor;
  }

  static void add_metadata(NodeProto& node, std::string_view key, std::string_view value) {
    StringStringEntryProto& entry = *node.add_metadata_props();
    entry.set_key(key);
    entry.set_value(value);
  }

  static void add_attributes(NodeProto& node) {
    const auto integer = [&](const char* name, int value) {
      add_attribute(node, name, AttributeProto::INT).set_i(value);
    };
    const auto integers = [&](const char* name, std::initializer_list<std::int64_t> values) {
      add_attribute(node, name, AttributeProto::INTS).mutable_ints()->add_all(values);
    };
    const std::string_view op = node.op_type();
    if (op == "Transpose") integers("perm", {0, 2, 1, 3});
    if (op == "Cast") integer("to", 1);
    if (op == "Softmax" || op == "LayerNormalization") integer("axis", -1);
    if (op == "LayerNormalization")
      add_attribute(node, "epsilon", AttributeProto::FLOAT).set_f(1e-5F);
    if (op == "Conv") {
      integers("dilations", {1, 1});
      integer("group", 1);
      integers("pads", {1, 1, 1, 1});
      integers("strides", {1, 1});
    }
    if (op == "Constant") {
      TensorProto& value = *add_attribute(node, "value", AttributeProto::TENSOR).mutable_t();
      value.set_data_type(TensorProto::INT64);
      value.add_dims(3);
      value.set_raw_data(Bytes(std::vector<std::int64_t>{1, -1, 64}));
    }
  }

  Document<ModelProto> model_;
  GraphProto& graph_ = *model_->mutable_graph();
  std::string_view latest_[2] = {"x", "x"};
  std::mt19937 random_{0};
};

}  // namespace

std::string workload(const std::string& folder, const std::string& name) {
  std::string path = folder + "/" + name + ".onnx";
  if (std::filesystem::exists(path)) return path;
  std::filesystem::create_directories(folder);
  in_child([&] {
    Maker maker;
    if (name.starts_with("graph")) maker.graph(name == "graph" ? 100'000 : 1'000'000);
    if (name == "trees") maker.trees();
    if (name == "varints") maker.varints();
    if (name.starts_with("weights")) maker.weights(name == "weights" ? 300 : 954);
    maker.finish(name, path);
    return std::vector<double>();
  });
  return path;
}

}  // namespace onnxwire::bench
