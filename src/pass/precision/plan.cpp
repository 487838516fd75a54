#include "pass/precision/plan.hpp"

#include <algorithm>
#include <set>

#include "onnxwire/helper/attribute_value.hpp"

namespace onnxwire::precision {
namespace {

constexpr std::string_view lacks_type = "FLOAT, as their operator lacks the type in this opset";
constexpr std::string_view is_unknown = "FLOAT, as their operator or their types are unknown";

const ParameterSignature* parameter_at(const std::vector<ParameterSignature>& all, std::size_t i) {
  if (i < all.size()) return &all[i];
  const bool is_variadic = !all.empty() && all.back().arity == ParameterSignature::Arity::variadic;
  return is_variadic ? &all.back() : nullptr;
}

bool allows(const OperatorSignature& signature, std::string_view constraint, std::int32_t type) {
  const std::string_view wanted =
      type == TensorProto::FLOAT16 ? "tensor(float16)" : "tensor(bfloat16)";
  return std::any_of(
      signature.constraints.begin(), signature.constraints.end(), [&](const TypeConstraint& one) {
        return one.name == constraint && std::count(one.types.begin(), one.types.end(), wanted) > 0;
      });
}

}  // namespace

Plan::Plan(GraphEditor& its_graph, ProvenFacts& its_facts, std::int32_t its_type)
    : graph(its_graph),
      facts(its_facts),
      type(its_type),
      nodes_(graph.node_count()),
      values_(graph.value_count()) {
  for (std::size_t id = 0; id < values_.size(); ++id) {
    const GraphValue& value = graph.value(id);
    values_[id].is_float = facts.of(&value).element_type == TensorProto::FLOAT;
    values_[id].is_weight = values_[id].is_float && graph.fixed_constant(value) != nullptr;
  }
  for (const GraphNode& node : graph.nodes()) {
    find_ports(node);
    for (const GraphValue* value : of(node).made) of(*value).maker = &node;
  }
}

void Plan::find_ports(const GraphNode& node) {
  NodePlan& own = of(node);
  own.inputs.assign(node.inputs.size(), Port::wide);
  const auto is_float = [&](const GraphValue* value) {
    return value != nullptr && of(*value).is_float;
  };
  const auto is_untyped = [&](const GraphValue* value) {
    return value != nullptr && facts.of(value).element_type == 0;
  };
  const auto any_value = [&](auto holds) {
    return std::any_of(node.inputs.begin(), node.inputs.end(), holds) ||
           std::any_of(node.outputs.begin(), node.outputs.end(), holds);
  };
  if (node.is_any("Shape Size")) own.inputs.assign(node.inputs.size(), Port::any);
  if (node.is_any("Constant Shape Size") || !any_value(is_float)) return;
  own.has_floats = true;

  const std::string_view domain = canonical_domain(node.proto->domain());
  const auto [entry, is_new] = signatures_.try_emplace({domain, node.proto->op_type()});
  if (is_new) entry->second = Operators().find(domain, node.proto->op_type(), opset_of(node));
  // ONNX Runtime extends its own operators freely, so their types alone decide.
  const bool is_known =
      entry->second && (domain == "com.microsoft" || (domain.empty() && facts.is_understood(node)));
  if (!is_known || any_value(is_untyped)) return keep_wide(node, is_unknown);
  if (node.subgraphs.empty()) return find_ports_by_signature(node, *entry->second);
  if (!node.is_any("If Loop Scan") || !allows(*entry->second, "V", type))
    return keep_wide(node, lacks_type);
  find_ports_of_control_flow(node);
}

void Plan::find_ports_by_signature(const GraphNode& node, const OperatorSignature& signature) {
  NodePlan& own = of(node);
  const bool makes_any_type = node.is_any("Cast CastLike ConstantOfShape");
  std::set<std::string_view> narrowed;  // The constraints that get the narrow type.
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    if (node.inputs[i] == nullptr || !of(*node.inputs[i]).is_float) continue;
    const ParameterSignature* parameter = parameter_at(signature.inputs, i);
    if (parameter == nullptr) return keep_wide(node, is_unknown);
    const InputRole role = role_of(node, i);
    own.is_product = own.is_product || role == InputRole::factor;
    const bool stands_apart =
        role == InputRole::index && parameter->type != signature.inputs[0].type;
    if (makes_any_type) {
      own.inputs[i] = Port::any;
    } else if (!stands_apart && allows(signature, parameter->type, type)) {
      own.inputs[i] = Port::own;
      narrowed.insert(parameter->type);
    }
  }
  const bool has_stash = std::any_of(signature.attributes.begin(), signature.attributes.end(),
                                     [](const auto& one) { return one.name == "stash_type"; });
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] == nullptr || !of(*node.outputs[i]).is_float) continue;
    const ParameterSignature* parameter = parameter_at(signature.outputs, i);
    const bool follows =
        parameter != nullptr && (makes_any_type ? allows(signature, parameter->type, type)
                                                : narrowed.contains(parameter->type));
    if (follows) own.made.push_back(node.outputs[i]);
    // The further outputs of a normalisation are its statistics.
    if (!follows && (i == 0 || !has_stash)) keep_wide(node, lacks_type);
  }
  if (makes_any_type) own.has_floats = !own.made.empty() || !own.why_wide.empty();
  if (narrowed.empty() && !makes_any_type) keep_wide(node, lacks_type);
}

