#include "edit/value_roles.hpp"

#include <map>

#include "edit/needs.hpp"
#include "edit/weights.hpp"
#include "graph/dependencies.hpp"
#include "graph/function_table.hpp"
#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/tensor_view.hpp"
#include "operator/input_roles.hpp"

namespace onnxwire::detail {
namespace {

/// Links each result to the values that it is made from, and then searches back from the inputs
/// that have a role. The items of those searches are the values, the nodes, and then one origin.
class RoleFinder {
 public:
  using Id = Wiring::Id;

  RoleFinder(const ModelProto& model, const Wiring& wiring)
      : wiring_(wiring),
        functions_(model),
        origin_(std::size_t{wiring.value_count()} + wiring.node_count()) {}

  ValueRoles find() {
    for (const auto& [tensor, parameter] : quantization_parameters(wiring_))
      link(divisors_, origin_, parameter);
    for (Id id = 0; id < wiring_.scope_count(); ++id) {
      const Wiring::Scope& scope = wiring_.scope(id);
      if (scope.owner != Wiring::none || scope.function != nullptr) continue;
      for (const Id result : wiring_.results_of(id)) link(other_uses_, origin_, result);
    }
    for (Id node = 0; node < wiring_.node_count(); ++node) link_node(node);
    return {.leads_to_angle = search({&angles_, &copies_, &arithmetic_, &magnitudes_}),
            .leads_to_divisor = search({&divisors_, &copies_, &arithmetic_}),
            .leads_to_index = search({&indices_, &copies_, &arithmetic_, &magnitudes_}),
            .is_table = search({&tables_, &copies_}),
            .has_other_use = search({&other_uses_, &copies_})};
  }

 private:
  using Links = std::vector<Dependency>;

  static void link(Links& links, std::size_t result, std::size_t source) {
    if (result != Wiring::none && source != Wiring::none) links.push_back({result, source});
  }

  std::vector<bool> search(std::initializer_list<const Links*> kinds) const {
    Links all;
    for (const Links* links : kinds) all.insert(all.end(), links->begin(), links->end());
    return find_needed(origin_ + 1, all, origin_);
  }

  void link_node(Id node) {
    const NodeProto& proto = *wiring_.node(node).proto;
    if (const auto callee = functions_.callee_of(proto))
      return link_call(node, Wiring::function_scope(*callee));

    const std::size_t item = std::size_t{wiring_.value_count()} + node;
    std::span<const Id> outputs = wiring_.outputs_of(node);
    // The indices that TopK gives depend only on the order of the elements.
    if (proto.op_type() == "TopK" && !outputs.empty()) outputs = outputs.first(1);
    for (const Id output : outputs) link(copies_, output, item);
    const bool has_subgraphs = link_subgraphs(node, item);
    const std::span<const Id> inputs = wiring_.inputs_of(node);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      link_input(has_subgraphs ? InputRole::copied : role_of(node, i), item, inputs[i]);
  }

  void link_input(InputRole role, std::size_t item, Id input) {
    if (role == InputRole::shape) return;
    if (role == InputRole::copied) return link(copies_, item, input);
    if (role != InputRole::factor)
      link(role == InputRole::table ? tables_ : other_uses_, origin_, input);
    if (role == InputRole::angle) link(angles_, origin_, input);
    if (role == InputRole::divisor) link(divisors_, origin_, input);
    if (role == InputRole::index) link(indices_, origin_, input);
    if (role != InputRole::compared)
      link(role == InputRole::magnitude ? magnitudes_ : arithmetic_, item, input);
  }

  void link_call(Id node, Id body) {
    const std::span<const Id> inputs = wiring_.inputs_of(node), outputs = wiring_.outputs_of(node);
    const Repeated<std::string_view> formals = wiring_.scope(body).function->input();
    for (std::size_t i = 0; i < inputs.size() && i < formals.size(); ++i)
      link(copies_, wiring_.find(body, formals[i]), inputs[i]);
    const std::span<const Id> results = wiring_.results_of(body);
    for (std::size_t i = 0; i < outputs.size() && i < results.size(); ++i)
      link(copies_, outputs[i], results[i]);
    // A graph that is passed to the function may run anywhere in it.
    wiring_.for_each_subgraph(node, [&](Id subgraph) {
      for (const Id result : wiring_.results_of(subgraph))
        link_input(InputRole::index, origin_, result);
    });
  }

  /// Which of a subgraph's inputs and outputs belongs to which of its node's depends on the
  /// operator, so all are linked to all. False if the node has no subgraph.
  bool link_subgraphs(Id node, std::size_t item) {
    bool has_any = false;
    wiring_.for_each_subgraph(node, [&](Id subgraph) {
      has_any = true;
      for (const Id result : wiring_.results_of(subgraph)) link(copies_, item, result);
      const Wiring::Scope& scope = wiring_.scope(subgraph);
      for (Id id = scope.first_value; id < scope.end_value && wiring_.value(id).is_input; ++id)
        link(copies_, id, item);
    });
    return has_any;
  }

  InputRole role_of(Id node, std::size_t input) {
    const NodeProto& proto = *wiring_.node(node).proto;
    const std::string_view domain = canonical_domain(proto.domain()), name = proto.op_type();
    if (domain.empty() && input == 0) {
      const auto type = [&] { return get_node_attr_value<std::int32_t>(proto, "to").value_or(0); };
      if (name == "Cast" && element_kind(type()) != ElementKind::floating) return InputRole::index;
      if (name == "Pow" && has_negative_exponent(node)) return InputRole::divisor;
    }
    return roles_.try_emplace({domain, name}, domain, name).first->second[input];
  }

  bool has_negative_exponent(Id power) const {
    const std::span<const Id> inputs = wiring_.inputs_of(power);
    if (inputs.size() != 2 || inputs[1] == Wiring::none) return false;
    const TensorProto* tensor = dense_weight_of(wiring_, inputs[1]);
    if (tensor == nullptr) {
      const AttributeProto* constant = constant_attribute_of(wiring_, inputs[1]);
      return constant != nullptr && (constant->f() < 0 || constant->i() < 0);
    }
    double first[1] = {};
    const Result<TensorView> view = view_tensor(*tensor);
    return view && view->copy_to(std::span(first), 0) && first[0] < 0;
  }

  const Wiring& wiring_;
  const FunctionTable functions_;
  const std::size_t origin_;
  std::map<std::pair<std::string_view, std::string_view>, InputRoles> roles_;
  Links copies_, arithmetic_, magnitudes_;                   // From results to their sources.
  Links angles_, divisors_, indices_, tables_, other_uses_;  // From the origin to inputs.
};

}  // namespace

ValueRoles find_value_roles(const ModelProto& model, const Wiring& wiring) {
  return RoleFinder(model, wiring).find();
}

}  // namespace onnxwire::detail
