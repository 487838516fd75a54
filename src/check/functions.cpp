#include "check/functions.hpp"

#include "operator/domains.hpp"

namespace onnxwire::detail {

Functions::Functions(const ModelProto& model, Findings& findings)
    : functions_(model.functions()), findings_(findings), table_(model) {
  if (functions_.empty()) return;
  read_identities();
  follow_calls(model.graph());
}

void Functions::read_identities() {
  const Place root;
  std::vector<bool> seen(functions_.size());
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    const FunctionProto& function = functions_[i];
    const std::size_t last = *table_.namesake_of(function);
    by_name_.emplace(function.name(), i);
    domains_.emplace(canonical_domain(function.domain()), true);
    if (function.name().empty()) {
      findings_.warning(root.in("functions", i), {"the function has no name"});
    } else if (seen[last]) {
      findings_.warning(root.in("functions", i),
                        {"duplicate function: ", quoted_name(function.name()),
                         " is defined twice; ONNX Runtime takes the last"});
    }
    seen[last] = true;
  }
}

void Functions::follow_calls(const GraphProto& graph) {
  const std::size_t main_graph = functions_.size();
  std::vector<Dependency> calls;
  for (std::size_t i = 0; i < functions_.size(); ++i) table_.add_calls(i, functions_[i], calls);
  table_.add_calls(main_graph, graph, calls);
  called_ = find_needed(main_graph + 1, calls, main_graph);

  const Place root;
  for (const std::size_t i : find_cycles(main_graph + 1, calls)) {
    findings_.add(error_if(called_[i]), root.in("functions", i),
                  {"the function ", quoted_name(functions_[i].name()),
                   " is recursive: it calls itself, directly or through others"});
  }
}

void Functions::check_call(const NodeProto& node, const Place& place, Severity refused) const {
  if (functions_.empty()) return;
  const std::optional<std::size_t> callee = table_.callee_of(node);
  if (!callee) return check_unresolved(node, place, refused);

  const FunctionProto& function = functions_[*callee];
  const auto report = [&](Severity severity, std::string_view what, int given, int declared) {
    findings_.add_once({"call ", *callee, what}, severity, place,
                       {"the number of ", what, " is ", given, ", but the function ",
                        quoted_name(function.name()), " has ", declared});
  };
  if (node.input_size() > function.input_size()) {
    report(refused, "inputs", node.input_size(), function.input_size());
  }
  if (node.output_size() != function.output_size()) {
    report(refused, "outputs", node.output_size(), function.output_size());
  }
}

/// The node may well be a custom operator, unless it looks like a call that misses.
void Functions::check_unresolved(const NodeProto& node, const Place& place,
                                 Severity refused) const {
  if (is_built_in_domain(node.domain())) return;
  const auto namesake = by_name_.find(node.op_type());
  if (namesake == by_name_.end() && !domains_.contains(node.domain())) return;
  // Without a name or a domain, the function that was meant is one that both references refuse.
  const bool is_broken = namesake == by_name_.end() ? by_name_.contains("")
                                                    : !functions_[namesake->second].has_domain();
  const std::string overload =
      node.overload().empty() ? "" : " with the overload " + quoted_name(node.overload());
  findings_.add_once(
      {"function ", node.domain(), ":", node.op_type(), ":", node.overload()},
      is_broken ? refused : Severity::warning, place,
      {"the model has no function ", quoted_name(node.op_type()), overload, " in the domain ",
       quoted_name(node.domain()),
       is_broken ? ", but one that lacks its name or domain" : ", so the runtime must have it"});
}

}  // namespace onnxwire::detail
