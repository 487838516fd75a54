// What needs FLOAT: its digits, back to the sources, or its range, on until the numbers are tamed.
#include <algorithm>
#include <cmath>

#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/value_roles.hpp"
#include "pass/precision/plan.hpp"

namespace onnxwire::precision {
namespace {

/// Why a value's numbers may not fit the narrow type, from the mildest to the worst.
enum class Range : std::uint8_t {
  ordinary,
  root,       ///< That of a statistic, which a product can take but a divisor cannot.
  statistic,  ///< A sum, a square or the like, or what is as small as an epsilon.
  size,       ///< It was a whole number.
  huge,       ///< A constant beyond the narrow type is in it.
};

constexpr std::string_view statistic_words =
    "FLOAT, as they compute statistics, or very small numbers";

std::string_view words_for(Range range) {
  if (range == Range::huge) return "FLOAT, as their numbers would overflow";
  return range == Range::size ? "FLOAT, as they compute with sizes or indices" : statistic_words;
}

/// Their results are of an ordinary size, whatever they are given.
constexpr std::string_view taming_operators =
    "Cos Erf GroupNormalization HardSigmoid InstanceNormalization LayerNormalization Log "
    "LpNormalization RMSNormalization Sigmoid Sign Sin Softmax Softsign Tanh";

class Needs {
 public:
  explicit Needs(Plan& plan)
      : plan_(plan),
        roles_(find_value_roles(plan.graph)),
        ranges_(plan.graph.value_count()),
        follows_product_(ranges_.size()),
        is_kept_divisor_(ranges_.size()),
        is_kept_tested_(ranges_.size()) {}

  Result<void> find(bool convert_io, const ConversionOptions& options) {
    find_scores(plan_.graph.main_scope());
    find_what_follows_products(plan_.graph.main_scope());
    for (const auto& [tensor, parameter] : plan_.graph.quantization_links()) {
      if (plan_.of(*tensor).maker != nullptr) plan_.keep_wide(*plan_.of(*tensor).maker, quantised);
    }
    for (const GraphNode& node : plan_.graph.nodes()) {
      if (!plan_.of(node).has_floats) continue;
      keep_if_asked_or_exact(node);
      if (plan_.facts.is_understood(node)) keep_if_sensitive(node);
    }
    spread_ranges();
    ONNXWIRE_TRY(convert_weights(options));
    spread_ranges();
    if (convert_io) narrow_interface();
    return {};
  }

 private:
  static constexpr std::string_view quantised = "FLOAT, as they are quantised";

  bool is_float(const GraphValue* value) { return value != nullptr && plan_.of(*value).is_float; }

  /// From the last node to the first.
  void find_scores(const GraphScope& scope) {
    for (auto node = scope.nodes.rbegin(); node != scope.nodes.rend(); ++node) {
      for (const GraphValue* output : node->outputs) judge_as_scores(output);
      for (const GraphScope& subgraph : node->subgraphs) find_scores(subgraph);
    }
    for (const GraphValues values : {scope.inputs, scope.initializers}) {
      for (const GraphValue* value : values) judge_as_scores(value);
    }
  }

  void judge_as_scores(const GraphValue* value) {
    if (!is_float(value) || value->is_output) return;
    const auto leads_only_there = [&](const GraphUse& use) {
      const GraphNode& user = *use.user;
      if (use.input == GraphUse::subgraph_output) return false;
      const InputRole role = plan_.role_of(user, use.input);
      if (user.is("Softmax") || (user.is("Attention") && use.input == 3) ||
          role == InputRole::shape)
        return true;
      const auto is_scores = [&](const GraphValue* output) {
        return is_float(output) && plan_.of(*output).is_only_scores;
      };
      return (role == InputRole::copied || (user.is("Sub") && use.input == 0) ||
              user.is_any("Add Clip Max Min ScatterND Trilu Where")) &&
             std::all_of(user.outputs.begin(), user.outputs.end(), is_scores);
    };
    plan_.of(*value).is_only_scores =
        !value->uses.empty() &&
        std::all_of(value->uses.begin(), value->uses.end(), leads_only_there);
  }

