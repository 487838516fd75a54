// Putting every node to the rules, in rounds, until none applies.
#include <algorithm>

#include "onnxwire/edit/deploy.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "pass/simplify/repeats.hpp"

namespace onnxwire {
namespace simplification {
namespace {

/// A round takes linear time. Each level of nested Ifs needs one, and so does each step in a chain
/// of nodes on a large weight.
constexpr int most_rounds = 40;

/// Before this, broadcasting followed other rules, and many arguments had other forms.
constexpr std::int64_t oldest_rewritten_opset = 7;

class Sweep {
 public:
  explicit Sweep(Round& round) : round_(round), repeats_(round) {}

  /// In the order in which the nodes run.
  Result<void> visit(const GraphScope& scope) {
    for (const GraphValue* weight : scope.initializers) {
      if (weight != nullptr && round_.graph.fixed_constant(*weight) != nullptr)
        ONNXWIRE_TRY(share_constant(*weight));
    }
    for (const GraphNode& node : scope.nodes) {
      for (const GraphScope& subgraph : node.subgraphs) ONNXWIRE_TRY(visit(subgraph));
      if (round_.is_free(node) && node.subgraphs.empty()) ONNXWIRE_TRY(visit(node));
    }
    return {};
  }

 private:
  Result<void> share_constant(const GraphValue& value) {
    const GraphValue& first = repeats_.first_with_elements_of(value);
    if (&first == &value || value.is_output || first.constant == nullptr) return {};
    round_.report.note_changed("constants that were equal to others", value.name);
    return round_.graph.replace_uses(value, first);
  }

  Result<void> visit(const GraphNode& node) {
    const GraphValue& output = *node.outputs[0];
    if (node.is("Constant")) return share_constant(output);
    ONNXWIRE_TRY_VALUE(bool is_done, node.outputs.size() == 1 ? fold_sizes(node) : false);
    if (!is_done) {
      ONNXWIRE_TRY_VALUE(is_done, remove_if_idle(round_, node));
    }
    if (!is_done) {
      ONNXWIRE_TRY_VALUE(is_done, repeats_.remove_if_repeated(node));
    }
    if (is_done || opset_of(node) < oldest_rewritten_opset) return {};
    ONNXWIRE_TRY_VALUE(is_done, fold_constants(round_, node, parted_));
    if (is_done) return output.constant != nullptr ? share_constant(output) : Result<void>();
    for (const auto rule : {join_chain, join_reshapes, make_shape_constant}) {
      ONNXWIRE_TRY_VALUE(is_done, rule(round_, node));
      if (is_done) break;
    }
    return {};
  }

  /// For a node whose few elements inference has worked out, as numbers or as expressions.
  Result<bool> fold_sizes(const GraphNode& node) {
    const GraphValue& output = *node.outputs[0];
    const ValueFacts facts = round_.facts.of(&output);
    if (facts.elements.empty()) return false;
    const std::optional<Integers> numbers = numbers_of(facts.elements);
    if (numbers && !round_.can_be_constant(output)) return false;
    const GraphValue& first = repeats_.first_with_elements_of(output);
    if (&first != &output && !(numbers && output.is_output))
      return round_.bypass(node, first, numbers ? "folded into constants" : "removed as repeats");
    const std::optional<Integers> dims = round_.facts.dims_of(&output);
    if (!numbers || !dims) return false;
    const auto tensor = make_raw_tensor(facts.element_type, *dims,
                                        {TensorProto::INT64, numbers->data(), numbers->size()});
    if (!tensor || !round_.may_grow_by(numbers->size() > 8 ? (*tensor)->raw_data().size() : 0))
      return false;
    round_.graph.set_constant(output, *tensor);
    return round_.changed(node, "folded into constants");
  }

