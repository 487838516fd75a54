// The order of a graph's check, and the rules for values.
#include "check/graphs.hpp"

#include "base/compiler.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire::detail {
namespace {

/// Before this IR version, every initializer had to be an input too.
constexpr std::int64_t first_version_with_constants = 4;

}  // namespace

void GraphChecker::check_graph(const GraphProto& graph, const Place& place, Scope& scope) {
  define_sources(graph, place, scope);
  check_nodes(graph.node(), place, scope);
  check_results(graph, place, scope);
  check_constants_are_inputs(graph, place, scope);
  model_.declarations.check(graph, place, scope, refused_);
}

void GraphChecker::check_function(const FunctionProto& function, const Place& place) {
  function_ = place.string();
  ValueTable values;
  Scope scope(values, Scope::Kind::function);

  NameMap<bool> attributes;
  const auto declare = [&](std::string_view name, const Place& here) {
    if (attributes.emplace(name, true).second) return;
    findings_.warning(here, {"duplicate attribute name ", quoted_name(name)});
  };
  for_each_in(place, "attribute", function.attribute(), declare);
  // A default matters only to a call that leaves its attribute out.
  const Severity in_body = std::exchange(refused_, Severity::warning);
  for_each_in(place, "attribute_proto", function.attribute_proto(),
              [&](const AttributeProto& attribute, const Place& here) {
                declare(attribute.name(), here);
                check_attribute(attribute, here, scope);
                check_contents(attribute, here, scope);
              });
  refused_ = in_body;

  for_each_in(place, "input", function.input(), [&](std::string_view name, const Place& here) {
    if (name.empty()) {
      findings_.error(here, {"the input has no name"});
    } else if (!scope.define(name).second) {
      findings_.add(refused_, here, {"duplicate input: ", quoted_name(name), " is defined twice"});
    }
  });
  check_nodes(function.node(), place, scope);
  check_results(function, place, scope);
}

ONNXWIRE_NEVER_INLINE void GraphChecker::define_sources(const GraphProto& graph, const Place& place,
                                                        Scope& scope) {
  const bool is_top = scope.kind == Scope::Kind::top_graph;
  if (graph.name().empty()) {
    findings_.add(refused_if(!is_top || is_blank(graph)), place,
                  {is_blank(graph) ? "the graph is empty" : "the graph has no name"});
  }
  for_each_in(place, "initializer", graph.initializer(),
              [&](const TensorProto& tensor, const Place& here) {
                const bool is_sound = model_.tensors.check(tensor, here, refused_below_top(scope));
                define_initializer(tensor.name(), tensor, is_sound, here, scope);
                model_.residency.passed(tensor);
              });
  for_each_in(place, "sparse_initializer", graph.sparse_initializer(),
              [&](const SparseTensorProto& tensor, const Place& here) {
                const bool is_sound = model_.tensors.check(tensor, here, refused_below_top(scope));
                define_initializer(tensor.values().name(), tensor, is_sound, here, scope);
                model_.residency.passed(tensor.values());
              });
  for_each_in(place, "input", graph.input(), [&](const ValueInfoProto& input, const Place& here) {
    if (input.name().empty()) {
      const bool is_usable = is_top && input.has_name() && has_kind(input.type());
      return findings_.add(refused_if(!is_usable), here, {"the input has no name"});
    }
    Definition& definition = *scope.define(input.name()).first;
    if (definition.input == nullptr) {
      definition.input = &input;
      return;
    }
    findings_.add(refused_if(!is_top || definition.initializer == nullptr), here,
                  {"duplicate input: ", quoted_name(input.name()), " is defined twice"});
  });
}

/// An initializer may share its name with an input, and is then its default.
void GraphChecker::define_initializer(std::string_view name, const Message& tensor, bool is_sound,
                                      const Place& place, Scope& scope) {
  const bool is_top = scope.kind == Scope::Kind::top_graph;
  if (name.empty()) {
    const bool refused =
        !is_top || is_sparse(tensor) || model_.ir_version < first_version_with_constants;
    return findings_.add(refused_if(refused), place, {"the initializer has no name"});
  }
  Definition& definition = *scope.define(model_.residency.keep(name)).first;
  const Message* earlier = std::exchange(definition.initializer, &tensor);
  definition.damaged = !is_sound;
  if (earlier == nullptr) return;
  const Severity severity = refused_if(!is_top || is_sparse(*earlier));
  findings_.add(severity, place,
                {"duplicate initializer: ", quoted_name(name), " is defined twice",
                 severity == Severity::warning ? "; ONNX Runtime takes the last" : ""});
}

