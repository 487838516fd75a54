#include "pass/simplify/repeats.hpp"

#include <algorithm>

#include "onnxwire/operator_facts.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::simplification {
namespace {

void append_number(std::string& key, std::int64_t number) {
  key.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Empty unless all the elements are known.
std::string key_of_elements(Round& round, const GraphValue& value) {
  constexpr std::uint64_t most_bytes = 256;
  const ValueFacts facts = round.facts.of(&value);
  const bool is_stored = facts.elements.empty() && value.constant != nullptr &&
                         byte_size(*value.constant).value_or(most_bytes + 1) <= most_bytes;
  if (!facts.shape || (facts.elements.empty() && !is_stored)) return {};

  std::string key;
  append_number(key, facts.element_type);
  append_number(key, std::ssize(*facts.shape));
  for (const SymbolicSize& size : *facts.shape) append_number(key, size.number().value_or(-1));
  const auto append_size = [&](const SymbolicSize& size) {
    append_number(key, identity_of(size).first);
    append_number(key, identity_of(size).second);
  };
  for (const SymbolicSize& element : facts.elements) {
    if (!element.is_known()) return {};
    append_size(element);
  }
  if (!is_stored) return key;
  if (const auto integers = round.facts.integers_of(&value)) {
    for (const std::int64_t integer : *integers) append_size(integer);
    return key;
  }
  const std::optional<TensorView> view = round.view_of(&value);
  const Result<Bytes> bytes = view ? view->share_bytes() : Result<Bytes>(Bytes());
  return bytes && !bytes->empty() ? key.append("=").append(bytes->view()) : "";
}

/// Empty if the node may not share its results.
std::string key_of_node(const GraphNode& node) {
  // Runtimes find a quantised operator by the conversions that it has to itself.
  if (!node.subgraphs.empty() || node.is("Constant") || node.is_any(random_operators) ||
      node.is_any(quantizing_operators))
    return {};
  std::vector<std::int64_t> inputs;
  for (const GraphValue* input : node.inputs)
    inputs.push_back(input != nullptr ? std::int64_t{input->id} : -1);
  if (node.is_any("Add And Equal Mul Or Xor") && opset_of(node) >= 7)
    std::sort(inputs.begin(), inputs.end());

  std::string key;
  append_number(key, std::ssize(inputs));
  for (const std::int64_t input : inputs) append_number(key, input);
  append_number(key, std::ssize(node.outputs));
  for (const GraphValue* output : node.outputs) key += output != nullptr ? '+' : '-';
  key.append(node.proto->op_type()).append(" ");
  std::vector<std::string> attributes;
  for (const AttributeProto& attribute : node.proto->attribute()) {
    const Result<Bytes> bytes = serialize(attribute);
    if (!bytes) return {};
    attributes.emplace_back(bytes->view());
  }
  std::sort(attributes.begin(), attributes.end());
  for (const std::string& attribute : attributes) {
    append_number(key, std::ssize(attribute));
    key += attribute;
  }
  return key;
}

}  // namespace

const GraphValue& Repeats::first_with_elements_of(const GraphValue& value) {
  std::string key = round_.is_free(value) ? key_of_elements(round_, value) : "";
  if (key.empty()) return value;
  const GraphValue*& first = values_[std::move(key)];
  if (first == nullptr || !first->is_defined() || !first->scope->encloses(*value.scope))
    first = &value;
  return *first;
}

Result<bool> Repeats::remove_if_repeated(const GraphNode& node) {
  constexpr std::string_view what = "removed as repeats";
  std::string key = key_of_node(node);
  if (key.empty()) return false;
  const GraphNode*& first = nodes_[std::move(key)];
  if (first == nullptr || first->is_erased || !first->scope->encloses(*node.scope)) first = &node;
  if (first == &node) return false;
  if (node.outputs.size() == 1) return round_.bypass(node, *first->outputs[0], what);

  const auto is_output = [](const GraphValue* one) { return one != nullptr && one->is_output; };
  if (std::any_of(node.outputs.begin(), node.outputs.end(), is_output)) return false;
  round_.changed(node, what);
  round_.graph.erase(node);
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] != nullptr)
      ONNXWIRE_TRY(round_.graph.replace_uses(*node.outputs[i], *first->outputs[i]));
  }
  return true;
}

}  // namespace onnxwire::simplification
