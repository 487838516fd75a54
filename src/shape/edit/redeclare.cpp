#include "shape/edit/redeclare.hpp"

#include <set>

#include "base/out_of_memory.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/dependencies.hpp"
#include "onnxwire/edit/sizes.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {
namespace {

void refine_shape(TensorShapeProto& declared, const TensorShapeProto& inferred) {
  if (declared.dim_size() != inferred.dim_size()) return declared.copy_from(inferred);
  for (std::size_t i = 0; i < inferred.dim().size(); ++i) {
    TensorShapeProto::Dimension& dim = *declared.mutable_dim(i);
    const bool is_open = dim.has_dim_value() ? dim.dim_value() < 0 : dim.dim_param().empty();
    if (inferred.dim(i).has_dim_value()) {
      dim.set_dim_value(inferred.dim(i).dim_value());
    } else if (is_open && inferred.dim(i).has_dim_param()) {
      dim.set_dim_param(inferred.dim(i).dim_param());
    }
  }
}

void refine_type(TypeProto& declared, const TypeProto& inferred) {
  if (declared.has_tensor_type() && inferred.tensor_type().has_shape()) {
    refine_shape(*declared.mutable_tensor_type()->mutable_shape(), inferred.tensor_type().shape());
  } else if (declared.sequence_type().has_elem_type()) {
    refine_type(editable(declared.sequence_type().elem_type()),
                inferred.sequence_type().elem_type());
  } else if (declared.optional_type().has_elem_type()) {
    refine_type(editable(declared.optional_type().elem_type()),
                inferred.optional_type().elem_type());
  }
}

/// For each value, whether it is computed from `changed`. All inside a node that reads one counts.
std::vector<bool> find_dependents(const GraphIndex& graph,
                                  const std::set<const GraphValue*>& changed) {
  const std::size_t first_node = graph.value_count();  // Values and nodes are numbered as one.
  std::vector<Dependency> leads_to;
  for (const GraphValue& value : graph.values()) {
    for (const GraphUse& use : value.uses)
      leads_to.push_back({value.id, first_node + use.user->id});
    if (value.producer_node != nullptr)
      leads_to.push_back({first_node + value.producer_node->id, value.id});
    const GraphNode* owner = value.scope->owner;
    if (owner != nullptr && value.is_input) leads_to.push_back({first_node + owner->id, value.id});
    if (owner != nullptr && value.is_output) leads_to.push_back({value.id, first_node + owner->id});
  }
  const std::size_t origin = first_node + graph.node_count();
  for (const GraphValue* value : changed) leads_to.push_back({origin, value->id});
  return find_needed(origin + 1, leads_to, origin);
}

/// The declarations of each Loop's counter and condition, whose shapes no input bears on. ONNX
/// Runtime refuses a model that lacks them.
std::set<const ValueInfoProto*> find_loop_controls(const GraphIndex& graph) {
  std::set<const ValueInfoProto*> controls;
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.owner == nullptr || !scope.owner->is("Loop")) continue;
    const GraphProto& body = *scope.graph;
    if (body.input_size() >= 2 && body.output_size() >= 1)
      controls.insert({&body.input(0), &body.input(1), &body.output(0)});
  }
  return controls;
}

void forget_dependent_shapes(const GraphIndex& graph, const std::set<const GraphValue*>& changed) {
  const std::vector<bool> is_dependent = find_dependents(graph, changed);
  const std::set<const ValueInfoProto*> loop_controls = find_loop_controls(graph);
  for_each_declaration(graph, [&](const GraphValue& value, const ValueInfoProto& declaration) {
    // Calls are not followed, so nothing that a function declares is sure any more.
    const bool is_stale = is_dependent[value.id] || value.scope->function != nullptr;
    if (!is_stale || changed.contains(&value) || loop_controls.contains(&declaration)) return;
    walk_mutable<TypeProto::Tensor>(editable(declaration),
                                    [](auto& tensor) { tensor.clear_shape(); });
  });
}

/// An output that inference cannot reach gets open dimensions, as many as it has in `old`.
void restore_output_ranks(ModelProto& model, const GraphProto& old) {
  for (std::size_t i = 0; i < old.output().size(); ++i) {
    const TypeProto::Tensor& tensor = model.graph().output(i).type().tensor_type();
    const TypeProto::Tensor& was = old.output(i).type().tensor_type();
    if (tensor.has_shape() || !was.has_shape()) continue;
    TensorShapeProto& shape = *editable(tensor).mutable_shape();
    shape.copy_from(was.shape());
    for (TensorShapeProto::Dimension& dim : *shape.mutable_dim()) dim.clear_value();
  }
}

}  // namespace

Result<void> redeclare_shapes(ModelProto& model, const GraphIndex& graph) {
  ONNXWIRE_TRY_VALUE(const InferredShapes& shapes, infer_shapes(model, {.max_findings = 0}));
  for_each_declaration(graph, [&](const GraphValue& value, const ValueInfoProto& declaration) {
    if (!declaration.has_type() || (value.is_input && value.scope->id == 0)) return;
    if (const auto inferred = shapes.type_of(value))
      refine_type(editable(declaration.type()), *inferred);
  });
  return {};
}

Result<void> redeclare_dependents(ModelProto& model, const GraphIndex& graph,
                                  const std::set<const GraphValue*>& changed, bool keeps_ranks) {
  Document<GraphProto> old;
  if (keeps_ranks) old->mutable_output()->add_all(model.graph().output());
  forget_dependent_shapes(graph, changed);
  ONNXWIRE_TRY(redeclare_shapes(model, graph));
  restore_output_ranks(model, old);
  return {};
}

}  // namespace detail

Result<void> infer_shapes_from(ModelProto& model, const std::vector<std::string>& names) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    const GraphIndex graph(model);
    const std::set<std::string_view> wanted(names.begin(), names.end());
    std::set<const GraphValue*> changed;
    for (const GraphValue& value : graph.values()) {
      if (wanted.contains(value.name)) changed.insert(&value);
    }
    return detail::redeclare_dependents(model, graph, changed, true);
  });
}

}  // namespace onnxwire
