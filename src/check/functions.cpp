#include "check/functions.hpp"

#include "graph/function_table.hpp"
#include "onnxwire/dependencies.hpp"
#include "operator/domains.hpp"

namespace onnxwire::detail {

Functions::Functions(const ModelProto& model, const GraphIndex& index, Findings& findings)
    : functions_(model.functions()), findings_(findings) {
  if (functions_.empty()) return;
  check_names(model);
  follow_calls(index);
}

void Functions::check_names(const ModelProto& model) {
  const Place root;
  const FunctionTable table(model);
  std::vector<bool> seen(functions_.size());
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    const FunctionProto& function = functions_[i];
    const std::size_t last = *table.find_same_name(function);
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

void Functions::follow_calls(const GraphIndex& index) {
  // For each scope, the top graph or function that it lies in. Function `i` is scope `i + 1`.
  std::vector<std::size_t> outermost(index.scope_count());
  std::vector<Dependency> calls;
  for (const GraphScope& scope : index.scopes()) {
    const bool is_inner = scope.kind == GraphScope::Kind::subgraph;
    outermost[scope.id] = is_inner ? outermost[scope.parent->id] : scope.id;
    for (const GraphNode& node : scope.nodes) {
      if (node.callee != nullptr) calls.push_back({outermost[scope.id], node.callee->id});
    }
  }
  called_ = find_needed(index.scope_count(), calls, index.main_scope().id);

  const Place root;
  for (const std::size_t id : find_cycles(index.scope_count(), calls)) {
    findings_.add(error_if(called_[id]), root.in("functions", id - 1),
                  {"the function ", quoted_name(index.scope(id).function->name()),
                   " is recursive: it calls itself, directly or through others"});
  }
}

void Functions::check_call(const GraphNode& call, const Place& place, Severity refused) const {
  if (functions_.empty()) return;
  const NodeProto& node = *call.proto;
  if (call.callee == nullptr) return check_unresolved(node, place, refused);

  const FunctionProto& function = *call.callee->function;
  const auto report = [&](Severity severity, std::string_view what, int given, int declared) {
    findings_.add_once({"call ", call.callee->id, what}, severity, place,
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

/// The node is taken for a custom operator, unless a function has its name or its domain.
void Functions::check_unresolved(const NodeProto& node, const Place& place,
                                 Severity refused) const {
  if (is_built_in_domain(node.domain())) return;
  const auto same_name = by_name_.find(node.op_type());
  if (same_name == by_name_.end() && !domains_.contains(node.domain())) return;
  // Without a name or a domain, the function that was meant is one that onnx and ONNX Runtime
  // refuse.
  const bool is_broken = same_name == by_name_.end() ? by_name_.contains("")
                                                     : !functions_[same_name->second].has_domain();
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