  Round& round_;
  Repeats repeats_;
  std::vector<signed char> parted_;
};

Result<void> apply_rules(Round& round) {
  // Nothing is known yet of the nodes that have moved out of a branch.
  ONNXWIRE_TRY_VALUE(const bool has_taken,
                     pass::take_only_branches(round.graph, round.facts, round.report));
  round.change_count += has_taken ? 1 : 0;
  if (has_taken) return {};
  Sweep sweep(round);
  for (const GraphScope& scope : round.graph.scopes()) {
    if (scope.kind == GraphScope::Kind::main || scope.kind == GraphScope::Kind::function)
      ONNXWIRE_TRY(sweep.visit(scope));
  }
  for (const GraphNode& node : round.graph.nodes()) {
    if (node.is_any("Conv ConvTranspose") && round.is_free(node) &&
        opset_of(node) >= oldest_rewritten_opset)
      ONNXWIRE_TRY(fold_into_convolution(round, node));
  }
  return round.finish();
}

void note_what_is_left(const Round& round) {
  for (const GraphValue& value : round.graph.values()) {
    if (value.has_initializer && value.is_input && round.graph.fixed_constant(value) == nullptr)
      round.report.note_left("weights that are inputs too, until they are frozen", value.name);
  }
  for (const GraphNode& node : round.graph.nodes()) {
    if (node.callee == nullptr && !round.facts.is_understood(node)) {
      round.report.note_left("nodes that are not standard, or that depend on a call's attributes",
                             label_of(node));
    } else if (node.is("Reshape") && node.inputs.size() == 2 && node.inputs[1] != nullptr &&
               node.inputs[1]->constant == nullptr) {
      round.report.note_left("Reshapes whose shape must be computed", label_of(node));
    }
  }
}

void prune_and_report(GraphEditor& graph, PassReport& report) {
  std::vector<const GraphValue*> defined;
  for (std::size_t id = 0; id < graph.value_count(); ++id) {
    if (graph.value(id).is_defined() && !graph.value(id).scope->is_erased)
      defined.push_back(&graph.value(id));
  }
  pass::prune(graph, {.keep_defaults = true});
  for (const GraphValue* value : defined) {
    if (!value->is_defined()) report.note_changed("removed as no output needs them", value->name);
  }
}

void lift_and_report(GraphEditor& graph, PassReport& report) {
  std::vector<const GraphNode*> constants;
  for (const GraphNode& node : graph.nodes()) {
    if (node.is("Constant")) constants.push_back(&node);
  }
  pass::lift_constants(graph);
  for (const GraphNode* node : constants) {
    if (node->is_erased) report.note_changed("Constants that became initializers", label_of(*node));
  }
}

/// A hundredth of the model, and enough for a small one's lists of sizes.
std::uint64_t growth_allowed_in(const ModelProto& model) {
  std::uint64_t bytes = 0;
  walk<TensorProto>(model, [&](const TensorProto& one) { bytes += byte_size(one).value_or(0); });
  return 4096 + bytes / 100;
}

Result<void> simplify_in_rounds(ModelProto& model, const ConversionOptions& options,
                                PassReport& report) {
  // Inference needs the nodes in order, and must learn nothing from one that need not run.
  ONNXWIRE_TRY(edit_graph(model, [&](GraphEditor& graph) {
    graph.sort();
    prune_and_report(graph, report);
    return Result<void>();
  }));
  Allowances allowances = {growth_allowed_in(model)};
  bool is_settled = false;
  for (int count = 1; !is_settled; ++count) {
    ONNXWIRE_TRY(edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
      ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
      report.left.clear();
      Round round(graph, facts, report, allowances, options);
      ONNXWIRE_TRY(apply_rules(round));
      prune_and_report(graph, report);
      lift_and_report(graph, report);
      is_settled = round.change_count == 0 || count == most_rounds;
      if (is_settled) note_what_is_left(round);
      return {};
    }));
  }
  return {};
}

}  // namespace
}  // namespace simplification

Result<PassReport> simplify(ModelProto& model, const ConversionOptions& options) {
  return run_or_undo(model, [&](PassReport& report) {
    return simplification::simplify_in_rounds(model, options, report);
  });
}

}  // namespace onnxwire