/// All that passes in and out of the graphs has one type.
void Plan::find_ports_of_control_flow(const GraphNode& node) {
  NodePlan& own = of(node);
  own.inputs.assign(node.inputs.size(), Port::own);
  const auto take_in = [&](GraphValues values, bool are_made) {
    for (const GraphValue* value : values) {
      if (value == nullptr) continue;
      if (facts.of(value).element_type == 0 || (are_made && value->has_initializer))
        keep_wide(node, is_unknown);
      if (are_made && of(*value).is_float) own.made.push_back(value);
    }
  };
  take_in(node.outputs, true);
  for (const GraphScope& subgraph : node.subgraphs) {
    take_in(subgraph.inputs, true);
    take_in(subgraph.outputs, false);
  }
}

InputRole Plan::role_of(const GraphNode& node, std::size_t input) {
  const std::string_view domain = canonical_domain(node.proto->domain()),
                         name = node.proto->op_type();
  return roles_.try_emplace({domain, name}, domain, name).first->second[input];
}

void Plan::keep_wide(const GraphNode& node, std::string_view why) {
  if (of(node).why_wide.empty()) of(node).why_wide = why;
}

Port Plan::port_of(const GraphUse& use) {
  if (use.user->id >= nodes_.size()) return Port::any;
  return use.input == GraphUse::subgraph_output ? Port::own : of(*use.user).inputs[use.input];
}

bool Plan::wants_narrow(const GraphUse& use) {
  return port_of(use) == Port::own && of(*use.user).is_narrow();
}

bool Plan::is_wanted_narrow_as_output(const GraphValue& value) {
  const GraphNode* owner = value.scope->owner;
  return owner != nullptr ? of(*owner).is_narrow() : of(value).is_narrow_output;
}

bool Plan::is_made_narrow(const GraphValue& value) {
  const ValuePlan& own = of(value);
  return own.is_narrow_input || (own.maker != nullptr && of(*own.maker).is_narrow());
}

double scalar_of(const TensorProto* tensor) {
  double scalar[1] = {};
  if (tensor == nullptr || element_count(*tensor).value_or(0) != 1) return 0;
  const Result<TensorView> view = view_tensor(*tensor);
  return view && view->copy_to(std::span(scalar)) ? scalar[0] : 0;
}

const TensorProto* fill_of(const GraphNode& constant_of_shape) {
  const AttributeProto* value = find_attribute(*constant_of_shape.proto, "value");
  return value != nullptr ? &value->t() : nullptr;
}

}  // namespace onnxwire::precision
