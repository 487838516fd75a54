// Constant nodes to initializers.
#include "edit/changes.hpp"
#include "edit/run_edit.hpp"
#include "edit/weights.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/detail/constants.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/weights.hpp"

namespace onnxwire {
namespace detail {
namespace {

void add_as_initializer(GraphProto& graph, const AttributeProto& attribute, std::string_view name) {
  if (attribute.has_t()) {
    editable(attribute.t()).set_name(name);
    append_in_place(graph, "initializer", attribute.t());
  } else {
    TensorProto& tensor = *graph.add_initializer();
    tensor.set_name(name);
    fill_from_plain_constant(tensor, attribute);
  }
}

Result<void> lift_all_constants(ModelProto& model) {
  Changes changes(model);
  const Wiring& wiring = changes.wiring();
  const bool lists_inputs = model.ir_version() < 4;
  std::vector<Wiring::Id> lifted;
  for (Wiring::Id id = 0; id < wiring.value_count(); ++id) {
    const Wiring::Value& value = wiring.value(id);
    // A Constant makes a sparse value dense, and onnx does not type a sparse initializer so.
    const AttributeProto* attribute = constant_attribute_of(wiring, id);
    if (attribute == nullptr || attribute->has_sparse_tensor()) continue;
    if (value.is_result || value.is_input || value.initializer != nullptr) continue;
    if (wiring.function_around(value.scope) != nullptr) continue;
    if (lists_inputs && value.scope != Wiring::root_scope) continue;
    changes.drop_node_alone(value.producer);
    changes.widen_reach(id);
    lifted.push_back(id);
  }
  ONNXWIRE_TRY(changes.apply());

  for (const Wiring::Id id : lifted) {
    const Wiring::Value& value = wiring.value(id);
    GraphProto& graph = editable(*wiring.scope(value.scope).graph);
    add_as_initializer(graph, *constant_attribute_of(wiring, id), changes.name_of(id));
    if (!lists_inputs) continue;
    ValueInfoProto& input = *graph.add_input();
    input.set_name(value.name);
    describe_constant(*input.mutable_type(), wiring, id);
  }
  return {};
}

}  // namespace
}  // namespace detail

Result<void> lift_constants(ModelProto& model) {
  return detail::run_edit(model, [&] { return detail::lift_all_constants(model); });
}

}  // namespace onnxwire
