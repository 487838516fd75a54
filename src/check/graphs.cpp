// The order of a graph's check, and the rules for values.
#include "check/graphs.hpp"

#include "base/compiler.hpp"
#include "graph/subgraphs.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire::detail {
namespace {

/// Before this IR version, every initializer had to be an input too.
constexpr std::int64_t first_version_with_constants = 4;

}  // namespace

void GraphChecker::check_graph(const GraphScope& scope, const Place& place) {
  define_sources(scope, place);
  check_nodes(scope, place);
  check_graph_outputs(scope, place);
  check_initializers_are_inputs(scope, place);
  model_.declarations.check(scope, place, refused_);
}

void GraphChecker::check_function(const GraphScope& scope, const Place& place) {
  const FunctionProto& function = *scope.function;
  function_ = place.string();

  NameMap<bool> attributes;
  const auto declare = [&](std::string_view name, const Place& here) {
    if (attributes.emplace(name, true).second) return;
    findings_.warning(here, {"duplicate attribute name ", quoted_name(name)});
  };
  for_each_in(place, "attribute", function.attribute(), declare);
  // A default matters only to a call that leaves its attribute out.
  const Severity in_body = std::exchange(refused_, Severity::warning);
  std::span<const GraphScope> defaults = scope.defaults;
  for_each_in(place, "attribute_proto", function.attribute_proto(),
              [&](const AttributeProto& attribute, const Place& here) {
                declare(attribute.name(), here);
                check_attribute(attribute, here, scope);
                check_contents(attribute, take_subgraphs(defaults, attribute), here);
              });
  refused_ = in_body;

  for_each_in(place, "input", scope.inputs, [&](const GraphValue* input, const Place& here) {
    if (input == nullptr) {
      findings_.error(here, {"the input has no name"});
    } else if (std::exchange(states_[*input].is_defined, true)) {
      findings_.add(refused_, here,
                    {"duplicate input: ", quoted_name(input->name), " is defined twice"});
    }
  });
  check_nodes(scope, place);
  check_function_outputs(scope, place);
}

ONNXWIRE_NEVER_INLINE void GraphChecker::define_sources(const GraphScope& scope,
                                                        const Place& place) {
  const GraphProto& graph = *scope.graph;
  const bool is_top = is_top_graph(scope);
  if (graph.name().empty()) {
    findings_.add(refused_if(!is_top || is_blank(graph)), place,
                  {is_blank(graph) ? "the graph is empty" : "the graph has no name"});
  }
  const GraphValue* const* next = scope.initializers.data();
  const auto add_initializer = [&](const auto& tensor, const Place& here) {
    const bool is_sound = model_.tensors.check(tensor, here, refused_below_top(scope));
    define_initializer(*next++, tensor, is_sound, here, scope);
  };
  for_each_in(place, "initializer", graph.initializer(), add_initializer);
  for_each_in(place, "sparse_initializer", graph.sparse_initializer(), add_initializer);

  for (std::size_t i = 0; i < scope.inputs.size(); ++i) {
    const ValueInfoProto& input = graph.input(i);
    if (scope.inputs[i] == nullptr) {
      const bool is_usable = is_top && input.has_name() && has_kind(input.type());
      findings_.add(refused_if(!is_usable), place.in("input", i), {"the input has no name"});
    } else if (CheckedValue& state = states_[*scope.inputs[i]]; state.input == nullptr) {
      state.input = &input;
      state.is_defined = true;
    } else {
      findings_.add(refused_if(!is_top || state.initializer == nullptr), place.in("input", i),
                    {"duplicate input: ", quoted_name(input.name()), " is defined twice"});
    }
  }
}

/// An initializer may share its name with an input, and is then its default.
void GraphChecker::define_initializer(const GraphValue* value, const Message& tensor, bool is_sound,
                                      const Place& place, const GraphScope& scope) {
  const bool is_top = is_top_graph(scope);
  if (value == nullptr) {
    const bool refused =
        !is_top || is_sparse(tensor) || model_.ir_version < first_version_with_constants;
    return findings_.add(refused_if(refused), place, {"the initializer has no name"});
  }
  CheckedValue& state = states_[*value];
  const Message* earlier = std::exchange(state.initializer, &tensor);
  state.is_defined = true;
  state.is_damaged = !is_sound;
  if (earlier == nullptr) return;
  const Severity severity = refused_if(!is_top || is_sparse(*earlier));
  findings_.add(severity, place,
                {"duplicate initializer: ", quoted_name(value->name), " is defined twice",
                 severity == Severity::warning ? "; ONNX Runtime takes the last" : ""});
}

/// It reads no text of a sound node, as that may lie among weights.
ONNXWIRE_NEVER_INLINE void GraphChecker::define_outputs(const GraphNode& node, std::size_t position,
                                                        const Place& place) {
  for_each_in(place, "output", node.outputs, [&](const GraphValue* value, const Place& here) {
    if (value == nullptr) return;
    CheckedValue& state = states_[*value];
    if (std::exchange(state.is_defined, true)) {
      // ONNX Runtime lets a Constant replace an input, an initializer or another Constant.
      const bool replaces = is_top_graph(*node.scope) && becomes_initializer(node) &&
                            (!state.node || becomes_initializer(node.scope->nodes[*state.node]));
      return findings_.add_once(
          {"twice ", function_, " ", value->name}, refused_if(!replaces), here,
          {"duplicate output: ", quoted_name(value->name), " is defined twice"});
    }
    state.node = static_cast<std::uint32_t>(position);
    state.hides_outer = hides_outer_value(*value);
    if (!state.hides_outer) return;
    findings_.add_once(
        {"hides ", function_, " ", value->name}, refused_, here,
        {quoted_name(value->name), " is defined twice: here and in an enclosing graph"});
  });
}

