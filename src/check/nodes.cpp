// The rules for nodes and their attributes.
#include "base/compiler.hpp"
#include "check/attributes.hpp"
#include "check/graphs.hpp"
#include "message/values.hpp"

namespace onnxwire::detail {
namespace {

bool is_idle(const NodeProto& node) { return node.input().empty() && node.output().empty(); }

}  // namespace

void GraphChecker::check_nodes(Repeated<NodeProto> nodes, const Place& place, Scope& scope) {
  if (scope.kind != Scope::Kind::subgraph && scope.table().innermost.size() < nodes.size()) {
    scope.table().innermost.reserve(2 * nodes.size());
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    define_outputs(nodes[i], i, place.in("node", i), scope);
  }

  NameMap<bool> names;
  for (; scope.current_node < nodes.size(); ++scope.current_node) {
    const NodeProto& node = nodes[scope.current_node];
    const Place here = place.in("node", scope.current_node);
    if (!node.name().empty() && !names.emplace(model_.residency.keep(node.name()), true).second) {
      findings_.add_once(
          {"node ", node.name()}, Severity::warning, here,
          {"duplicate node name ", quoted_name(node.name()), ", which some runtimes refuse"});
    }
    check_node(node, here, scope);
  }
  check_order(nodes.size(), place, scope);
}

void GraphChecker::check_node(const NodeProto& node, const Place& place, Scope& scope) {
  const Severity around = refused_;
  const bool has_finding = node.op_type() == "Constant" && !check_constant(node, place, scope);
  // ONNX Runtime takes both kinds of node out of the main graph before it checks that, and a
  // function's nodes end up there too.
  const bool is_constant = becomes_initializer(node, scope);
  if (is_constant || (is_idle(node) && scope.kind != Scope::Kind::subgraph)) {
    refused_ = Severity::warning;
  }
  check_operator(node, place, scope);
  if (!has_finding) check_attributes(node, place, scope);
  if (!is_constant) refused_ = around;
  for_each_in(place, "attribute", node.attribute(),
              [&](const AttributeProto& attribute, const Place& here) {
                check_contents(attribute, here, scope);
              });
  refused_ = around;
}

/// This one operator is part of a graph's structure, as runtimes read it as an initializer. False
/// if it has no value.
ONNXWIRE_NEVER_INLINE bool GraphChecker::check_constant(const NodeProto& node, const Place& place,
                                                        const Scope& scope) {
  if (node.output_size() != 1) {
    findings_.add(refused_, place,
                  {"the Constant node has ", node.output_size(), " outputs, not 1"});
  }
  if (node.attribute().empty()) {
    findings_.add(refused_, place, {"the Constant node has no value"});
    return false;
  }
  const AttributeProto& value = node.attribute(0);
  const bool is_found = !value.name().empty() || scope.kind == Scope::Kind::top_graph;
  const bool refers = !function_.empty() && !value.ref_attr_name().empty();
  if (is_found && (refers || is_constant_value(value))) return true;
  const std::string fault =
      is_found ? fault_of_attribute(value).value_or("is no tensor, number or string")
               : "has no name";
  findings_.add(refused_, place.in("attribute", 0), {"the value of the Constant node ", fault});
  return false;
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_operator(const NodeProto& node, const Place& place,
                                                        Scope& scope) {
  if (node.op_type().empty()) {
    findings_.add(refused_, place, {"the node has no op_type"});
  } else if (is_idle(node) && scope.kind == Scope::Kind::subgraph) {
    findings_.add(refused_, place, {"the node has no inputs and no outputs"});
  }
  if (scope.kind == Scope::Kind::subgraph && function_.empty() && node.domain() == "ai.onnx") {
    findings_.add_once({"alias"}, refused_, place.in("domain"),
                       {"in a subgraph, the default domain must be written '', not 'ai.onnx'"});
  } else {
    imports_.use(node.domain(), place, refused_);
  }
  model_.functions.check_call(node, place, refused_);
  for (std::size_t i = 0; i < node.input().size(); ++i) {
    if (!node.input()[i].empty()) use(node.input()[i], i, place, scope);
  }
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_attributes(const NodeProto& node, const Place& place,
                                                          Scope& scope) {
  NameMap<bool> names;
  for_each_in(place, "attribute", node.attribute(),
              [&](const AttributeProto& attribute, const Place& here) {
                check_attribute(attribute, here, scope);
                if (node.op_type() != "Constant") model_.tensors.expect_inline(attribute.t(), here);
                if (node.attribute_size() == 1 || attribute.name().empty()) return;
                if (names.emplace(attribute.name(), true).second) return;
                // When ONNX Runtime puts a function's nodes in place of a call, it keeps only one.
                findings_.add(refused_if(scope.kind != Scope::Kind::function), here,
                              {"duplicate attribute name ", quoted_name(attribute.name())});
              });
}

void GraphChecker::check_attribute(const AttributeProto& attribute, const Place& place,
                                   const Scope& scope) {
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
  } else if (attribute.has_ref_attr_name() && scope.kind == Scope::Kind::subgraph &&
             !(refers && !function_.empty()) && value_field(attribute) != nullptr) {
    report(true, "has both a value and a ref_attr_name");
  } else if (refers && function_.empty()) {
    report(value_field(attribute) == nullptr && !is_constant_value(attribute),
           "has a ref_attr_name outside any function");
  }
}

/// Looks in one field only, as a value in a second one has its finding already.
void GraphChecker::check_contents(const AttributeProto& attribute, const Place& place,
                                  Scope& scope) {
  if (!function_.empty() && !attribute.ref_attr_name().empty()) return;  // A call replaces it.
  const FieldDescriptor* field = value_field(attribute);
  if (field == nullptr || field->type != FieldType::message) return;
  const std::span<const Slot> values = values_in(attribute, *field);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Message& value = message_in(values[i]);
    const Place here = field->repeated ? place.in(field->name, i) : place.in(field->name);
    if (field->message_type == &GraphProto::descriptor()) {
      Scope inner(scope.table(), Scope::Kind::subgraph);
      check_graph(static_cast<const GraphProto&>(value), here, inner);
    } else if (field->message_type == &SparseTensorProto::descriptor()) {
      model_.tensors.check(static_cast<const SparseTensorProto&>(value), here, refused_);
    } else if (field->message_type == &TensorProto::descriptor()) {
      model_.tensors.check(static_cast<const TensorProto&>(value), here, refused_);
      model_.residency.passed(static_cast<const TensorProto&>(value));
    }
  }
}

}  // namespace onnxwire::detail