  void find_what_follows_products(const GraphScope& scope) {
    for (const GraphValue* input : scope.id != 0 ? scope.inputs : GraphValues()) {
      if (input != nullptr) follows_product_[input->id] = true;
    }
    for (const GraphNode& node : scope.nodes) {
      for (const GraphScope& subgraph : node.subgraphs) find_what_follows_products(subgraph);
      bool follows = plan_.of(node).is_product || !node.subgraphs.empty();
      for (const GraphValue* input : node.inputs)
        follows = follows || (is_float(input) && follows_product_[input->id]);
      for (const GraphValue* output : node.outputs) {
        if (output != nullptr) follows_product_[output->id] = follows;
      }
    }
  }

  void keep_if_asked_or_exact(const GraphNode& node) {
    constexpr std::string_view angle = "FLOAT, as they compute an angle";
    constexpr std::string_view index = "FLOAT, as they compute an index or a size";
    for (const StringStringEntryProto& entry : node.proto->metadata_props()) {
      if (entry.key() == keep_mark) plan_.keep_wide(node, "FLOAT, as was asked");
    }
    for (const GraphValue* value : plan_.of(node).made) {
      if (roles_.leads_to_angle[value->id]) plan_.keep_wide(node, angle);
      if (roles_.leads_to_index[value->id]) plan_.keep_wide(node, index);
    }
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (!is_float(node.inputs[i]) || plan_.of(node).inputs[i] != Port::own) continue;
      const InputRole role = plan_.role_of(node, i);
      if (role == InputRole::angle) plan_.keep_wide(node, angle);
      if (role == InputRole::index) plan_.keep_wide(node, index);
      const GraphNode* source = node.inputs[i]->producer_node;
      if (source != nullptr && source->proto->op_type() == "DequantizeLinear")
        plan_.keep_wide(node, quantised);
    }
    if (has_word(quantizing_operators, node.proto->op_type())) plan_.keep_wide(node, quantised);
  }

  void keep_if_sensitive(const GraphNode& node) {
    const GraphValue* result = output_of(node, 0);
    if (result == nullptr) return;
    const auto is_subtraction = [](const GraphUse& use) { return use.user->is("Sub"); };
    if (node.is_any("CumSum Exp Pow ReduceL1 ReduceL2 ReduceProd ReduceSum ReduceSumSquare") ||
        (node.is_any("ScatterElements ScatterND") &&
         get_node_attr_value<std::string_view>(*node.proto, "reduction").value_or("none") !=
             "none") ||
        (node.is("Mul") && node.inputs[0] == node.inputs[1]) ||
        (node.is("ReduceMean") &&
         std::any_of(result->uses.begin(), result->uses.end(), is_subtraction)))
      widen(node, Range::statistic);
    // These keep their statistics in the type of their data.
    if (node.is_any("BatchNormalization InstanceNormalization LpNormalization LRN "
                    "MeanVarianceNormalization ReduceLogSum ReduceLogSumExp") ||
        (node.is("GroupNormalization") && opset_of(node) < 21))
      plan_.keep_wide(node, statistic_words);
    const std::int32_t from = plan_.facts.of(input_of(node, 0)).element_type;
    const bool was_whole = element_kind(from) != ElementKind::floating && element_bits(from) > 8;
    if (node.is("Range") || (node.is_any("Cast CastLike") && was_whole)) widen(node, Range::size);
    // Its fourth output has the masked scores.
    if (node.is("Attention") && output_of(node, 3) != nullptr) widen(node, Range::huge);
    if (node.is("ConstantOfShape")) {
      const double size = std::abs(scalar_of(fill_of(node)));
      if (size > largest_float(plan_.type) && std::isfinite(size) &&
          !plan_.of(*result).is_only_scores)
        widen(node, Range::huge);
      if (size > 0 && size < 0x1p-14 && plan_.type == TensorProto::FLOAT16)
        widen(node, Range::statistic);
    }
    if (node.is_any("Loop Scan")) keep_counters(node);
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (!is_float(node.inputs[i]) || plan_.of(*node.inputs[i]).is_weight) continue;
      const bool is_negative_power =
          node.is("Pow") && i == 0 && scalar_of(plan_.graph.fixed_constant(*node.inputs[1])) < 0;
      if (plan_.role_of(node, i) == InputRole::divisor || is_negative_power)
        keep_divisor(node, *node.inputs[i]);
      if (node.is_any("Equal IsInf")) keep_tested(node, *node.inputs[i]);
    }
  }

