// Carrying the plan out: narrow weights, Casts between the two types, and the declarations.
#include <algorithm>
#include <cmath>
#include <set>

#include "onnxwire/compute_tensors.hpp"
#include "onnxwire/edit/deploy.hpp"
#include "onnxwire/edit/fields.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "pass/precision/plan.hpp"

namespace onnxwire {
namespace precision {
namespace {

bool is_same_ignoring_case(std::string_view a, std::string_view b) {
  const auto lowered = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](char x, char y) { return lowered(x) == lowered(y); });
}

/// Marks the nodes with these names, all that is inside them, and the functions that they call.
Result<void> mark_kept_nodes(ModelProto& model, const std::vector<std::string>& names) {
  if (names.empty()) return {};
  const GraphIndex graph(model, {.finds_uses = false});
  std::multimap<std::string_view, const GraphNode*> by_name, by_operator;
  std::vector<std::string_view> known;
  for (const GraphNode& node : graph.nodes()) {
    by_operator.emplace(known.emplace_back(node.proto->op_type()), &node);
    by_name.emplace(known.emplace_back(node.proto->name()), &node);
    for (const std::string_view output : node.proto->output())
      by_name.emplace(known.emplace_back(output), &node);
  }
  std::vector<const GraphNode*> pending;
  for (const std::string& name : names) {
    const std::size_t before = pending.size();
    const auto add = [&](const auto& nodes, std::string_view key) {
      for (auto [one, end] = nodes.equal_range(key); one != end; ++one)
        pending.push_back(one->second);
    };
    if (!name.empty()) add(by_name, name);
    for (auto op = by_operator.begin(); op != by_operator.end();
         op = by_operator.upper_bound(op->first)) {
      if (is_same_ignoring_case(op->first, name)) add(by_operator, op->first);
    }
    // One list of operators can then serve many models.
    if (pending.size() == before && !Operators().since_version("", name, INT64_MAX))
      return not_among(known, "node, output or operator to keep", name);
  }
  std::set<const NodeProto*> kept;
  std::set<const GraphScope*> entered;
  const auto enter = [&](const GraphScope* scope) {
    if (scope == nullptr || !entered.insert(scope).second) return;
    for (const GraphNode& inner : scope->nodes) pending.push_back(&inner);
  };
  while (!pending.empty()) {
    const GraphNode& node = *pending.back();
    pending.pop_back();
    kept.insert(node.proto);
    enter(node.callee);
    for (const GraphScope& subgraph : node.subgraphs) enter(&subgraph);
  }
  walk_mutable<NodeProto>(model, [&](NodeProto& node) {
    if (kept.contains(&node)) set_metadata(node, keep_mark, "");
  });
  return {};
}

/// It stays if it has to give an output its name.
Result<void> remove_cast(GraphEditor& graph, const GraphNode& cast, PassReport& report) {
  const GraphValue &from = *cast.inputs[0], &to = *cast.outputs[0];
  const bool can_take_name =
      from.producer_node != nullptr && from.scope == to.scope && !from.is_output;
  if (to.is_output && !can_take_name) return {};
  report.note_changed("Casts that were removed, as they did nothing", to.name);
  graph.erase(cast);
  return graph.replace_uses(to, from);
}

/// Exporters leave many Casts to the type that a value has already.
Result<void> remove_idle_casts(GraphEditor& graph, PassReport& report) {
  ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
  for (const GraphNode& node : graph.nodes()) {
    if (!node.is_any("Cast CastLike") || !facts.is_understood(node)) continue;
    const std::int32_t type = facts.of(node.inputs[0]).element_type;
    if (element_bits(type) > 8 && type == facts.of(node.outputs[0]).element_type)
      ONNXWIRE_TRY(remove_cast(graph, node, report));
  }
  graph.sort();
  return {};
}

class Narrower {
 public:
  Narrower(Plan& plan, PassReport& report)
      : plan_(plan), graph_(plan.graph), report_(report), is_narrow_(graph_.value_count()) {}

