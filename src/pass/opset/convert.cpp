#include "pass/opset/convert.hpp"

#include <algorithm>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::conversion {

NodeConverter::NodeConverter(GraphEditor& graph, ProvenFacts& facts, PassReport& report)
    : graph_(graph), facts_(facts), report_(report) {
  for (const GraphNode& node : graph.nodes()) {
    has_call_without_input_ |=
        node.callee != nullptr && (node.inputs.size() < node.callee->inputs.size() ||
                                   std::count(node.inputs.begin(), node.inputs.end(), nullptr) > 0);
  }
}

bool NodeConverter::depends_on_call(const GraphNode& node) const {
  const auto is_reference = [](const AttributeProto& one) { return !one.ref_attr_name().empty(); };
  const auto may_be_left_out = [&](Value input) {
    return has_call_without_input_ && input != nullptr && input->producer_node == nullptr &&
           input->scope->kind == GraphScope::Kind::function;
  };
  return std::any_of(node.proto->attribute().begin(), node.proto->attribute().end(),
                     is_reference) ||
         std::any_of(node.inputs.begin(), node.inputs.end(), may_be_left_out);
}

const OperatorSignature* NodeConverter::signature_of(const GraphNode& node, std::int64_t opset) {
  const std::string_view domain = canonical_domain(node.proto->domain());
  const auto [entry, is_new] = signatures_.try_emplace({domain, node.proto->op_type(), opset});
  if (is_new) entry->second = Operators().find(domain, node.proto->op_type(), opset);
  return entry->second ? &*entry->second : nullptr;
}

Result<std::string> NodeConverter::cross_steps(const GraphNode& node, std::int64_t from,
                                               std::int64_t to) {
  for (std::int64_t at = from; at != to;) {
    const std::int64_t next = at < to ? at + 1 : at - 1;
    const OperatorSignature *old = signature_of(node, at), *now = signature_of(node, next);
    at = next;
    const bool is_standard = is_default_domain(node.proto->domain());
    if (old == nullptr && !is_standard) return std::string("its operator is unknown");
    if (old != nullptr && now != nullptr && now->since_version == old->since_version) continue;

    const bool goes_up = from < to;
    const StepRow* row =
        is_standard ? find_step_row(node.proto->op_type(), goes_up ? next : next + 1) : nullptr;
    const Rule rule = row == nullptr ? nullptr : goes_up ? row->up : row->down;
    // A runtime has operators of its own in the default domain, which it takes in any opset.
    if (old == nullptr && rule == nullptr) continue;
    if (rule != nullptr && depends_on_call(node))
      return std::string("it depends on its function's call");
    const std::size_t first_new = graph_.node_count();
    Step step(graph_, facts_, node, next, to);
    if (rule != nullptr) rule(step);
    if (old != nullptr)
      step.fit_signature(*old, now != nullptr && !now->deprecated ? now : nullptr);
    ONNXWIRE_TRY_VALUE(const bool is_rewritten, step.finish());
    if (!step.refusal.empty()) return step.refusal;
    if (!is_rewritten) continue;

    maybe_spare_.insert(maybe_spare_.end(), node.inputs.begin(), node.inputs.end());
    for (std::size_t id = first_new, end = graph_.node_count(); id < end; ++id) {
      if (graph_.node(id).is_erased) continue;
      ONNXWIRE_TRY_VALUE(std::string refusal, cross_steps(graph_.node(id), step.written_for, to));
      if (!refusal.empty()) return refusal;
    }
    break;
  }
  return std::string();
}

Result<void> NodeConverter::convert(const GraphNode& node, std::int64_t from, std::int64_t to) {
  if (node.is_erased || node.callee != nullptr) return {};
  note_results(facts_, node, signature_of(node, from));
  if (from == to) return {};
  const std::size_t first_constant = graph_.value_count();
  ONNXWIRE_TRY_VALUE(const std::string& refusal, cross_steps(node, from, to));
  for (std::size_t id = first_constant; id < graph_.value_count(); ++id)
    maybe_spare_.push_back(&graph_.value(id));
  if (!refusal.empty()) {
    refusals.emplace_back(describe_node(*node.proto), refusal);
  } else if (node.is_erased) {
    report_.note_changed(concat({"rewritten from ", node.proto->op_type()}), label_of(node));
  } else if (signature_of(node, from) == nullptr) {
    report_.note_left("nodes that are not standard", label_of(node));
  }
  return {};
}

void NodeConverter::erase_spare_constants() {
  std::set<Value> annotated;
  for (const auto& [tensor, parameter] : graph_.quantization_links()) annotated.insert(parameter);
  for (const Value value : maybe_spare_) {
    if (value == nullptr || value->is_used() || graph_.fixed_constant(*value) == nullptr ||
        !value->is_defined() || annotated.contains(value))
      continue;
    value->producer_node != nullptr ? graph_.erase(*value->producer_node) : graph_.erase(*value);
  }
}

Result<std::set<std::string>> faults_of(const ModelProto& model) {
  ONNXWIRE_TRY_VALUE(const InferredShapes& shapes,
                     infer_shapes(model, {.ignore_declared_shapes = true}));
  std::set<std::string> messages;
  for (const Finding& finding : shapes.report().findings) {
    if (finding.severity == Severity::error) messages.insert(finding.message);
  }
  return messages;
}

Result<void> require_all_converted(const ModelProto& model, const std::set<std::string>& old_faults,
                                   const Refusals& refusals, std::string_view target) {
  ONNXWIRE_TRY_VALUE(const auto& faults, faults_of(model));
  // The nodes that stayed as they were make faults of their own, there and further on.
  std::set<std::string_view> refused;
  for (const auto& [node, why] : refusals) refused.insert(node);
  std::string list;
  std::size_t count = 0;
  const auto add = [&](std::initializer_list<Word> words) {
    list += concat({count++ == 0 ? "" : "; ", concat(words)});
  };
  for (const auto& [node, why] : refusals) add({node, ": ", why});
  for (const std::string& fault : faults) {
    const auto before = refused.upper_bound(fault);
    const bool is_listed = before != refused.begin() && fault.starts_with(*std::prev(before));
    if (!is_listed && !old_faults.contains(fault)) add({fault});
  }
  if (count == 0) return {};
  return failure(ErrorCode::invalid_argument, {count, count == 1 ? " node" : " nodes",
                                               " cannot be converted to ", target, ": ", list});
}

}  // namespace onnxwire::conversion
