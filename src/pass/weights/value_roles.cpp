#include "onnxwire/value_roles.hpp"

#include <algorithm>
#include <map>

#include "onnxwire/dependencies.hpp"
#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire {
namespace {

/// Exporters often cast a power's exponent to the type of its base. Zero if it is no constant.
double exponent_of(const GraphNode& power) {
  const GraphValue* value = power.inputs.back();
  const GraphNode* producer = value != nullptr ? value->producer_node : nullptr;
  if (producer != nullptr && !producer->inputs.empty() &&
      (producer->is("Cast") || producer->is("CastLike") || producer->is("Identity")))
    value = producer->inputs[0];
  if (value == nullptr || value->constant == nullptr) return 0;
  double first[1] = {};
  const Result<TensorView> view = view_tensor(*value->constant);
  return view && view->copy_to(std::span(first), 0) ? first[0] : 0;
}

/// Links each result to the values that it is made from, and then searches back from the inputs
/// that have a role. The items of those searches are the values, the nodes, and then one origin.
class RoleFinder {
 public:
  explicit RoleFinder(const GraphEditor& graph)
      : graph_(graph), origin_(graph.value_count() + graph.node_count()) {}

  ValueRoles find() {
    for (const auto& [tensor, parameter] : graph_.quantization_links())
      link_input(InputRole::divisor, origin_, parameter);
    for (const GraphScope& scope : graph_.scopes()) {
      if (scope.owner != nullptr || scope.kind == GraphScope::Kind::function) continue;
      // A function's default graph may run anywhere in it.
      for (const GraphValue* output : scope.outputs)
        link_input(scope.function != nullptr ? InputRole::index : InputRole::compared, origin_,
                   output);
    }
    for (const GraphNode& node : graph_.nodes())
      node.callee != nullptr ? link_call(node) : link_operator(node);
    return {.leads_to_angle =
                search({&angles_, &copies_, &arithmetic_, &sums_, &absolutes_, &magnitudes_}),
            .leads_to_divisor = search_from_divisors(),
            .leads_to_index =
                search({&indices_, &copies_, &arithmetic_, &sums_, &absolutes_, &magnitudes_}),
            .has_other_use = search({&other_uses_, &copies_})};
  }

 private:
  using Links = std::vector<Dependency>;

  std::vector<bool> search(std::initializer_list<const Links*> kinds) const {
    Links all;
    for (const Links* links : kinds) all.insert(all.end(), links->begin(), links->end());
    return find_needed(origin_ + 1, all, origin_);
  }

  /// A sum of squares or absolute values is a norm, which ends the search. So the items are there
  /// three times: as reached through neither, through a sum, and through an absolute value.
  std::vector<bool> search_from_divisors() const {
    const std::size_t count = origin_ + 1, plain = 0, summed = count, absolute = 2 * count;
    Links all = divisors_;
    const auto add = [&](const Links& links, std::size_t from, std::size_t to) {
      for (const auto& [result, source] : links) all.push_back({from + result, to + source});
    };
    for (const std::size_t way : {plain, summed, absolute}) {
      add(copies_, way, way);
      add(arithmetic_, way, way);
      if (way != absolute) add(sums_, way, summed);
      if (way != summed) add(absolutes_, way, absolute);
    }
    std::vector<bool> found = find_needed(3 * count, all, origin_);
    for (std::size_t item = 0; item < count; ++item)
      found[item] = found[item] || found[summed + item] || found[absolute + item];
    return found;
  }

  void link_operator(const GraphNode& node) {
    const std::size_t item = graph_.value_count() + node.id;
    const auto link_outputs = [&](GraphValues outputs) {
      for (const GraphValue* output : outputs) {
        if (output != nullptr) copies_.push_back({output->id, item});
      }
    };
    // The indices that TopK gives depend only on the order of the elements.
    link_outputs(node.is("TopK") && !node.outputs.empty() ? node.outputs.first(1) : node.outputs);
    for (std::size_t i = 0; i < node.inputs.size(); ++i)
      link_input(node.subgraphs.empty() ? role_of(node, i) : InputRole::copied, item,
                 node.inputs[i]);
    // Which of a subgraph's inputs and outputs belongs to which of its node's depends on the
    // operator, so all are linked to all.
    for (const GraphScope& subgraph : node.subgraphs) {
      link_outputs(subgraph.inputs);
      for (const GraphValue* output : subgraph.outputs) link_input(InputRole::copied, item, output);
    }
  }

  void link_input(InputRole role, std::size_t item, const GraphValue* input) {
    if (input == nullptr || role == InputRole::shape) return;
    const Dependency by_item = {item, input->id}, by_origin = {origin_, input->id};
    if (role == InputRole::copied) return copies_.push_back(by_item);
    if (role != InputRole::factor && role != InputRole::table) other_uses_.push_back(by_origin);
    if (role == InputRole::angle) angles_.push_back(by_origin);
    if (role == InputRole::divisor) divisors_.push_back(by_origin);
    if (role == InputRole::index) indices_.push_back(by_origin);
    if (role == InputRole::compared || item == origin_) return;
    if (role == InputRole::summed) return sums_.push_back(by_item);
    if (role == InputRole::absolute) return absolutes_.push_back(by_item);
    (role == InputRole::magnitude ? magnitudes_ : arithmetic_).push_back(by_item);
  }

  void link_call(const GraphNode& call) {
    const auto link_pairs = [&](GraphValues copies, GraphValues sources) {
      for (std::size_t i = 0; i < std::min(copies.size(), sources.size()); ++i) {
        if (copies[i] != nullptr) link_input(InputRole::copied, copies[i]->id, sources[i]);
      }
    };
    link_pairs(call.callee->inputs, call.inputs);
    link_pairs(call.outputs, call.callee->outputs);
    // A graph that is passed to the function may run anywhere in it.
    for (const GraphScope& subgraph : call.subgraphs) {
      for (const GraphValue* output : subgraph.outputs)
        link_input(InputRole::index, origin_, output);
    }
  }

  InputRole role_of(const GraphNode& node, std::size_t input) {
    const auto cast_type = [&] {
      return get_node_attr_value<std::int32_t>(*node.proto, "to").value_or(0);
    };
    if (node.is("Cast") && element_kind(cast_type()) != ElementKind::floating)
      return InputRole::index;
    const double exponent = node.is("Pow") && input == 0 ? exponent_of(node) : 0;
    if (exponent < 0) return InputRole::divisor;
    if (exponent == 2 || (node.is("Mul") && node.inputs.front() == node.inputs.back()))
      return InputRole::absolute;
    const std::string_view domain = canonical_domain(node.proto->domain()),
                           name = node.proto->op_type();
    return roles_.try_emplace({domain, name}, domain, name).first->second[input];
  }

  const GraphEditor& graph_;
  const std::size_t origin_;
  std::map<std::pair<std::string_view, std::string_view>, InputRoles> roles_;
  Links copies_, arithmetic_, sums_, absolutes_, magnitudes_;  // From results to their sources.
  Links angles_, divisors_, indices_, other_uses_;             // From the origin to inputs.
};

}  // namespace

ValueRoles find_value_roles(const GraphEditor& graph) { return RoleFinder(graph).find(); }

}  // namespace onnxwire