  Result<void> run(const ConversionOptions& options) {
    ONNXWIRE_TRY(clip_masks(options));
    const GraphIndex::Range<GraphNode> old_nodes = graph_.nodes();
    for (const GraphValue& value : graph_.values()) {
      if (!plan_.of(value).is_float || !value.is_defined()) continue;
      ONNXWIRE_TRY(plan_.of(value).is_weight ? narrow_weight(value) : narrow_result(value));
    }
    const std::string narrow_words = concat({"nodes that compute in ", data_type_name(plan_.type)});
    for (const GraphNode& node : old_nodes) {
      const NodePlan& own = plan_.of(node);
      if (own.is_narrow()) report_.note_changed(narrow_words, label_of(node));
      if (own.has_floats && !own.is_narrow()) report_.note_left(own.why_wide, label_of(node));
      ONNXWIRE_TRY(retype(node));
    }
    return {};
  }

  /// Call it after the commit.
  void declare_types(ModelProto& model) const {
    walk_mutable<GraphProto>(model, [&](GraphProto& graph) {
      for (auto* list :
           {graph.mutable_input(), graph.mutable_output(), graph.mutable_value_info()}) {
        for (ValueInfoProto& declaration : *list) {
          const GraphValue* value = graph_.find(declaration.name(), graph);
          if (value != nullptr && is_narrow(*value) && declaration.type().has_tensor_type())
            declaration.mutable_type()->mutable_tensor_type()->set_elem_type(plan_.type);
        }
      }
    });
  }

 private:
  bool is_narrow(const GraphValue& value) const {
    return value.id < is_narrow_.size() && is_narrow_[value.id];
  }

  void note_type(const GraphValue& value, bool narrow) {
    is_narrow_.resize(graph_.value_count());
    is_narrow_[value.id] = narrow;
  }

  double clipped(double number) const {
    return std::isinf(number) ? number
                              : std::clamp(number, -plan_.mask_limit(), plan_.mask_limit());
  }

