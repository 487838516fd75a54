#include "check/graphs.hpp"

#include "message/slots.hpp"

namespace onnxwire::detail {
namespace {

/// The number of the field that holds each type of attribute, by AttributeProto::AttributeType.
constexpr int value_field_numbers[] = {0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 22, 23, 14, 15};
static_assert(std::ssize(value_field_numbers) == enum_max<AttributeProto::AttributeType>() + 1);

/// Whether the scope's current node comes after the definition.
bool is_ready(const Scope& scope, const Scope::Definition& definition) {
  return !definition.node || *definition.node < scope.current_node;
}

/// Finds names that repeat in one list.
class NameSet {
 public:
  bool is_new(std::string_view name) { return seen_.emplace(name, true).second; }

 private:
  NameMap<bool> seen_;
};

}  // namespace

void GraphChecker::check_graph(const GraphProto& graph, const Place& place, Scope& scope) {
  if (graph.name().empty()) findings_.warning(place, {"the graph has no name"});
  for_each_in(place, "input", graph.input(), [&](const ValueInfoProto& input, const Place& here) {
    define_input(input.name(), here, scope);
  });
  for_each_in(place, "initializer", graph.initializer(),
              [&](const TensorProto& tensor, const Place& here) {
                define_initializer(tensor.name(), here, scope);
                tensors_.check(tensor, here);
              });
  for_each_in(place, "sparse_initializer", graph.sparse_initializer(),
              [&](const SparseTensorProto& tensor, const Place& here) {
                define_initializer(tensor.values().name(), here, scope);
                tensors_.check(tensor, here);
              });
  check_nodes(graph.node(), place, scope);
  for_each_in(
      place, "output", graph.output(),
      [&](const ValueInfoProto& output, const Place& here) { use(output.name(), here, scope); });
}

void GraphChecker::check_function(const FunctionProto& function, const Place& place) {
  in_function_ = true;
  Scope scope;
  NameSet attributes;
  const auto declare = [&](std::string_view name, const Place& here) {
    if (attributes.is_new(name)) return;
    findings_.error(here, {"duplicate attribute name ", quoted_name(name)});
  };
  for_each_in(place, "attribute", function.attribute(), declare);
  for_each_in(place, "attribute_proto", function.attribute_proto(),
              [&](const AttributeProto& attribute, const Place& here) {
                declare(attribute.name(), here);
                check_attribute(attribute, here, scope);
              });
  for_each_in(place, "input", function.input(),
              [&](std::string_view name, const Place& here) { define_input(name, here, scope); });
  check_nodes(function.node(), place, scope);
  for_each_in(place, "output", function.output(),
              [&](std::string_view name, const Place& here) { use(name, here, scope); });
}

void GraphChecker::define_input(std::string_view name, const Place& place, Scope& scope) {
  if (name.empty()) {
    findings_.error(place, {"the input has no name"});
  } else if (!scope.values.emplace(name, Scope::Definition()).second) {
    findings_.error(place, {"duplicate input: ", quoted_name(name), " is defined twice"});
  }
}

/// An initializer may share its name with an input, and is then its default.
void GraphChecker::define_initializer(std::string_view name, const Place& place, Scope& scope) {
  if (name.empty()) {
    findings_.warning(place, {"the initializer has no name"});
  } else if (std::exchange(scope.values[name].initializer, true)) {
    findings_.warning(place, {"duplicate initializer: ", quoted_name(name),
                              " is defined twice; ONNX Runtime takes the last"});
  }
}

void GraphChecker::define_outputs(const NodeProto& node, std::size_t index, const Place& place,
                                  Scope& scope) {
  for_each_in(place, "output", node.output(), [&](std::string_view name, const Place& here) {
    if (name.empty()) return;
    if (!scope.values.emplace(name, Scope::Definition{index}).second) {
      findings_.error(here, {"duplicate output: ", quoted_name(name), " is defined twice"});
      return;
    }
    for (const Scope* outer = scope.outer; outer != nullptr; outer = outer->outer) {
      const auto found = outer->values.find(name);
      if (found == outer->values.end() || !is_ready(*outer, found->second)) continue;
      findings_.error(here,
                      {quoted_name(name), " is defined twice: here and in an enclosing graph"});
      return;
    }
  });
}

/// The innermost definition that comes before this use counts; failing that, the innermost.
void GraphChecker::use(std::string_view name, const Place& place, Scope& scope) {
  Scope* home = nullptr;
  const Scope::Definition* definition = nullptr;
  for (Scope* candidate = &scope; candidate != nullptr; candidate = candidate->outer) {
    const auto found = candidate->values.find(name);
    if (found == candidate->values.end()) continue;
    const bool ready = is_ready(*candidate, found->second);
    if (home == nullptr || ready) {
      home = candidate;
      definition = &found->second;
    }
    if (ready) break;
  }

  if (home == nullptr) {
    findings_.error(place,
                    {quoted_name(name), " is undefined: no input, initializer or node gives it"});
  } else if (definition->node) {
    home->dependencies.push_back({home->current_node, *definition->node});
    if (is_ready(*home, *definition)) return;
    findings_.warning(place, {quoted_name(name), " is used before node ", *definition->node,
                              " defines it: the nodes are out of topological order"});
  }
}

void GraphChecker::check_nodes(Repeated<NodeProto> nodes, const Place& place, Scope& scope) {
  scope.values.reserve(scope.values.size() + nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    define_outputs(nodes[i], i, place.in("node", i), scope);

  NameSet names;
  for (; scope.current_node < nodes.size(); ++scope.current_node) {
    const NodeProto& node = nodes[scope.current_node];
    const Place here = place.in("node", scope.current_node);
    if (!node.name().empty() && !names.is_new(node.name())) {
      findings_.warning(
          here, {"duplicate node name ", quoted_name(node.name()), ", which some runtimes refuse"});
    }
    check_node(node, here, scope);
  }
  for (const std::size_t index : find_cycles(nodes.size(), scope.dependencies)) {
    findings_.error(place.in("node", index),
                    {"the node depends on its own output: the graph has a cycle"});
  }
}

void GraphChecker::check_node(const NodeProto& node, const Place& place, Scope& scope) {
  if (node.op_type().empty()) findings_.error(place, {"the node has no op_type"});
  const std::string_view domain = canonical_domain(node.domain());
  if (!imports_.domains.contains(domain)) {
    const bool model_has_it = imports_.model != nullptr && imports_.model->domains.contains(domain);
    findings_.add(
        model_has_it ? Severity::warning : Severity::error, place.in("domain"),
        {"the domain ", quoted_name(domain.empty() ? "ai.onnx" : domain), " is not imported: the ",
         in_function_ ? "function" : "model", " has no opset_import for it"});
  }
  for_each_in(place, "input", node.input(), [&](std::string_view name, const Place& here) {
    if (!name.empty()) use(name, here, scope);
  });

  NameSet names;
  for_each_in(
      place, "attribute", node.attribute(),
      [&](const AttributeProto& attribute, const Place& here) {
        if (attribute.name().empty()) {
          findings_.error(here, {"the attribute has no name"});
        } else if (!names.is_new(attribute.name())) {
          findings_.error(here, {"duplicate attribute name ", quoted_name(attribute.name())});
        }
        check_attribute(attribute, here, scope);
      });
}

void GraphChecker::check_attribute(const AttributeProto& attribute, const Place& place,
                                   Scope& scope) {
  check_attribute_type(attribute, place);
  const auto check_tensor = [&](const auto& tensor, const Place& here) {
    tensors_.check(tensor, here);
  };
  const auto check_subgraph = [&](const GraphProto& graph, const Place& here) {
    Scope inner(&scope);
    check_graph(graph, here, inner);
  };
  if (attribute.has_t()) check_tensor(attribute.t(), place.in("t"));
  if (attribute.has_sparse_tensor())
    check_tensor(attribute.sparse_tensor(), place.in("sparse_tensor"));
  if (attribute.has_g()) check_subgraph(attribute.g(), place.in("g"));
  for_each_in(place, "tensors", attribute.tensors(), check_tensor);
  for_each_in(place, "sparse_tensors", attribute.sparse_tensors(), check_tensor);
  for_each_in(place, "graphs", attribute.graphs(), check_subgraph);
}

void GraphChecker::check_attribute_type(const AttributeProto& attribute, const Place& place) {
  const auto fault = [&](Severity severity, std::initializer_list<Word> words) {
    findings_.add(severity, place,
                  {"attribute ", quoted_name(attribute.name()), " ", concat(words)});
  };
  const FieldDescriptor* expected =
      AttributeProto::descriptor().find_field(value_field_numbers[attribute.type()]);
  const FieldDescriptor* held = nullptr;
  for (const int number : value_field_numbers) {
    const FieldDescriptor* field = AttributeProto::descriptor().find_field(number);
    if (field == nullptr || !is_present(attribute, *field)) continue;
    if (held != nullptr)
      return fault(Severity::error, {"has values in both ", held->name, " and ", field->name});
    held = field;
  }

  const std::string_view type = enum_name(attribute.type());
  if (!attribute.ref_attr_name().empty()) {
    if (!in_function_) fault(Severity::error, {"has a ref_attr_name outside any function"});
  } else if (expected == nullptr) {
    // A type that is newer than this release is among the unknown fields.
    const bool usable = held != nullptr || attribute.has_unknown_fields();
    fault(usable ? Severity::warning : Severity::error,
          {usable ? "has no known type" : "has no type and no value"});
  } else if (held != nullptr && held != expected) {
    fault(Severity::error,
          {"has the type ", type, ", but its value is in ", held->name, ", not ", expected->name});
  } else if (held == nullptr && expected->type == FieldType::message && !expected->repeated) {
    fault(Severity::error, {"has the type ", type, " but no value"});
  }
}

}  // namespace onnxwire::detail
