// Folding the BatchNormalizations, scales and shifts after a convolution into its weight and bias.
#include <algorithm>
#include <cmath>

#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/try.hpp"
#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {
namespace {

using Reals = std::vector<double>;

/// What becomes of each channel of the products that a convolution sums.
class ChannelMap {
 public:
  ChannelMap(Round& round, std::size_t rank, Reals bias)
      : scale(bias.size(), 1), shift(std::move(bias)), round_(round), rank_(rank) {}

  /// Takes in what the node does to `value`, if that is a scale and a shift for each channel.
  bool absorb(const GraphNode& node, const GraphValue& value) {
    if (node.is("BatchNormalization"))
      return node.inputs[0] == &value && absorb_normalization(node);
    if (!node.is_any("Add Div Mul Sub")) return false;
    const bool comes_first = node.inputs[0] == &value;
    const std::optional<Reals> operand = for_each_channel(node.inputs[comes_first ? 1 : 0]);
    if (!operand || (node.is("Div") && !comes_first)) return false;
    Reals factors(scale.size(), node.is("Sub") && !comes_first ? -1 : 1), terms(scale.size());
    for (std::size_t i = 0; i < scale.size(); ++i) {
      const double number = (*operand)[i];
      if (node.is_any("Div Mul")) factors[i] = node.is("Div") ? 1 / number : number;
      if (node.is_any("Add Sub")) terms[i] = node.is("Sub") && comes_first ? -number : number;
    }
    return apply(factors, terms);
  }

  Reals scale, shift;

 private:
  bool absorb_normalization(const GraphNode& node) {
    const auto is_named = [](const GraphValue* output) { return output != nullptr; };
    if (std::count_if(node.outputs.begin(), node.outputs.end(), is_named) != 1 ||
        int_attribute(node, "training_mode") != 0 || int_attribute(node, "spatial", 1) != 1)
      return false;
    Reals given[4];  // The scale, the shift, the mean and the variance.
    for (std::size_t i = 0; i < 4; ++i) {
      given[i] = round_.reals_of(node.inputs[i + 1], scale.size()).value_or(Reals());
      if (given[i].size() != scale.size()) return false;
    }
    const double epsilon = get_node_attr_value<float>(*node.proto, "epsilon").value_or(1e-5F);
    for (std::size_t i = 0; i < scale.size(); ++i) {
      given[0][i] /= std::sqrt(given[3][i] + epsilon);
      given[1][i] -= given[2][i] * given[0][i];
    }
    return apply(given[0], given[1]);
  }

  /// A constant that broadcasts along every other axis.
  std::optional<Reals> for_each_channel(const GraphValue* value) const {
    std::optional<Reals> reals = round_.reals_of(value, scale.size());
    if (!reals || value->constant->dims().size() > rank_) return std::nullopt;
    if (reals->size() == 1) return Reals(scale.size(), reals->front());
    const Repeated<std::int64_t> dims = value->constant->dims();
    const bool runs_along_channels = reals->size() == scale.size() && dims.size() + 1 >= rank_ &&
                                     dims[dims.size() + 1 - rank_] == std::ssize(scale);
    return runs_along_channels ? reals : std::nullopt;
  }

  bool apply(const Reals& factors, const Reals& terms) {
    const auto is_finite = [](double number) { return std::isfinite(number); };
    if (!std::all_of(factors.begin(), factors.end(), is_finite) ||
        !std::all_of(terms.begin(), terms.end(), is_finite))
      return false;
    for (std::size_t i = 0; i < scale.size(); ++i) {
      scale[i] *= factors[i];
      shift[i] = shift[i] * factors[i] + terms[i];
    }
    return true;
  }

