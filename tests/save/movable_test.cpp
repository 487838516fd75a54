// `save` has its own small lists of operators. These tests hold them to the signatures and rules.
#include "save/movable.hpp"

#include <set>
#include <sstream>

#include "onnxwire/helper.hpp"
#include "onnxwire/operators.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/word_list.hpp"
#include "shape/rule_cases.hpp"
#include "support/models.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("each operator that keeps its inputs out of a data file is one of ONNX's") {
  for (const std::string_view list :
       {detail::reading_every_input, detail::reading_later_inputs, detail::reading_scales}) {
    std::istringstream words{std::string(list)};
    for (std::string name; words >> name;) {
      INFO(name);
      CHECK(Operators().since_version("", name, 1000).has_value());
    }
  }
}

std::string inferred_outputs_of_first_node(const ModelProto& model) {
  const InferredShapes shapes = must(infer_shapes(model));
  std::string types;
  for (const std::string_view name : model.graph().node(0).output()) {
    if (const auto type = shapes.type_of(name)) types += wire_bytes(type->root());
  }
  return types;
}

/// The model with this initializer as an input, whose elements inference does not know.
Document<ModelProto> with_unknown_elements(const ModelProto& model, const TensorProto& tensor) {
  Document<ModelProto> copy = model.clone();
  ValueInfoProto& input = *copy->mutable_graph()->add_input();
  input.set_name(tensor.name());
  TypeProto::Tensor& type = *input.mutable_type()->mutable_tensor_type();
  type.set_elem_type(tensor.data_type());
  TensorShapeProto& shape = *type.mutable_shape();
  for (const std::int64_t size : tensor.dims()) shape.add_dim()->set_dim_value(size);
  return copy;
}

TEST_CASE("an input whose elements decide a shape stays out of a data file") {
  std::set<std::string> listed, unlisted;
  for (const RuleCase& each : successful_rule_cases()) {
    const GraphProto& graph = each.model->graph();
    if (graph.node_size() != 1 || !graph.node(0).domain().empty()) continue;
    const NodeProto& node = graph.node(0);
    const std::string name(node.op_type());
    const std::string known = inferred_outputs_of_first_node(each.model);
    for (const TensorProto& tensor : graph.initializer()) {
      if (inferred_outputs_of_first_node(with_unknown_elements(each.model, tensor)) == known)
        continue;
      const bool is_later = tensor.name() != node.input(0);
      const bool is_listed = has_word(detail::reading_every_input, name) ||
                             (is_later && (name.starts_with("Reduce") ||
                                           has_word(detail::reading_later_inputs, name)));
      (is_listed ? listed : unlisted).insert(name);
    }
  }
  CHECK(listed.size() >= 30);
  CAPTURE(unlisted);
  CHECK(unlisted.empty());
}

}  // namespace
}  // namespace onnxwire::test
