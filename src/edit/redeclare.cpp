#include "edit/redeclare.hpp"

#include <set>

#include "base/out_of_memory.hpp"
#include "graph/dependencies.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/graph_index.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::detail {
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
std::vector<bool> find_dependents(const Wiring& wiring, Wiring::Id changed) {
  const std::size_t first_node = wiring.value_count();  // Values and nodes are numbered as one.
  std::vector<Dependency> leads_to;
  wiring.for_each_use([&](Wiring::Id value, Wiring::Id node, std::size_t /*input*/) {
    leads_to.push_back({value, first_node + node});
  });
  for (Wiring::Id id = 0; id < wiring.value_count(); ++id) {
    const Wiring::Value& value = wiring.value(id);
    const Wiring::Id owner = wiring.scope(value.scope).owner;
    if (value.producer != Wiring::none) leads_to.push_back({first_node + value.producer, id});
    if (owner == Wiring::none) continue;
    if (value.is_input) leads_to.push_back({first_node + owner, id});
    if (value.is_result) leads_to.push_back({id, first_node + owner});
  }
  return find_needed(first_node + wiring.node_count(), leads_to, changed);
}

/// The declarations of each Loop's counter and condition, whose shapes no input bears on. ONNX
/// Runtime refuses a model that lacks them.
std::set<const ValueInfoProto*> find_loop_controls(const Wiring& wiring) {
  std::set<const ValueInfoProto*> controls;
  for (const Wiring::Scope& scope : wiring.scopes()) {
    if (scope.owner == Wiring::none || wiring.node(scope.owner).proto->op_type() != "Loop")
      continue;
    const GraphProto& body = *scope.graph;
    if (body.input_size() >= 2 && body.output_size() >= 1)
      controls.insert({&body.input(0), &body.input(1), &body.output(0)});
  }
  return controls;
}

void forget_dependent_shapes(ModelProto& model, const Wiring& wiring, Wiring::Id changed) {
  const std::vector<bool> is_dependent = find_dependents(wiring, changed);
  const std::set<const ValueInfoProto*> loop_controls = find_loop_controls(wiring);
  const auto forget = [&](const ValueInfoProto& declaration) {
    if (loop_controls.contains(&declaration)) return;
    walk_mutable<TypeProto::Tensor>(editable(declaration),
                                    [](auto& tensor) { tensor.clear_shape(); });
  };
  for_each_declaration_anywhere(wiring, [&](Wiring::Id value, const ValueInfoProto& declaration) {
    if (is_dependent[value] && value != changed) forget(declaration);
  });
  // Calls are not followed, so nothing that a function declares is sure any more.
  for (const FunctionProto& function : model.functions()) walk<ValueInfoProto>(function, forget);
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

void redeclare_shapes(ModelProto& model) {
  const Result<InferredShapes> shapes = infer_shapes(model, {.max_findings = 0});
  if (!shapes) throw_out_of_memory();  // With these options, nothing else makes it fail.
  const GraphIndex index(model, {.finds_uses = false});
  for (const GraphScope& scope : index.scopes()) {
    if (scope.function != nullptr) continue;
    const auto refine_all = [&](const Repeated<ValueInfoProto>& declarations) {
      for (const ValueInfoProto& declared : declarations) {
        const GraphValue* value = index.find(declared.name(), scope);
        if (!declared.has_type() || value == nullptr || value->scope != &scope) continue;
        if (const auto inferred = shapes->type_of(*value))
          refine_type(editable(declared.type()), *inferred);
      }
    };
    if (scope.kind == GraphScope::Kind::subgraph) refine_all(scope.graph->input());
    refine_all(scope.graph->output());
    refine_all(scope.graph->value_info());
  }
}

void redeclare_dependents(ModelProto& model, const Wiring& wiring, Wiring::Id changed,
                          bool keeps_ranks) {
  Document<GraphProto> old;
  if (keeps_ranks) old->mutable_output()->add_all(model.graph().output());
  forget_dependent_shapes(model, wiring, changed);
  redeclare_shapes(model);
  restore_output_ranks(model, old);
}

}  // namespace onnxwire::detail