ONNXWIRE_NEVER_INLINE void GraphChecker::define_outputs(const NodeProto& node, std::size_t index,
                                                        const Place& place, Scope& scope) {
  const bool is_constant = becomes_initializer(node, scope);
  for_each_in(place, "output", node.output(), [&](std::string_view name, const Place& here) {
    if (name.empty()) return;
    const auto [definition, is_new] = scope.define(model_.residency.keep(name));
    if (!is_new) {
      const bool replaces = is_constant && scope.kind == Scope::Kind::top_graph &&
                            (definition->from_constant || !definition->node);
      return findings_.add_once({"twice ", function_, " ", name}, refused_if(!replaces), here,
                                {"duplicate output: ", quoted_name(name), " is defined twice"});
    }
    definition->node = index;
    definition->from_constant = is_constant;
    if (definition->hidden_ready == nullptr) return;
    findings_.add_once({"hides ", function_, " ", name}, refused_, here,
                       {quoted_name(name), " is defined twice: here and in an enclosing graph"});
  });
  for (const AttributeProto& attribute : node.attribute()) {
    if (attribute.has_t()) model_.residency.passed(attribute.t());
  }
}

/// `place` is the node's.
void GraphChecker::use(std::string_view name, std::size_t input, const Place& place, Scope& scope) {
  Definition* definition = scope.resolve(name);
  if (definition == nullptr) return report_undefined(name, place.in("input", input), refused_);
  definition->used = true;
  Scope& home = *definition->scope;
  if (&home != &scope) scope.captured.insert(definition);
  if (!definition->node) return;

  home.dependencies.push_back({home.current_node, *definition->node});
  if (definition->is_ready() || home.first_early_use) return;
  home.first_early_use = {home.current_node, *definition->node, name,
                          &home == &scope ? std::optional(input) : std::nullopt};
}

void GraphChecker::report_undefined(std::string_view name, const Place& place, Severity severity) {
  findings_.add_once({"undefined ", function_, " ", name}, severity, place,
                     {quoted_name(name), " is undefined: no input, initializer or node gives it"});
}

/// A cycle explains why nodes are out of order, and sorting mends all that are.
ONNXWIRE_NEVER_INLINE void GraphChecker::check_order(std::size_t node_count, const Place& place,
                                                     const Scope& scope) {
  if (!scope.first_early_use) return;
  const std::vector<std::size_t> cycles = find_cycles(node_count, scope.dependencies);
  for (const std::size_t index : cycles) {
    findings_.add(refused_, place.in("node", index),
                  {"the node depends on its own output: the graph has a cycle"});
  }
  if (!cycles.empty()) return;
  const Scope::EarlyUse& early = *scope.first_early_use;
  const Place node = place.in("node", early.node);
  findings_.add(refused_below_top(scope), early.input ? node.in("input", early.input) : node,
                {quoted_name(early.name), " is used before node ", early.defining_node,
                 " defines it: the nodes are out of topological order"});
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_results(const GraphProto& graph, const Place& place,
                                                       const Scope& scope) {
  for_each_in(place, "output", graph.output(), [&](const ValueInfoProto& value, const Place& here) {
    if (value.name().empty()) return findings_.add(refused_, here, {"the output has no name"});
    Definition* definition = scope.innermost(value.name());
    if (definition == nullptr) return report_undefined(value.name(), here, refused_);
    definition->used = true;
    if (definition->scope == &scope || scope.kind != Scope::Kind::subgraph) return;
    findings_.add(refused_, here,
                  {"the output ", quoted_name(value.name()),
                   " is a value of an enclosing graph; pass it through an Identity node"});
  });
}

/// ONNX Runtime looks at the outputs of every function, whether or not it is called.
void GraphChecker::check_results(const FunctionProto& function, const Place& place,
                                 const Scope& scope) {
  NameMap<bool> seen;
  for_each_in(place, "output", function.output(), [&](std::string_view name, const Place& here) {
    const Definition* definition = scope.innermost(name);
    if (name.empty()) {
      findings_.error(here, {"the output has no name"});
    } else if (!seen.emplace(name, true).second) {
      findings_.error(here, {"duplicate output: ", quoted_name(name), " is listed twice"});
    } else if (definition == nullptr) {
      report_undefined(name, here, Severity::error);
    } else if (!definition->node) {
      findings_.warning(here, {"the output ", quoted_name(name),
                               " is an input, which ONNX Runtime refuses; pass it through an "
                               "Identity node"});
    }
  });
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_constants_are_inputs(const GraphProto& graph,
                                                                    const Place& place,
                                                                    const Scope& scope) {
  if (model_.ir_version >= first_version_with_constants) return;
  for_each_in(
      place, "initializer", graph.initializer(), [&](const TensorProto& tensor, const Place& here) {
        const Definition* definition = scope.innermost(tensor.name());
        if (definition == nullptr || definition->input != nullptr) return;
        findings_.add_once({"not an input"},
                           refused_if(scope.kind != Scope::Kind::top_graph || !definition->used),
                           here,
                           {"the initializer ", quoted_name(tensor.name()),
                            " is not an input, as it must be in IR version ", model_.ir_version});
      });
}

}  // namespace onnxwire::detail
