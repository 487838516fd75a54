// Whether nodes can move to other opsets as they are.
#include <set>
#include <tuple>

#include "onnxwire/error_text.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/passes.hpp"

namespace onnxwire {

Result<void> pass::require_same_operators(
    const GraphIndex& graph, const std::function<const OpsetVersions*(const GraphNode&)>& from,
    const OpsetVersions& to) {
  std::set<std::tuple<std::string_view, std::string_view, std::int64_t>> compared;
  for (const GraphNode& node : graph.nodes()) {
    const OpsetVersions* own = node.callee == nullptr ? from(node) : nullptr;
    if (own == nullptr) continue;
    const std::string_view domain = canonical_domain(node.proto->domain()),
                           name = node.proto->op_type();
    const auto was = own->find(domain), is = to.find(domain);
    if (was == own->end() || is == to.end() || was->second == is->second) continue;
    if (!compared.emplace(domain, name, was->second).second ||
        keeps_its_meaning(domain, name, was->second, is->second))
      continue;
    const FunctionProto* function = node.scope->function;
    return failure(
        ErrorCode::invalid_argument,
        {quoted_name(name),
         function != nullptr ? " in the function " + quoted_name(function->name()) : "",
         " is written for opset ", was->second, domain.empty() ? "" : " of " + quoted_name(domain),
         " and may mean something else in opset ", is->second,
         ", but a model imports only one; convert first, as onnx.version_converter does"});
  }
  return {};
}

}  // namespace onnxwire
