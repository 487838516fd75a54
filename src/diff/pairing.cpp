#include "diff/pairing.hpp"

#include <map>
#include <utility>

#include "graph/function_table.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {
namespace {

/// Empty if the element cannot be paired this way.
using PairingKey = std::string (*)(const Message& element);

std::string key_of_parts(std::initializer_list<std::string_view> parts) {
  std::string key;
  for (const std::string_view part : parts) key += concat({part.size(), ":", part});
  return key;
}

std::string_view first_output(const NodeProto& node) {
  for (const std::string_view name : node.output()) {
    if (!name.empty()) return name;
  }
  return {};
}

template <std::string (*Key)(const NodeProto&)>
std::string node_key(const Message& element) {
  return Key(static_cast<const NodeProto&>(element));
}

std::string by_name_and_output(const NodeProto& node) {
  return node.name().empty() ? "" : key_of_parts({node.name(), first_output(node)});
}
std::string by_output_and_operator(const NodeProto& node) {
  return first_output(node).empty() ? "" : key_of_parts({first_output(node), node.op_type()});
}
std::string by_name_alone(const NodeProto& node) { return std::string(node.name()); }
std::string by_operator_and_inputs(const NodeProto& node) {
  std::string key = key_of_parts({node.op_type()});
  for (const std::string_view name : node.input()) key += key_of_parts({name});
  return node.input().empty() && !first_output(node).empty() ? "" : key;
}
std::string by_output_alone(const NodeProto& node) { return std::string(first_output(node)); }

/// From the surest to the least sure. Exporters number their nodes, so a name alone can mislead.
constexpr PairingKey node_keys[] = {node_key<by_name_and_output>, node_key<by_output_and_operator>,
                                    node_key<by_name_alone>, node_key<by_operator_and_inputs>,
                                    node_key<by_output_alone>};

std::string plain_key(const Message& element) { return concat({":", label_of(element)}); }
constexpr PairingKey plain_keys[] = {plain_key};

template <class M>
bool is_a(const Message& message) {
  return &type_of(message) == &M::descriptor();
}

}  // namespace

bool is_paired_by_name(const FieldDescriptor& field) {
  const Descriptor* type = field.message_type;
  if (!field.repeated) return false;
  return field.name.ends_with("initializer") || type == &NodeProto::descriptor() ||
         type == &ValueInfoProto::descriptor() || type == &AttributeProto::descriptor() ||
         type == &FunctionProto::descriptor() || type == &OperatorSetIdProto::descriptor() ||
         type == &TensorAnnotation::descriptor() || type == &StringStringEntryProto::descriptor();
}

std::string label_of(const Message& element) {
  if (is_a<NodeProto>(element)) {
    const auto& node = static_cast<const NodeProto&>(element);
    return std::string(node.name().empty() ? first_output(node) : node.name());
  }
  if (is_a<FunctionProto>(element)) {
    const auto& function = static_cast<const FunctionProto&>(element);
    return concat({canonical_domain(function.domain()), "::", function.name(),
                   function.overload().empty() ? "" : ":", function.overload()});
  }
  if (is_a<SparseTensorProto>(element)) {
    return std::string(static_cast<const SparseTensorProto&>(element).values().name());
  }
  if (is_a<OperatorSetIdProto>(element)) {
    const std::string_view domain = static_cast<const OperatorSetIdProto&>(element).domain();
    return std::string(domain.empty() ? "ai.onnx" : domain);
  }
  const FieldDescriptor* name = type_of(element).find_field("name");
  return std::string(
      text_in(slot_of(element, name != nullptr ? *name : type_of(element).fields[0])));
}

std::vector<ElementPair> pair_by_name(std::span<const Slot> left, std::span<const Slot> right) {
  std::vector<ElementPair> pairs(left.size());
  for (std::size_t i = 0; i < left.size(); ++i) pairs[i].left = i;
  std::vector<bool> is_taken(right.size());
  const bool are_nodes = !left.empty() && is_a<NodeProto>(message_in(left[0]));
  for (const PairingKey key_of : are_nodes ? std::span<const PairingKey>(node_keys) : plain_keys) {
    std::multimap<std::string, std::size_t> free;
    for (std::size_t i = 0; i < right.size(); ++i) {
      if (!is_taken[i]) free.emplace(key_of(message_in(right[i])), i);
    }
    free.erase("");
    for (std::size_t i = 0; i < left.size() && !free.empty(); ++i) {
      if (pairs[i].right) continue;
      const std::string key = key_of(message_in(left[i]));
      const auto match = free.lower_bound(key);
      if (match == free.end() || match->first != key) continue;
      pairs[i].right = match->second;
      is_taken[match->second] = true;
      free.erase(match);
    }
  }
  for (std::size_t i = 0; i < right.size(); ++i) {
    if (!is_taken[i]) pairs.push_back({std::nullopt, i});
  }
  return pairs;
}

void BridgedValues::bridge(const NodeProto& node) {
  for (const std::string_view output : node.output()) links_.try_emplace(output, output);
  if (node.input().empty() || node.input(0).empty() || first_output(node).empty()) return;
  links_.try_emplace(node.input(0), node.input(0));
  const std::string_view leader = leader_of(node.input(0));
  links_[leader_of(first_output(node))] = leader;
}

bool BridgedValues::are_bridged(std::string_view a, std::string_view b) {
  return contains(a) && contains(b) && leader_of(a) == leader_of(b);
}

std::string_view BridgedValues::leader_of(std::string_view name) {
  while (links_[name] != name) name = links_[name] = links_[links_[name]];
  return name;
}

}  // namespace onnxwire::detail