  /// A single number that a loop carries counts or sums, and would stop growing.
  void keep_counters(const GraphNode& loop) {
    for (const GraphValue* input :
         loop.subgraphs.empty() ? GraphValues() : loop.subgraphs[0].inputs) {
      const auto dims = is_float(input) ? plan_.facts.dims_of(input) : std::nullopt;
      if (dims && std::count(dims->begin(), dims->end(), 1) == std::ssize(*dims))
        widen(loop, Range::statistic);
    }
  }

  /// Keeps `user` wide, and the nodes before it for as far as `goes_on` says, up to a product.
  template <class GoesOn>
  void keep_with_sources(const GraphNode& user, const GraphValue& first, std::string_view why,
                         std::vector<bool>& is_seen, GoesOn goes_on) {
    plan_.keep_wide(user, why);
    for (std::vector<const GraphValue*> values = {&first}; !values.empty();) {
      const GraphValue* value = values.back();
      values.pop_back();
      const GraphNode* node =
          is_float(value) && !is_seen[value->id] ? value->producer_node : nullptr;
      if (node == nullptr || plan_.of(*node).is_product || !goes_on(*value)) continue;
      is_seen[value->id] = true;
      plan_.keep_wide(*node, why);
      values.insert(values.end(), node->inputs.begin(), node->inputs.end());
    }
  }

  /// What is near 0 must not be rounded to it before it is divided by.
  void keep_divisor(const GraphNode& user, const GraphValue& divisor) {
    keep_with_sources(user, divisor, "FLOAT, as they divide or take a logarithm, or lead to that",
                      is_kept_divisor_,
                      [&](const GraphValue& value) { return roles_.leads_to_divisor[value.id]; });
  }

  /// A number that stands for something, as -9999 may for no data, must arrive as it is.
  void keep_tested(const GraphNode& test, const GraphValue& tested) {
    keep_with_sources(test, tested, "FLOAT, as they test for an exact number", is_kept_tested_,
                      [&](const GraphValue& value) {
                        return plan_.role_of(*value.producer_node, 0) == InputRole::copied;
                      });
  }

  /// Keeps the node wide, and gives what it makes that range.
  void widen(const GraphNode& node, Range range) {
    plan_.keep_wide(node, words_for(range));
    for (const GraphValue* value : plan_.of(node).made) {
      if (ranges_[value->id] >= range) continue;
      ranges_[value->id] = range;
      pending_.push_back(value);
    }
  }

  void spread_ranges() {
    while (!pending_.empty()) {
      const GraphValue& value = *pending_.back();
      pending_.pop_back();
      const Range range = ranges_[value.id];
      if (value.is_output && value.scope->owner != nullptr) widen(*value.scope->owner, range);
      for (const GraphUse& use : value.uses) pass_range_on(use, range);
    }
  }

  void pass_range_on(const GraphUse& use, Range range) {
    const GraphNode& user = *use.user;
    if (plan_.port_of(use) == Port::any) {
      if (use.input == 0 && user.is_any("Cast CastLike")) widen(user, range);
      return;
    }
    if (plan_.of(user).is_product && range == Range::root) return;
    plan_.keep_wide(user, words_for(range));
    const bool takes_root = range == Range::statistic && user.is("Sqrt");
    if (!tames(use, range)) widen(user, takes_root ? Range::root : range);
  }

  bool tames(const GraphUse& use, Range range) {
    const GraphNode& user = *use.user;
    if (plan_.of(user).is_product) return !is_divided_or_divisor(output_of(user, 0));
    if (!plan_.facts.is_understood(user) || user.is_any(taming_operators)) return true;
    if (makes_mask(user)) return true;
    if (range == Range::huge) return false;
    if (range == Range::size && user.is("Sqrt")) return true;
    if (!user.is_any("Add Div Mul Sub")) return false;
    const GraphValue& other = *user.inputs[use.input == 0 ? 1 : 0];
    if (!is_float(&other) || plan_.of(other).is_weight) return false;
    // One statistic over another is a share.
    if (ranges_[other.id] != Range::ordinary)
      return user.is("Div") && std::max(range, ranges_[other.id]) <= Range::statistic;
    // Scores that positions have been added to must stay apart, however large they are.
    return !user.is_any("Add Sub") || !is_scores(user);
  }

