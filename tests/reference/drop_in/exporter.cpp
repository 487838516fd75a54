// Builds each model again in the ways that exporters do, runs a few passes on it, and writes its
// size and bytes: exporter MODEL...
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "root.hpp"

namespace {

void export_graph(const onnx::GraphProto& from, onnx::GraphProto* to);

void export_tensor(const onnx::TensorProto& from, onnx::TensorProto* to) {
  if (from.data_type() != onnx::TensorProto_DataType_FLOAT) return to->CopyFrom(from);
  to->set_name(from.name());
  to->set_data_type(onnx::TensorProto::FLOAT);
  for (const std::int64_t dim : from.dims()) to->add_dims(dim);
  if (from.has_raw_data()) {
    to->set_raw_data(from.raw_data().data(), from.raw_data().size());
  } else {
    const std::vector<float> values(from.float_data().begin(), from.float_data().end());
    to->mutable_float_data()->Reserve(static_cast<int>(values.size()));
    to->mutable_float_data()->Add(values.begin(), values.end());
  }
}

void export_value(const onnx::ValueInfoProto& from, onnx::ValueInfoProto* to) {
  to->set_name(std::string(from.name()));
  if (!from.type().has_tensor_type()) return to->mutable_type()->MergeFrom(from.type());
  onnx::TypeProto_Tensor* tensor = to->mutable_type()->mutable_tensor_type();
  tensor->set_elem_type(from.type().tensor_type().elem_type());
  onnx::TensorShapeProto* shape = tensor->mutable_shape();
  for (const auto& dim : from.type().tensor_type().shape().dim()) {
    shape->add_dim()->set_dim_value(dim.dim_value());
  }
  if (shape->dim_size() > 1) shape->mutable_dim(0)->set_dim_param("batch");
}

void export_attribute(const onnx::AttributeProto& from, onnx::AttributeProto* to) {
  to->set_name(from.name());
  to->set_type(from.type());
  if (from.has_i()) to->set_i(from.i());
  if (from.has_f()) to->set_f(from.f());
  if (from.has_s()) to->set_s(from.s());
  if (from.has_t()) export_tensor(from.t(), to->mutable_t());
  if (from.has_g()) export_graph(from.g(), to->mutable_g());
  if (from.has_tp()) to->mutable_tp()->CopyFrom(from.tp());
  *to->mutable_ints() = from.ints();
  to->mutable_floats()->Assign(from.floats().begin(), from.floats().end());
  for (const auto& text : from.strings()) to->add_strings(text);
}

void export_graph(const onnx::GraphProto& from, onnx::GraphProto* to) {
  to->set_name(from.name());
  for (const auto& input : from.input()) export_value(input, to->add_input());
  for (const auto& output : from.output()) export_value(output, to->mutable_output()->Add());
  for (const auto& tensor : from.initializer()) export_tensor(tensor, to->add_initializer());
  for (const auto& source : from.node()) {
    onnx::NodeProto* node = to->add_node();
    node->set_op_type(source.op_type());
    node->set_name("node_" + std::to_string(to->node_size()));
    for (const auto& input : source.input()) node->add_input(input);
    node->mutable_output()->CopyFrom(source.output());
    for (const auto& attribute : source.attribute())
      export_attribute(attribute, node->add_attribute());
  }
}

void remove_identities(onnx::GraphProto* graph) {
  auto* nodes = graph->mutable_node();
  for (auto it = nodes->begin(); it != nodes->end();) {
    if (it->op_type() != "Identity") {
      ++it;
      continue;
    }
    for (onnx::NodeProto& reader : *nodes) {
      for (int i = 0; i < reader.input_size(); ++i) {
        if (reader.input(i) == it->output(0)) reader.set_input(i, it->input(0));
      }
    }
    it = nodes->erase(it);
  }
}

/// Not a pass that anyone wants: it uses the edits that the others leave out.
void shuffle(onnx::GraphProto* graph) {
  if (const int count = graph->node_size(); count > 3) {
    graph->mutable_node()->SwapElements(0, count - 1);
    graph->mutable_node(1)->Swap(graph->mutable_node(2));
    graph->mutable_node()->DeleteSubrange(2, 1);
    graph->mutable_node()->RemoveLast();
    graph->mutable_node()->Mutable(0)->clear_attribute();
  }
  if (graph->input_size() > 2) {
    graph->mutable_input()->erase(graph->mutable_input()->begin() + 2,
                                  graph->mutable_input()->end());
  }
  for (auto& tensor : *graph->mutable_initializer()) {
    tensor.mutable_dims()->Add(7);
    tensor.mutable_dims()->Truncate(1);
    tensor.set_dims(0, tensor.dims(0) + 1);
  }
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const auto source = load_model(argv[i]);
    auto model = new_model();
    model->set_ir_version(onnx::IR_VERSION_2021_7_30);
    model->set_producer_name("exporter");
    model->mutable_opset_import()->MergeFrom(source->opset_import());
    onnx::StringStringEntryProto* entry = model->add_metadata_props();
    entry->set_key("position");
    entry->set_value(std::to_string(i));
    export_graph(source->graph(), model->mutable_graph());
    remove_identities(model->mutable_graph());
    shuffle(model->mutable_graph());

    const std::string bytes = save_model(*model);
    std::cout << bytes.size() << '\n' << bytes;
  }
}
