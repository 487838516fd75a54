#include "edit/exact_values.hpp"

#include <algorithm>

#include "edit/needs.hpp"
#include "graph/dependencies.hpp"
#include "graph/function_table.hpp"

namespace onnxwire::detail {
namespace {

bool must_stay_exact(std::string_view op, std::size_t input) {
  if (op == "Range" || op == "ConstantOfShape") return true;
  if (input == 0) return false;
  const auto has = [&](std::string_view part) { return op.find(part) != std::string_view::npos; };
  const bool is_quantized = has("uantize") || has("Integer") || has("NBits") ||
                            (op.size() > 1 && op[0] == 'Q' && op[1] >= 'A' && op[1] <= 'Z');
  return is_quantized || op == "Resize" || op == "Upsample" || op == "Reshape" || op == "Expand" ||
         op == "Slice" || op == "Tile";
}

/// The operators with which sizes and scales are put together. Others stop the search, or it would
/// reach every weight before a scale that is computed from activations.
bool passes_exactness_on(std::string_view op) {
  constexpr std::string_view operators[] = {
      "Add",     "Cast",       "CastLike",  "Ceil",      "Concat", "Div",   "Expand",
      "Flatten", "Floor",      "Gather",    "Identity",  "Max",    "Min",   "Mul",
      "Neg",     "Reciprocal", "Reshape",   "Round",     "Slice",  "Split", "Squeeze",
      "Sub",     "Tile",       "Transpose", "Unsqueeze", "Where"};
  return std::find(std::begin(operators), std::end(operators), op) != std::end(operators);
}

/// Values and nodes are numbered as one, and after them comes the root.
class ExactnessLinks {
 public:
  using Id = Wiring::Id;

  ExactnessLinks(const ModelProto& model, const Wiring& wiring)
      : wiring_(wiring), functions_(model) {}

  std::vector<bool> follow() {
    const std::size_t root = std::size_t{wiring_.value_count()} + wiring_.node_count();
    for (const auto& [tensor, parameter] : quantization_parameters(wiring_)) link(root, parameter);
    for (Id node = 0; node < wiring_.node_count(); ++node) {
      const NodeProto& proto = *wiring_.node(node).proto;
      const std::span<const Id> inputs = wiring_.inputs_of(node);
      if (const auto callee = functions_.callee_of(proto)) {
        link_call(node, Wiring::function_scope(*callee));
        continue;
      }
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (must_stay_exact(proto.op_type(), i)) link(root, inputs[i]);
      }
      link_through(node, passes_exactness_on(proto.op_type()));
    }
    return find_needed(root + 1, links_, root);
  }

 private:
  void link(std::size_t exact, Id source) {
    if (exact != Wiring::none && source != Wiring::none) links_.push_back({exact, source});
  }

  void link_call(Id node, Id body) {
    const std::span<const Id> inputs = wiring_.inputs_of(node), outputs = wiring_.outputs_of(node);
    const Repeated<std::string_view> formals = wiring_.scope(body).function->input();
    for (std::size_t i = 0; i < inputs.size() && i < formals.size(); ++i) {
      link(wiring_.find(body, formals[i]), inputs[i]);
    }
    const std::span<const Id> results = wiring_.results_of(body);
    for (std::size_t i = 0; i < outputs.size() && i < results.size(); ++i)
      link(outputs[i], results[i]);
  }

  /// Which of a subgraph's inputs and outputs belongs to which of its node's depends on the
  /// operator, so all count.
  void link_through(Id node, bool passes_on) {
    const Id middle = wiring_.value_count() + node;
    wiring_.for_each_subgraph(node, [&](Id subgraph) {
      passes_on = true;
      for (const Id result : wiring_.results_of(subgraph)) link(middle, result);
      const Wiring::Scope& scope = wiring_.scope(subgraph);
      for (Id id = scope.first_value; id < scope.end_value && wiring_.value(id).is_input; ++id)
        link(id, middle);
    });
    if (!passes_on) return;
    for (const Id output : wiring_.outputs_of(node)) link(output, middle);
    for (const Id input : wiring_.inputs_of(node)) link(middle, input);
  }

  const Wiring& wiring_;
  const FunctionTable functions_;
  std::vector<Dependency> links_;
};

}  // namespace

std::vector<bool> find_exact_values(const ModelProto& model, const Wiring& wiring) {
  return ExactnessLinks(model, wiring).follow();
}

}  // namespace onnxwire::detail