  bool is_divided_or_divisor(const GraphValue* value) const {
    const auto is_division = [](const GraphUse& use) { return use.user->is("Div"); };
    return value != nullptr && (roles_.leads_to_divisor[value->id] ||
                                std::any_of(value->uses.begin(), value->uses.end(), is_division));
  }

  bool is_scores(const GraphNode& node) {
    return is_float(output_of(node, 0)) && plan_.of(*node.outputs[0]).is_only_scores;
  }

  /// As in `(1 - mask) * -10000`.
  bool makes_mask(const GraphNode& node) {
    if (!node.is("Mul") || !is_scores(node) || follows_product_[node.outputs[0]->id]) return false;
    return std::any_of(node.inputs.begin(), node.inputs.end(), [&](const GraphValue* factor) {
      return scalar_of(plan_.graph.fixed_constant(*factor)) <= -1e4;
    });
  }

  Result<void> convert_weights(const ConversionOptions& options) {
    std::vector<const GraphValue*> weights;
    std::vector<TensorView> views;
    for (const GraphValue& value : plan_.graph.values()) {
      const auto may_be_narrow = [&](const GraphUse& use) {
        return plan_.port_of(use) != Port::wide && plan_.of(*use.user).is_narrow();
      };
      // A small one's range matters to the nodes after a wide reader too.
      if (!plan_.of(value).is_weight ||
          (!value.is_output && element_count(*value.constant).value_or(0) > 1024 &&
           std::none_of(value.uses.begin(), value.uses.end(), may_be_narrow)))
        continue;
      ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*value.constant));
      weights.push_back(&value);
      views.push_back(view);
    }
    ConversionOptions standard = options;
    standard.overflow = Overflow::standard;
    ONNXWIRE_TRY_VALUE(auto converted, convert_tensors(views, plan_.type, standard));
    for (std::size_t i = 0; i < weights.size(); ++i) {
      keep_readers_if_harmed(*weights[i], converted[i]);
      plan_.converted.emplace(weights[i]->id, std::move(converted[i]));
    }
    return {};
  }

  void keep_readers_if_harmed(const GraphValue& weight, const ConvertedTensor& converted) {
    const bool overflows = converted.overflows > 0;
    if (!overflows && (converted.nonzeros == 0 || converted.underflows < converted.nonzeros))
      return;
    const Range range = overflows ? Range::huge : Range::statistic;
    if (weight.is_output && weight.scope->owner != nullptr) widen(*weight.scope->owner, range);
    if (weight.is_output) ranges_[weight.id] = range;
    for (const GraphUse& use : weight.uses) {
      const GraphNode& user = *use.user;
      const bool is_mask = plan_.of(weight).is_only_scores;
      // An infinite bound is as good as a huge one, and a bias of 0 as a tiny one.
      const bool is_bias = (user.is_any("Add Sub") && !roles_.leads_to_divisor[weight.id]) ||
                           (use.input == 2 && user.is_any("Conv ConvTranspose Gemm"));
      const bool is_harmless = overflows ? is_mask || (user.is("Clip") && use.input > 0) : is_bias;
      if (!is_harmless) pass_range_on(use, range);
    }
  }

  void narrow_interface() {
    const GraphScope& main = plan_.graph.main_scope();
    for (const GraphValue* input : main.inputs) {
      if (is_float(input) && !input->has_initializer)
        plan_.of(*input).is_narrow_input =
            !roles_.leads_to_angle[input->id] && !roles_.leads_to_index[input->id];
    }
    for (const GraphValue* output : main.outputs) {
      if (!is_float(output)) continue;
      plan_.of(*output).is_narrow_output =
          output->is_input ? plan_.of(*output).is_narrow_input : ranges_[output->id] < Range::size;
    }
  }

  Plan& plan_;
  const ValueRoles roles_;
  std::vector<Range> ranges_;
  std::vector<bool> follows_product_, is_kept_divisor_, is_kept_tested_;
  std::vector<const GraphValue*> pending_;
};

}  // namespace

Result<void> keep_what_needs_float(Plan& plan, bool convert_io, const ConversionOptions& options) {
  return Needs(plan).find(convert_io, options);
}

}  // namespace onnxwire::precision
