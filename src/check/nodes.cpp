// The rules for nodes and their attributes.
#include <forward_list>

#include "base/compiler.hpp"
#include "check/attributes.hpp"
#include "check/graphs.hpp"
#include "graph/subgraphs.hpp"
#include "message/values.hpp"

namespace onnxwire::detail {
namespace {

bool is_unconnected(const GraphNode& node) { return node.inputs.empty() && node.outputs.empty(); }

}  // namespace

void GraphChecker::check_nodes(const GraphScope& scope, const Place& place) {
  for (std::size_t i = 0; i < scope.nodes.size(); ++i)
    define_outputs(scope.nodes[i], i, place.in("node", i));

  NameMap<bool> names;
  std::forward_list<std::string> copies;  // Reading a name again would map the weights around it.
  for (std::size_t& i = states_[scope].current_node; i < scope.nodes.size(); ++i) {
    std::string_view name = scope.nodes[i].proto->name();
    if (!name.empty() && model_.tensors.has_seen_large_weight()) name = copies.emplace_front(name);
    const Place here = place.in("node", i);
    if (!name.empty() && !names.emplace(name, true).second) {
      findings_.add_once(
          {"node ", name}, Severity::warning, here,
          {"duplicate node name ", quoted_name(name), ", which some runtimes refuse"});
    }
    check_node(scope.nodes[i], here);
  }
  check_order(scope, place);
}

void GraphChecker::check_node(const GraphNode& node, const Place& place) {
  const Severity around = refused_;
  const bool has_finding = node.proto->op_type() == "Constant" && !check_constant(node, place);
  // ONNX Runtime removes Constants and unconnected nodes from the main graph before it checks
  // that. It inlines functions there, so the same goes for their nodes.
  const bool is_constant = becomes_initializer(node);
  if (is_constant || (is_unconnected(node) && !is_subgraph(*node.scope)))
    refused_ = Severity::warning;
  check_operator(node, place);
  if (!has_finding) check_attributes(node, place);
  if (!is_constant) refused_ = around;
  std::span<const GraphScope> subgraphs = node.subgraphs;
  for_each_in(place, "attribute", node.proto->attribute(),
              [&](const AttributeProto& attribute, const Place& here) {
                check_contents(attribute, take_subgraphs(subgraphs, attribute), here);
              });
  refused_ = around;
}

/// This one operator is part of a graph's structure, as runtimes read it as an initializer. False
/// if it has no value.
ONNXWIRE_NEVER_INLINE bool GraphChecker::check_constant(const GraphNode& handle,
                                                        const Place& place) {
  const NodeProto& node = *handle.proto;
  for (const GraphValue* output : handle.outputs) {
    if (output != nullptr && states_[*output].node == states_[*handle.scope].current_node)
      states_[*output].from_constant = becomes_initializer(handle);
  }
  if (node.output_size() != 1) {
    findings_.add(refused_, place,
                  {"the Constant node has ", node.output_size(), " outputs, not 1"});
  }
  if (node.attribute().empty()) {
    findings_.add(refused_, place, {"the Constant node has no value"});
    return false;
  }
  const AttributeProto& value = node.attribute(0);
  const bool is_found = !value.name().empty() || is_top_graph(*handle.scope);
  const bool refers = !function_.empty() && !value.ref_attr_name().empty();
  if (is_found && (refers || is_constant_value(value))) return true;
  const std::string fault =
      is_found ? fault_of_attribute(value).value_or("is no tensor, number or string")
               : "has no name";
  findings_.add(refused_, place.in("attribute", 0), {"the value of the Constant node ", fault});
  return false;
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_operator(const GraphNode& node, const Place& place) {
  const std::string_view domain = node.proto->domain();
  if (node.proto->op_type().empty()) {
    findings_.add(refused_, place, {"the node has no op_type"});
  } else if (is_unconnected(node) && is_subgraph(*node.scope)) {
    findings_.add(refused_, place, {"the node has no inputs and no outputs"});
  }
  if (is_subgraph(*node.scope) && function_.empty() && domain == "ai.onnx") {
    findings_.add_once({"alias"}, refused_, place.in("domain"),
                       {"in a subgraph, the default domain must be written '', not 'ai.onnx'"});
  } else {
    imports_.use(domain, place, refused_);
  }
  model_.functions.check_call(node, place, refused_);
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    if (node.inputs[i] != nullptr) check_use(node, i, place);
  }
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_attributes(const GraphNode& handle,
                                                          const Place& place) {
  const NodeProto& node = *handle.proto;
  const GraphScope& scope = *handle.scope;
  NameMap<bool> names;
  std::forward_list<std::string> copies;  // Reading a name again would map the weights around it.
  for_each_in(place, "attribute", node.attribute(),
              [&](const AttributeProto& attribute, const Place& here) {
                check_attribute(attribute, here, scope);
                if (node.op_type() != "Constant") model_.tensors.expect_inline(attribute.t(), here);
                if (node.attribute_size() == 1 || attribute.name().empty()) return;
                if (names.emplace(attribute.name(), true).second) return;
                // When ONNX Runtime puts a function's nodes in place of a call, it keeps only one.
                findings_.add(refused_if(scope.graph != nullptr), here,
                              {"duplicate attribute name ", quoted_name(attribute.name())});
              });
}

void GraphChecker::check_attribute(const AttributeProto& attribute, const Place& place,
                                   const GraphScope& scope) {
  if (attribute.name().empty()) {
    return findings_.add(refused_, place, {"the attribute has no name"});
  }
  const auto report = [&](bool refused, std::string_view fault) {
    findings_.add(refused_if(refused), place,
                  {"attribute ", quoted_name(attribute.name()), " ", fault});
  };
  const bool refers = !attribute.ref_attr_name().empty();
  if (const std::optional<std::string> fault = fault_of_attribute(attribute)) {
    const bool is_replaced = refers && !function_.empty();
    const bool may_be_newer = model_.ir_version > IR_VERSION && attribute.has_unknown_fields();
    report(!is_replaced && !may_be_newer, *fault);
  } else if (attribute.has_ref_attr_name() && is_subgraph(scope) &&
             !(refers && !function_.empty()) && value_field(attribute) != nullptr) {
    report(true, "has both a value and a ref_attr_name");
  } else if (refers && function_.empty()) {
    report(value_field(attribute) == nullptr && !is_constant_value(attribute),
           "has a ref_attr_name outside any function");
  }
}

/// Looks in one field only, as a value in a second one has its finding already.
void GraphChecker::check_contents(const AttributeProto& attribute,
                                  std::span<const GraphScope> subgraphs, const Place& place) {
  if (!function_.empty() && !attribute.ref_attr_name().empty()) return;  // A call replaces it.
  const FieldDescriptor* field = value_field(attribute);
  if (field == nullptr || field->type != FieldType::message) return;
  const std::span<const Slot> values = values_in(attribute, *field);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Message& value = message_in(values[i]);
    const Place here = field->repeated ? place.in(field->name, i) : place.in(field->name);
    if (field->message_type == &GraphProto::descriptor()) {
      check_graph(field->repeated ? subgraphs.last(values.size())[i] : subgraphs[0], here);
    } else if (field->message_type == &SparseTensorProto::descriptor()) {
      model_.tensors.check(static_cast<const SparseTensorProto&>(value), here, refused_);
    } else if (field->message_type == &TensorProto::descriptor()) {
      model_.tensors.check(static_cast<const TensorProto&>(value), here, refused_);
    }
  }
}

}  // namespace onnxwire::detail