  Result<void> clip_masks(const ConversionOptions& options) {
    std::vector<TensorRecipe> recipes;
    std::vector<ConvertedTensor*> masks;
    const auto clip = [&](std::span<const Column> given, Column& result) {
      std::transform(given[0].reals.begin(), given[0].reals.end(), result.reals.begin(),
                     [&](double number) { return clipped(number); });
      return true;
    };
    for (auto& [id, converted] : plan_.converted) {
      const GraphValue& weight = graph_.value(id);
      if (converted.overflows == 0 || !plan_.of(weight).is_only_scores) continue;
      ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*weight.constant));
      const std::vector<std::int64_t> count = {static_cast<std::int64_t>(view.element_count())};
      recipes.push_back({plan_.type, count, {{count, {{view, {0, {1}}}}, {0, {1}}}}, clip});
      masks.push_back(&converted);
    }
    ONNXWIRE_TRY_VALUE(const auto& results, compute_tensors(recipes, options));
    for (std::size_t i = 0; i < masks.size(); ++i) masks[i]->bytes = results[i].value_or(Bytes());
    return {};
  }

  /// Whether a use, or the value as an output, takes it in that type.
  bool is_wanted(const GraphValue& value, bool narrow) {
    const auto wants = [&](const GraphUse& use) { return wants_type(use, narrow); };
    return std::any_of(value.uses.begin(), value.uses.end(), wants) ||
           (value.is_output && plan_.is_wanted_narrow_as_output(value) == narrow);
  }

  bool wants_type(const GraphUse& use, bool narrow) {
    return plan_.port_of(use) != Port::any && plan_.wants_narrow(use) == narrow;
  }

  Result<void> narrow_weight(const GraphValue& weight) {
    constexpr std::uint64_t most_doubled = 1024;
    const auto converted = plan_.converted.find(weight.id);
    if (!is_wanted(weight, true) || converted == plan_.converted.end()) return {};
    const bool is_shared = is_wanted(weight, false);
    if (is_shared && (weight.is_output || converted->second.bytes.size() > most_doubled)) {
      report_.note_left("FLOAT weights, as a FLOAT node reads them too", weight.name);
      return add_cast(weight, true);
    }
    Document<TensorProto> tensor = weight.constant->clone();
    tensor->set_data_type(plan_.type);
    ONNXWIRE_TRY(set_tensor_bytes(tensor, converted->second.bytes));
    report_.note_changed("weights that were narrowed", weight.name);
    if (is_shared)
      return hand_over(weight, graph_.add_constant(*weight.scope, name_for(weight, true), tensor),
                       true);
    graph_.set_constant(weight, tensor);
    note_type(weight, true);
    return {};
  }

  Result<void> narrow_result(const GraphValue& value) {
    const bool narrow = plan_.is_made_narrow(value);
    note_type(value, narrow);
    if (value.is_input && value.has_initializer && is_wanted(value, true))
      report_.note_left("FLOAT weights, as they are inputs too, until they are frozen", value.name);
    return is_wanted(value, !narrow) ? add_cast(value, !narrow) : Result<void>();
  }

  std::string name_for(const GraphValue& value, bool narrow) const {
    const bool is_half = plan_.type == TensorProto::FLOAT16;
    return concat({value.name, !narrow ? "_float" : is_half ? "_float16" : "_bfloat16"});
  }

  /// At the end of the value's graph. The commit moves it up to its first reader.
  Result<const GraphValue*> add_after(const GraphValue& value, std::string_view name,
                                      std::string_view op_type, const NodeRewriter::Values& inputs,
                                      const ListOf<AttributeProto>& attributes) {
    const std::vector<std::string_view> blanks(inputs.size());
    ONNXWIRE_TRY_VALUE(
        const GraphNode* node,
        graph_.add_node(*value.scope,
                        make_node(op_type, blanks, {graph_.fresh_name(name)}, attributes)));
    for (std::size_t i = 0; i < inputs.size(); ++i)
      ONNXWIRE_TRY(graph_.set_input(*node, i, inputs[i]));
    return node->outputs[0];
  }

  /// A mask of the lowest FLOAT would become infinite, and a row of nothing else NaN.
  Result<const GraphValue*> clip_scores(const GraphValue& value) {
    const std::string name = concat({value.name, "_clipped"});
    const auto limit = static_cast<float>(plan_.mask_limit());
    if (graph_.default_opset(*value.scope) < 11)
      return add_after(value, name, "Clip", {&value}, {{"min", -limit}});
    ONNXWIRE_TRY_VALUE(const auto& lowest, make_tensor("", TensorProto::FLOAT, {}, {-limit}));
    return add_after(value, name, "Clip",
                     {&value, &graph_.add_constant(*value.scope, "lowest_mask", lowest)}, {});
  }

  Result<void> add_cast(const GraphValue& value, bool narrow) {
    const GraphValue* source = &value;
    const auto is_softmax = [](const GraphUse& use) { return use.user->is("Softmax"); };
    const bool is_plain_input =
        value.is_input && std::all_of(value.uses.begin(), value.uses.end(), is_softmax);
    if (narrow && plan_.of(value).is_only_scores && !is_plain_input) {
      ONNXWIRE_TRY_VALUE(source, clip_scores(value));
    }
    ONNXWIRE_TRY_VALUE(const GraphValue* cast,
                       add_after(value, name_for(value, narrow), "Cast", {source},
                                 {{"to", narrow ? plan_.type : std::int32_t{TensorProto::FLOAT}}}));
    report_.note_changed("values that got a Cast", value.name);
    return hand_over(value, *cast, narrow);
  }

  /// Makes all that wants the value in this type read `twin`, which has it.
  Result<void> hand_over(const GraphValue& value, const GraphValue& twin, bool narrow) {
    note_type(twin, narrow);
    const auto stays = [&](const GraphUse& use) { return !wants_type(use, narrow); };
    if (!value.is_output || plan_.is_wanted_narrow_as_output(value) == narrow)
      return graph_.replace_uses(value, twin, stays);
    // The output has to stay with the value, which `replace_uses` would not let it.
    for (const GraphUse& use : std::vector(value.uses.begin(), value.uses.end())) {
      if (stays(use)) continue;
      if (use.input == GraphUse::subgraph_output) {
        return failure(ErrorCode::invalid_model,
                       {"the output ", quoted_name(value.name), " is that of a subgraph too"});
      }
      ONNXWIRE_TRY(graph_.set_input(*use.user, use.input, &twin));
    }
    return {};
  }

  /// For the nodes whose result has the type that an attribute, or another input, gives.
  Result<void> retype(const GraphNode& node) {
    if (!node.is_any("Cast CastLike ConstantOfShape") || !plan_.facts.is_understood(node))
      return {};
    const bool narrow = plan_.of(node).is_narrow();
    const GraphValue* data = node.inputs[0];
    NodeRewriter out(graph_, node);
    if (node.is("ConstantOfShape")) {
      if (!narrow) return {};
      const double fill = scalar_of(fill_of(node));
      ONNXWIRE_TRY_VALUE(
          const auto& tensor,
          make_tensor("", plan_.type, {1},
                      {std::abs(fill) > largest_float(plan_.type) ? clipped(fill) : fill}));
      ONNXWIRE_TRY(out.replace("ConstantOfShape", {data}, {{"value", tensor}}));
      return {};
    }
    const std::int32_t to = narrow ? plan_.type : plan_.facts.of(node.outputs[0]).element_type;
    const std::int32_t from = is_narrow(*data) ? plan_.type : plan_.facts.of(data).element_type;
    if (from == plan_.type && to == from && !node.outputs[0]->is_output) {
      ONNXWIRE_TRY(remove_cast(graph_, node, report_));
    } else if (narrow || (node.is("CastLike") && is_narrow(*node.inputs[1]))) {
      ONNXWIRE_TRY(out.replace("Cast", {data}, {{"to", to}}));
    }
    return {};
  }

  Plan& plan_;
  GraphEditor& graph_;
  PassReport& report_;
  std::vector<bool> is_narrow_;
};