  Round& round_;
  std::size_t rank_;
};

/// The weight, seen as groups of input channels, output channels and the rest, times `scales`.
TensorRecipe scaling(const TensorView& weight, const TensorView& scales, std::int64_t groups,
                     std::int64_t inputs) {
  const auto channels = static_cast<std::int64_t>(scales.element_count());
  const auto count = static_cast<std::int64_t>(weight.element_count());
  const Integers dims = {groups, inputs, channels / groups, count / inputs / channels};
  const Strides in_order = strides_in_order(dims);
  const auto multiply = [largest = largest_float(weight.data_type())](
                            std::span<const Column> sources, Column& result) {
    bool fits = true;
    for (std::size_t i = 0; i < result.reals.size(); ++i) {
      result.reals[i] = sources[0].reals[i] * sources[1].reals[i];
      fits &= std::abs(result.reals[i]) <= largest;
    }
    return fits;
  };
  return {weight.data_type(),
          Integers(weight.dims().begin(), weight.dims().end()),
          {{dims, {{weight, in_order}, {scales, {0, {channels / groups, 0, 1, 0}}}}, in_order}},
          multiply};
}

Result<Document<TensorProto>> list_tensor(std::int32_t type, const Reals& reals) {
  const std::int64_t dims[] = {std::ssize(reals)};
  return make_raw_tensor(type, dims, {TensorProto::DOUBLE, reals.data(), reals.size()});
}

/// The convolution takes the place of the last node that it has absorbed.
Result<void> rewire(Round& round, const GraphNode& convolution,
                    const std::vector<const GraphNode*>& absorbed, const TensorProto& bias) {
  for (const GraphNode* node : absorbed) round.changed(*node, "folded into a convolution");
  NodeRewriter out(round.graph, *absorbed.back());
  const NodeRewriter::Values inputs = {convolution.inputs[0], convolution.inputs[1],
                                       out.constant(bias)};
  round.graph.erase(convolution);
  for (const GraphNode* node : absorbed) round.graph.erase(*node);
  ONNXWIRE_TRY(out.replace(*convolution.proto, inputs));
  return {};
}

}  // namespace

Result<void> fold_into_convolution(Round& round, const GraphNode& node) {
  constexpr std::int64_t most_channels = 1 << 20;
  const GraphNode* next = only_user_of(*node.outputs[0]);
  if (next == nullptr || !next->is_any("Add BatchNormalization Div Mul Sub")) return {};
  const std::optional<TensorView> weight = round.view_of(node.inputs[1]);
  if (!weight || weight->dims().size() < 3 || weight->element_count() == 0) return {};
  const bool is_transposed = node.is("ConvTranspose");
  const std::int64_t groups = is_transposed ? int_attribute(node, "group", 1) : 1;
  if (groups < 1 || weight->dims()[0] % groups != 0) return {};
  const std::int64_t channels = is_transposed ? weight->dims()[1] * groups : weight->dims()[0];
  if (channels > most_channels) return {};
  const auto count = static_cast<std::size_t>(channels);
  const std::optional<Reals> old_bias =
      input_of(node, 2) != nullptr ? round.reals_of(node.inputs[2], count) : Reals(count);
  if (!old_bias || old_bias->size() != count) return {};

  ChannelMap map(round, weight->dims().size(), *old_bias);
  std::vector<const GraphNode*> absorbed;
  for (const GraphValue* value = node.outputs[0];
       next != nullptr && round.is_free(*next) && map.absorb(*next, *value);
       next = only_user_of(*value)) {
    absorbed.push_back(next);
    value = next->outputs[0];
  }
  const std::int32_t type = weight->data_type();
  const auto fits = [&](double number) { return std::abs(number) <= largest_float(type); };
  if (absorbed.empty() || !std::all_of(map.shift.begin(), map.shift.end(), fits)) return {};
  // Much of a FLOAT16 weight would lose its digits.
  const auto is_tiny = [](double scale) { return scale != 0 && std::abs(scale) < 0x1p-4; };
  if (type == TensorProto::FLOAT16 && std::any_of(map.scale.begin(), map.scale.end(), is_tiny))
    return {};
  ONNXWIRE_TRY_VALUE(Document<TensorProto> bias, list_tensor(type, map.shift));
  if (map.scale == Reals(count, 1)) return rewire(round, node, absorbed, bias);
  if (!round.may_grow_by(weight->byte_size() - round.bytes_freed(*node.inputs[1], node))) {
    round.report.note_left("convolutions whose weight is shared", label_of(node));
    return {};
  }

  ONNXWIRE_TRY_VALUE(Document<TensorProto> scales, list_tensor(TensorProto::DOUBLE, map.scale));
  ONNXWIRE_TRY_VALUE(const TensorView& factors, view_tensor(round.keep(std::move(scales))));
  const TensorProto& new_bias = round.keep(std::move(bias));
  const auto use = [&round, &node, absorbed, &new_bias](const TensorProto& scaled) -> Result<void> {
    const GraphValue& old = *node.inputs[1];
    if (round.bytes_freed(old, node) > 0) {
      round.graph.set_constant(old, scaled);
    } else {
      ONNXWIRE_TRY(
          round.graph.set_input(node, 1, &round.graph.add_constant(*node.scope, old.name, scaled)));
    }
    return rewire(round, node, absorbed, new_bias);
  };
  return round.compute(
      scaling(*weight, factors, groups, is_transposed ? weight->dims()[0] / groups : 1), use);
}

}  // namespace onnxwire::simplification
