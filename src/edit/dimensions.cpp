// Fixing and freeing dimensions.
#include <algorithm>
#include <map>

#include "base/strings.hpp"
#include "check/types.hpp"
#include "edit/dimension_names.hpp"
#include "edit/in_place.hpp"
#include "edit/run_edit.hpp"
#include "edit/value_finder.hpp"
#include "edit/weights.hpp"
#include "graph/dependencies.hpp"
#include "onnxwire/detail/near_misses.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/interface.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/walk.hpp"
#include "operator/size/size.hpp"

namespace onnxwire {
namespace detail {
namespace {

using DeclaredDim = TensorShapeProto::Dimension;

/// Calls `visit(value, declaration)` for every declaration of a value, in whichever scope.
template <class Visit>
void for_each_declaration_anywhere(const Wiring& wiring, Visit visit) {
  for (Wiring::Id id = 0; id < wiring.scope_count(); ++id) {
    const auto visit_all = [&](const Repeated<ValueInfoProto>& declarations) {
      for (const ValueInfoProto& declaration : declarations) {
        const Wiring::Id value = wiring.find(id, declaration.name());
        if (value != Wiring::none) visit(value, declaration);
      }
    };
    if (const GraphProto* graph = wiring.scope(id).graph) {
      visit_all(graph->input());
      visit_all(graph->output());
    }
    visit_all(wiring.scope(id).value_info());
  }
}

/// The declarations that disagree with their value's constant, or its first or previous
/// declaration.
std::map<const ValueInfoProto*, std::string> find_disagreements(const Wiring& wiring) {
  std::map<const ValueInfoProto*, std::string> found;
  std::vector<std::pair<const TypeProto*, const TypeProto*>> earlier(wiring.value_count());
  Document<GraphProto> constant_types;
  for_each_declaration_anywhere(wiring, [&](Wiring::Id value, const ValueInfoProto& declaration) {
    auto& [first, previous] = earlier[value];
    if (first == nullptr) {
      first = previous = &declaration.type();
      const bool is_constant =
          wiring.value(value).initializer || constant_attribute_of(wiring, value);
      TypeProto* type = is_constant ? constant_types->add_value_info()->mutable_type() : nullptr;
      if (is_constant && describe_constant(*type, wiring, value)) first = type;
    }
    for (const TypeProto* other : {first, previous}) {
      if (auto conflict = conflict_between(declaration.type(), *other))
        found[&declaration] = *conflict;
    }
    previous = &declaration.type();
  });
  return found;
}

/// Not in functions: each call may give a name there another size.
template <class Dim, class Visit>
void for_each_model_dim(const ModelProto& model, Visit visit) {
  const auto visit_editable = [&](const Dim& dim) { visit(editable(dim)); };
  walk<Dim>(model.graph(), visit_editable);
  for (const TrainingInfoProto& step : model.training_info()) walk<Dim>(step, visit_editable);
}

Error no_such_dimension(const ModelProto& model, std::string_view name) {
  NearMisses misses(name);
  for_each_model_dim<DeclaredDim>(
      model, [&](const DeclaredDim& dim) { misses.consider(dim.dim_param()); });
  return failure(ErrorCode::not_found,
                 {"no dimension is called ", quoted_name(name), misses.advice()});
}

/// An input's "past + 1" is only a name, by which callers and other declarations know it.
void fill_in_expressions(ModelProto& model, std::string_view name, std::int64_t size) {
  NameMap<bool> of_inputs;
  for (const ValueInfoProto& input : model.graph().input()) {
    walk<DeclaredDim>(input,
                      [&](const DeclaredDim& dim) { of_inputs.try_emplace(dim.dim_param()); });
  }
  const std::string number = concat({size});
  for_each_model_dim<DeclaredDim>(model, [&](DeclaredDim& dim) {
    if (of_inputs.contains(dim.dim_param())) return;
    const std::string text = respell_dimension(
        dim.dim_param(), [&](std::string_view word) { return word == name ? number : word; });
    if (text == dim.dim_param()) return;
    const auto known = inference::parse_size(text, [](std::string_view /*name*/) {
                         return SymbolicSize();
                       }).number();
    if (known && *known >= 0) return dim.set_dim_value(*known);
    dim.set_dim_param(text);
  });
}

Result<void> fix_dimension(ModelProto& model, std::string_view name, std::int64_t size) {
  if (size < 0) return failure(ErrorCode::invalid_argument, {"a size cannot be ", size});
  std::vector<DeclaredDim*> dims;
  for_each_model_dim<DeclaredDim>(model, [&](DeclaredDim& dim) {
    if (!name.empty() && dim.dim_param() == name) dims.push_back(&dim);
  });
  if (dims.empty()) return no_such_dimension(model, name);

  const Wiring wiring(model);
  const auto before = find_disagreements(wiring);
  for (DeclaredDim* dim : dims) dim->set_dim_value(size);
  for (const auto& [declaration, conflict] : find_disagreements(wiring)) {
    if (before.contains(declaration)) continue;
    for (DeclaredDim* dim : dims) dim->set_dim_param(name);
    return failure(ErrorCode::invalid_argument,
                   {quoted_name(name), " cannot be ", size, ", given what else is known of ",
                    quoted_name(declaration->name()), ": ", conflict});
  }
  fill_in_expressions(model, name, size);
  for_each_model_dim<SimpleShardedDimProto>(model, [&](SimpleShardedDimProto& dim) {
    if (dim.dim_param() == name) dim.set_dim_value(size);
  });
  return {};
}

/// Whether all that followed from `old` follows from `shape` too.
bool only_fills_in(const TypeProto::Tensor& old, const TensorShapeProto* shape) {
  if (!old.has_shape()) return true;
  return shape != nullptr &&
         std::equal(old.shape().dim().begin(), old.shape().dim().end(), shape->dim().begin(),
                    shape->dim().end(), [](const auto& was, const auto& is) {
                      if (was.has_dim_value() && was.dim_value() >= 0) {
                        return is.has_dim_value() && is.dim_value() == was.dim_value();
                      }
                      return was.dim_param().empty() || was.dim_param() == is.dim_param();
                    });
}

/// For each value, whether it is computed from `input`. All inside a node that reads one counts.
std::vector<bool> find_dependents(const Wiring& wiring, Wiring::Id input) {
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
  return find_needed(first_node + wiring.node_count(), leads_to, input);
}

void forget_dependent_shapes(ModelProto& model, const Wiring& wiring, Wiring::Id input) {
  const std::vector<bool> is_dependent = find_dependents(wiring, input);
  const auto forget = [](const ValueInfoProto& declaration) {
    walk_mutable<TypeProto::Tensor>(editable(declaration),
                                    [](auto& tensor) { tensor.clear_shape(); });
  };
  for_each_declaration_anywhere(wiring, [&](Wiring::Id value, const ValueInfoProto& declaration) {
    if (is_dependent[value]) forget(declaration);
  });
  // Calls are not followed, so nothing that a function declares is sure any more.
  for (const FunctionProto& function : model.functions()) walk<ValueInfoProto>(function, forget);
}

/// The outputs' shapes are what callers see. The rest stays open, for a runtime to infer. An output
/// that inference cannot reach gets open dimensions, as many as it has in `fallback` if that is
/// there.
Result<void> declare_outputs_again(ModelProto& model, const GraphProto& fallback) {
  ONNXWIRE_TRY_VALUE(const InferredShapes& shapes, infer_shapes(model));
  for (std::size_t i = 0; i < model.graph().output().size(); ++i) {
    ValueInfoProto& output = editable(model.graph().output(i));
    if (!output.type().has_tensor_type() || output.type().tensor_type().has_shape()) continue;
    TypeProto::Tensor& tensor = *output.mutable_type()->mutable_tensor_type();
    const auto inferred = shapes.type_of(output.name());
    if (inferred && (*inferred)->tensor_type().has_shape()) {
      tensor.mutable_shape()->copy_from((*inferred)->tensor_type().shape());
    } else if (i < fallback.output().size() &&
               fallback.output(i).type().tensor_type().has_shape()) {
      tensor.mutable_shape()->copy_from(fallback.output(i).type().tensor_type().shape());
      for (DeclaredDim& dim : *tensor.mutable_shape()->mutable_dim()) dim.clear_value();
    }
  }
  return {};
}

Result<void> require_valid_shape(const Wiring& wiring, Wiring::Id input,
                                 const TensorShapeProto* shape) {
  if (shape == nullptr) return {};
  for (const DeclaredDim& dim : shape->dim()) {
    if (dim.dim_value() >= 0) continue;
    return failure(ErrorCode::invalid_argument, {"a size cannot be ", dim.dim_value()});
  }
  Document<TypeProto> wanted, fallback;
  wanted->mutable_tensor_type()->mutable_shape()->copy_from(*shape);
  if (!describe_constant(fallback, wiring, input)) return {};
  const auto conflict = conflict_between(wanted, fallback);
  if (!conflict) return {};
  return failure(ErrorCode::invalid_argument,
                 {"the input ", quoted_name(wiring.value(input).name),
                  " would disagree with its initializer: ", *conflict});
}

Result<void> reshape_input(ModelProto& model, std::string_view name,
                           const TensorShapeProto* shape) {
  const auto inputs = model.graph().input();
  const auto declared = std::find_if(inputs.begin(), inputs.end(),
                                     [&](const auto& one) { return one.name() == name; });
  if (name.empty() || declared == inputs.end()) return not_declared(inputs, "input", name);
  if (!declared->type().has_tensor_type()) {
    return failure(ErrorCode::invalid_argument,
                   {"the input ", quoted_name(name), " is not declared as a dense tensor"});
  }
  const Wiring wiring(model);
  const Wiring::Id input = wiring.find(Wiring::root_scope, name);
  ONNXWIRE_TRY(require_valid_shape(wiring, input, shape));

  const TypeProto::Tensor& old = declared->type().tensor_type();
  const bool all_holds = only_fills_in(old, shape);
  Document<GraphProto> old_outputs;
  if (shape != nullptr && shape->dim_size() == old.shape().dim_size()) {
    old_outputs->mutable_output()->add_all(model.graph().output());
  }
  if (!all_holds) forget_dependent_shapes(model, wiring, input);
  for_each_declaration_anywhere(wiring, [&](Wiring::Id value, const ValueInfoProto& declaration) {
    if (value != input || !declaration.type().has_tensor_type()) return;
    TypeProto::Tensor& tensor = *editable(declaration).mutable_type()->mutable_tensor_type();
    if (shape == nullptr) return tensor.clear_shape();
    tensor.mutable_shape()->copy_from(*shape);
  });
  return all_holds ? Result<void>() : declare_outputs_again(model, old_outputs);
}

}  // namespace
}  // namespace detail

Result<void> set_dim(ModelProto& model, std::string_view name, std::int64_t size) {
  return detail::run_edit(model, [&] { return detail::fix_dimension(model, name, size); });
}

Result<void> set_shape(ModelProto& model, std::string_view input, const Shape& shape) {
  return detail::run_edit(
      model, [&] { return detail::reshape_input(model, input, detail::proto_of(shape)); });
}

}  // namespace onnxwire