Result<void> require_narrowable(const ModelProto& model, std::int32_t data_type) {
  if (data_type != TensorProto::FLOAT16 && data_type != TensorProto::BFLOAT16) {
    return failure(
        ErrorCode::invalid_argument,
        {"a model can compute in FLOAT16 or BFLOAT16, not in ", data_type_name(data_type)});
  }
  if (!model.training_info().empty())
    return failure(ErrorCode::invalid_argument, {"a model with training info cannot narrow"});
  const std::int64_t needed = data_type == TensorProto::FLOAT16 ? 7 : 13;
  const std::int64_t opset = opset_versions(model).try_emplace("", needed).first->second;
  if (opset >= needed) return {};
  return failure(ErrorCode::invalid_argument,
                 {data_type_name(data_type), " needs opset ", needed,
                  ", and the model imports opset ", opset, Advice::set_opset});
}

Result<void> narrow_model(ModelProto& model, std::int32_t data_type,
                          const PrecisionOptions& options, PassReport& report) {
  ONNXWIRE_TRY(require_narrowable(model, data_type));
  ONNXWIRE_TRY(mark_kept_nodes(model, options.keep));
  ONNXWIRE_TRY(pass::inline_and_report(model, report));
  if (data_type == TensorProto::BFLOAT16) pass::raise_ir_version(model, 4, report);
  ONNXWIRE_TRY(
      edit_graph(model, [&](GraphEditor& graph) { return remove_idle_casts(graph, report); }));

  GraphEditor graph(model);
  ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
  Plan plan(graph, facts, data_type);
  ONNXWIRE_TRY(keep_what_needs_float(plan, options.convert_io, options.conversion));
  save_casts(plan);
  for (const GraphValue& value :
       options.convert_io ? graph.main_scope().values : std::span<const GraphValue>()) {
    const ValuePlan& own = plan.of(value);
    if (own.is_float && ((value.is_input && !value.has_initializer && !own.is_narrow_input) ||
                         (value.is_output && !own.is_narrow_output)))
      report.note_left("inputs and outputs that need FLOAT", value.name);
  }
  Narrower narrower(plan, report);
  ONNXWIRE_TRY(narrower.run(options.conversion));
  ONNXWIRE_TRY(graph.commit());
  narrower.declare_types(model);
  walk_mutable<NodeProto>(model, [&](NodeProto& node) {
    if (!options.keep.empty() && !node.metadata_props().empty())
      node.mutable_metadata_props()->erase_if(
          [](const auto& one) { return one.key() == keep_mark; });
  });
  return {};
}

}  // namespace
}  // namespace precision

Result<PassReport> compute_in(ModelProto& model, std::int32_t data_type,
                              const PrecisionOptions& options) {
  return run_or_undo(model, [&](PassReport& report) {
    return precision::narrow_model(model, data_type, options, report);
  });
}

}  // namespace onnxwire