/// A value that an enclosing graph defines only later does not count.
bool GraphChecker::hides_outer_value(const GraphValue& value) const {
  for (const GraphValue* outer = &value; outer->scope->parent != nullptr;) {
    outer = model_.index.find(value.name, *outer->scope->parent);
    if (outer == nullptr) return false;
    if (states_.is_ready(*outer)) return true;
  }
  return false;
}

/// `place` is the node's.
void GraphChecker::check_use(const GraphNode& node, std::size_t input, const Place& place) {
  const GraphValue& value = *node.inputs[input];
  CheckedValue& state = states_[value];
  if (!state.is_defined) return report_undefined(value.name, place.in("input", input), refused_);
  state.is_used = true;
  const bool is_own = value.scope == node.scope;
  if (!is_own) states_[*node.scope].captured.insert(&state);
  // A value that hides another has its finding, which also explains a use that comes too early.
  if (!state.node || state.hides_outer) return;

  CheckedScope& home = states_[*value.scope];
  home.dependencies.push_back({home.current_node, *state.node});
  if (*state.node < home.current_node || home.first_early_use) return;
  home.first_early_use = {&value, home.current_node, is_own ? std::optional(input) : std::nullopt};
}

void GraphChecker::report_undefined(std::string_view name, const Place& place, Severity severity) {
  findings_.add_once({"undefined ", function_, " ", name}, severity, place,
                     {quoted_name(name), " is undefined: no input, initializer or node gives it"});
}

/// Nodes that are out of order get one finding for each cycle, or else one in all.
ONNXWIRE_NEVER_INLINE void GraphChecker::check_order(const GraphScope& scope, const Place& place) {
  const std::vector<Dependency> dependencies = std::move(states_[scope].dependencies);
  const std::optional<CheckedScope::EarlyUse>& early = states_[scope].first_early_use;
  if (!early) return;
  const std::vector<std::size_t> cycles = find_cycles(scope.nodes.size(), dependencies);
  for (const std::size_t position : cycles) {
    findings_.add(refused_, place.in("node", position),
                  {"the node depends on its own output: the graph has a cycle"});
  }
  if (!cycles.empty()) return;
  const Place node = place.in("node", early->node);
  findings_.add(refused_below_top(scope), early->input ? node.in("input", early->input) : node,
                {quoted_name(early->value->name), " is used before node ",
                 states_[*early->value].node.value_or(0),
                 " defines it: the nodes are out of topological order"});
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_graph_outputs(const GraphScope& scope,
                                                             const Place& place) {
  for_each_in(place, "output", scope.outputs, [&](const GraphValue* value, const Place& here) {
    if (value == nullptr) return findings_.add(refused_, here, {"the output has no name"});
    if (!states_[*value].is_defined) return report_undefined(value->name, here, refused_);
    states_[*value].is_used = true;
    if (value->scope == &scope || !is_subgraph(scope)) return;
    findings_.add(refused_, here,
                  {"the output ", quoted_name(value->name),
                   " is a value of an enclosing graph; pass it through an Identity node"});
  });
}

/// ONNX Runtime looks at the outputs of every function, whether or not it is called.
void GraphChecker::check_function_outputs(const GraphScope& scope, const Place& place) {
  std::set<const GraphValue*> seen;
  for_each_in(place, "output", scope.outputs, [&](const GraphValue* value, const Place& here) {
    if (value == nullptr) {
      findings_.error(here, {"the output has no name"});
    } else if (!seen.insert(value).second) {
      findings_.error(here, {"duplicate output: ", quoted_name(value->name), " is listed twice"});
    } else if (!states_[*value].is_defined) {
      report_undefined(value->name, here, Severity::error);
    } else if (!states_[*value].node) {
      findings_.warning(here, {"the output ", quoted_name(value->name),
                               " is an input, which ONNX Runtime refuses; pass it through an "
                               "Identity node"});
    }
  });
}

ONNXWIRE_NEVER_INLINE void GraphChecker::check_initializers_are_inputs(const GraphScope& scope,
                                                                       const Place& place) {
  if (model_.ir_version >= first_version_with_constants) return;
  const GraphValues dense = scope.initializers.first(scope.graph->initializer().size());
  for_each_in(place, "initializer", dense, [&](const GraphValue* value, const Place& here) {
    if (value == nullptr || value->is_input) return;
    findings_.add_once({"not an input"},
                       refused_if(!is_top_graph(scope) || !states_[*value].is_used), here,
                       {"the initializer ", quoted_name(value->name),
                        " is not an input, as it must be in IR version ", model_.ir_version});
  });
}

}  // namespace onnxwire::detail
