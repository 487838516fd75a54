// What each operator does with the samples of a batch.
#include <algorithm>
#include <numeric>

#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/tensor_view.hpp"
#include "pass/batch/samples.hpp"

namespace onnxwire::batching {
namespace {

/// For each axis of an input, the axis of the result that it runs along, or `none`.
using AxisMap = std::vector<std::size_t>;
constexpr std::size_t none = ~std::size_t{0};

/// One node, with what its rule asks most.
struct Visit {
  Samples& samples;
  const GraphNode& node;

  ProvenFacts& facts() const { return samples.facts; }
  std::optional<Layout> layout(std::size_t i) const { return samples.layout_of(input_of(node, i)); }
  std::size_t rank(std::size_t i) const { return facts().of(input_of(node, i)).rank().value_or(0); }
  const GraphValue* result() const { return output_of(node, 0); }
  std::size_t result_rank() const { return facts().of(result()).rank().value_or(0); }
  void lose() const { samples.note_lost(node); }
  void mix() const { samples.note_mixing(node); }

  // The same, for a function that gives a layout.
  std::nullopt_t lost() const {
    lose();
    return std::nullopt;
  }
  std::nullopt_t mixed() const {
    mix();
    return std::nullopt;
  }

  std::size_t axis(std::int64_t otherwise) const {
    return facts().axis_of(node.inputs[0], int_attribute(node, "axis", otherwise)).value_or(none);
  }

  /// That of the first input. Nothing, with an obstacle, if another has samples.
  std::optional<Layout> only_layout() const {
    for (std::size_t i = 1; i < node.inputs.size(); ++i) {
      if (layout(i)) return lost();
    }
    return layout(0);
  }

  void give(const std::optional<Layout>& layout) const {
    for (const GraphValue* output : layout ? node.outputs : GraphValues())
      samples.set_layout(output, *layout);
  }

  /// Whether the samples' axis is as long in the result as it is in the first input.
  bool keeps_size(const Layout& layout, std::size_t result_axis) const {
    return samples.size_of(result(), result_axis).is(samples.size_of(node.inputs[0], layout.axis));
  }
};

AxisMap in_order(std::size_t count, std::size_t first = 0) {
  AxisMap map(count);
  std::iota(map.begin(), map.end(), first);
  return map;
}

/// Finds the axis of the result that the inputs have their samples along, and spreads the shared
/// inputs that run along it too. An input without a map must be shared.
std::optional<Layout> align(const Visit& visit, const std::vector<AxisMap>& maps, bool broadcasts) {
  std::optional<Layout> common;
  SymbolicSize size;
  for (std::size_t i = 0; i < visit.node.inputs.size(); ++i) {
    const std::optional<Layout> own = visit.layout(i);
    if (!own) continue;
    if (i >= maps.size() || own->axis >= maps[i].size()) return visit.lost();
    const Layout along = {maps[i][own->axis], own->outer};
    if (along.axis == none || (common && common->axis != along.axis)) return visit.mixed();
    const SymbolicSize its_size = visit.samples.size_of(visit.node.inputs[i], own->axis);
    if (common && (!common->outer.is(along.outer) || !size.is(its_size))) return visit.lost();
    common = along;
    size = its_size;
  }
  for (std::size_t i = 0; common && i < std::min(maps.size(), visit.node.inputs.size()); ++i) {
    const GraphValue* input = visit.node.inputs[i];
    if (input == nullptr || visit.layout(i)) continue;
    if (!visit.facts().of(input).shape) return visit.lost();
    const auto own = std::find(maps[i].begin(), maps[i].end(), common->axis);
    if (own == maps[i].end()) continue;
    const Layout layout = {static_cast<std::size_t>(own - maps[i].begin()), common->outer};
    const SymbolicSize its_size = visit.samples.size_of(input, layout.axis);
    if (broadcasts && its_size.is(1)) continue;
    if (!its_size.is(size)) return visit.lost();
    visit.samples.spread(visit.node, i, layout, broadcasts);
  }
  return common;
}

void follow_broadcasting(const Visit& visit) {
  if (visit.node.is("PRelu") && !visit.layout(0)) return visit.lose();  // Its data cannot grow.
  std::vector<AxisMap> maps;
  for (std::size_t i = 0; i < visit.node.inputs.size(); ++i)
    maps.push_back(in_order(visit.rank(i), visit.result_rank() - visit.rank(i)));
  visit.give(align(visit, maps, true));
}

void follow_unary(const Visit& visit) {
  visit.give(visit.node.is("CastLike") ? visit.layout(0) : visit.only_layout());
}

/// For the operators that work on each entry of the first axis by itself.
void follow_images(const Visit& visit) {
  const std::optional<Layout> layout = visit.only_layout();
  if (output_of(visit.node, 1) != nullptr) return visit.lose();
  if (layout && layout->axis != 0) return visit.mix();
  visit.give(layout);
}

/// For those that work along the attribute `axis`, or along all the axes from there on.
void follow_along_axis(const Visit& visit) {
  const GraphNode& node = visit.node;
  const std::optional<Layout> layout = visit.only_layout();
  const bool is_old_softmax = node.is_any("Hardmax LogSoftmax Softmax") && opset_of(node) < 13;
  const bool takes_rest =
      is_old_softmax || node.is_any("LayerNormalization RMSNormalization Trilu");
  std::size_t axis = visit.axis(is_old_softmax     ? 1
                                : node.is("Split") ? 0
                                : node.is("Trilu") ? -2
                                                   : -1);
  if (node.is("CumSum")) {
    const Integers listed = visit.facts().integers_of(node.inputs[1]).value_or(Integers());
    axis = listed.empty() ? none : visit.facts().axis_of(node.inputs[0], listed[0]).value_or(none);
  }
  if (!layout || axis == none) return visit.lose();
  if (layout->axis == axis || (takes_rest && layout->axis > axis)) return visit.mix();
  visit.give(layout);
}

void follow_quantization(const Visit& visit) {
  const std::optional<Layout> layout = visit.only_layout();
  const bool has_one_scale =
      visit.rank(1) == 0 || visit.facts().dims_of(visit.node.inputs[1]) == Integers{1};
  if (layout && !has_one_scale && (visit.rank(1) > 1 || layout->axis == visit.axis(1)))
    return visit.lose();
  visit.give(layout);
}

/// Whether each of the value's axes is listed. Nothing if that is unknown.
std::optional<std::vector<bool>> mark_listed(const Visit& visit, const GraphValue* value,
                                             const std::optional<Integers>& list) {
  if (!list) return std::nullopt;
  std::vector<bool> is_listed(visit.facts().of(value).rank().value_or(0));
  for (const std::int64_t position : *list) {
    const std::optional<std::size_t> axis = visit.facts().axis_of(value, position);
    if (!axis) return std::nullopt;
    is_listed[*axis] = true;
  }
  return is_listed;
}

/// For a reduction, and for Squeeze.
void follow_removal(const Visit& visit) {
  const GraphNode& node = visit.node;
  std::optional<Layout> layout = visit.only_layout();
  const auto list = node.is_any("ArgMax ArgMin") ? Integers{int_attribute(node, "axis")}
                                                 : visit.facts().list_of(node, "axes", 1);
  const auto is_listed = mark_listed(visit, node.inputs[0], list);
  if (!layout || !is_listed) return visit.lose();
  const bool takes_all = list->empty() && int_attribute(node, "noop_with_empty_axes") == 0;
  if (takes_all || (*is_listed)[layout->axis])
    return node.is("Squeeze") ? visit.lose() : visit.mix();
  if (visit.result_rank() != visit.rank(0)) {
    const auto end = is_listed->begin() + static_cast<std::ptrdiff_t>(layout->axis);
    layout->axis -= static_cast<std::size_t>(std::count(is_listed->begin(), end, true));
  }
  visit.give(layout);
}

void follow_unsqueeze(const Visit& visit) {
  std::optional<Layout> layout = visit.only_layout();
  const auto is_new =
      mark_listed(visit, visit.result(), visit.facts().list_of(visit.node, "axes", 1));
  if (!layout || !is_new) return visit.lose();
  for (std::size_t i = 0; i <= layout->axis && i < is_new->size(); ++i)
    layout->axis += (*is_new)[i] ? 1U : 0U;
  visit.give(layout);
}

void follow_transpose(const Visit& visit) {
  const auto order = visit.facts().permutation_of(visit.node);
  if (!order) return visit.lose();
  AxisMap map(order->size());
  for (std::size_t i = 0; i < map.size(); ++i) map[(*order)[i]] = i;
  visit.give(align(visit, {map}, false));
}

SymbolicSize product_of_sizes(const Visit& visit, const GraphValue* value, std::size_t first,
                              std::size_t end) {
  SymbolicSize product = 1;
  for (; first < end; ++first) product = product * visit.samples.size_of(value, first);
  return product;
}

void follow_flatten(const Visit& visit) {
  const std::optional<Layout> layout = visit.only_layout();
  const std::size_t cut = std::min(visit.axis(1), visit.rank(0));
  if (!layout) return;
  const std::size_t first = layout->axis < cut ? 0 : cut;
  visit.give(
      Layout{layout->axis < cut ? 0U : 1U,
             layout->outer * product_of_sizes(visit, visit.node.inputs[0], first, layout->axis)});
}

/// The axis of a Reshape's result that the samples fall within. A batch of 1 fits several, and any
/// is right here, so it takes the one that later nodes are likeliest to keep apart:
/// - of a run of axes of size 1, the one with as many before it as it had in the data;
/// - or else the latest, but for the last axis, which products and Softmax mostly sum over.
std::optional<Layout> layout_after_reshape(const Visit& visit, const Layout& given) {
  const GraphValue* data = visit.node.inputs[0];
  const SymbolicSize before = given.outer * product_of_sizes(visit, data, 0, given.axis);
  std::size_t ones_before = 0;
  while (ones_before < given.axis && given.outer.is(1) &&
         visit.samples.size_of(data, given.axis - ones_before - 1).is(1))
    ++ones_before;
  const auto divides = [](const SymbolicSize& a, const SymbolicSize& b) {
    return (floor_divide(b, a) * a).is(b);
  };
  std::optional<Layout> found, of_size_one;
  for (std::size_t axis = 0; axis < visit.result_rank(); ++axis) {
    const SymbolicSize size = visit.samples.size_of(visit.result(), axis);
    const SymbolicSize earlier = product_of_sizes(visit, visit.result(), 0, axis);
    const SymbolicSize outer = floor_divide(before, earlier);
    if (!divides(earlier, before) || !divides(outer * visit.samples.old_size, size)) continue;
    if (!found || axis + 1 < visit.result_rank()) found = Layout{axis, outer};
    if (!size.is(1)) continue;
    of_size_one = Layout{axis, outer};
    if (ones_before-- == 0) break;
  }
  return of_size_one ? of_size_one : found;
}

void follow_reshape(const Visit& visit) {
  const GraphNode& node = visit.node;
  const std::optional<Layout> given = visit.only_layout();
  const std::optional<Layout> layout = given ? layout_after_reshape(visit, *given) : std::nullopt;
  const GraphValue* shape = input_of(node, 1);
  const ValueFacts::Sizes asked = visit.facts().of(shape).elements;
  if (!layout || asked.size() != visit.result_rank()) return visit.lose();
  const bool copies_batch = given->axis < asked.size() && asked[given->axis].is(0);
  const SymbolicSize& own = asked[layout->axis];
  if (copies_batch ? layout->axis != given->axis
                   : !own.is(-1) && (own.is(0) || !is_always_at_least(own, 0)))
    return visit.lose();
  visit.give(layout);
  if (copies_batch || own.is(-1)) return;

  const auto is_positive = [](const SymbolicSize& size) { return is_always_at_least(size, 1); };
  const bool can_be_open =
      !visit.samples.new_size && std::all_of(asked.begin(), asked.end(), is_positive);
  const bool can_be_copied = !visit.samples.new_size && layout->axis == given->axis &&
                             visit.keeps_size(*given, layout->axis) &&
                             int_attribute(node, "allowzero") == 0;
  visit.samples.rewrite_input(
      node, 1,
      can_be_open || can_be_copied
          ? visit.samples.with_entry(node, shape, layout->axis, can_be_copied ? 0 : -1)
          : visit.samples.with_batch(node, shape, layout->axis));
}

void follow_expand(const Visit& visit) {
  const std::optional<Layout> given = visit.only_layout();
  const auto length = visit.samples.size_of(visit.node.inputs[1], 0).number();
  if (!given || !length || visit.result_rank() < visit.rank(0)) return visit.lose();
  const Layout layout = {given->axis + visit.result_rank() - visit.rank(0), given->outer};
  if (!visit.keeps_size(*given, layout.axis)) return visit.lose();
  visit.give(layout);
  const std::size_t unlisted = visit.result_rank() - static_cast<std::size_t>(*length);
  if (layout.axis < unlisted || visit.samples.size_of(visit.result(), layout.axis).is(1)) return;
  visit.samples.rewrite_input(
      visit.node, 1,
      visit.samples.with_entry(visit.node, visit.node.inputs[1], layout.axis - unlisted, 1));
}

void follow_tile(const Visit& visit) {
  const std::optional<Layout> layout = visit.only_layout();
  if (!layout || !visit.keeps_size(*layout, layout->axis)) return visit.lose();
  visit.give(layout);
}

void follow_pad(const Visit& visit) {
  const std::optional<Layout> layout = visit.only_layout();
  const Integers pads = visit.facts().list_of(visit.node, "pads", 1).value_or(Integers());
  const auto is_listed =
      mark_listed(visit, visit.node.inputs[0], visit.facts().list_of(visit.node, "axes", 3));
  if (!layout || !is_listed) return visit.lose();
  const bool is_untouched = input_of(visit.node, 3) != nullptr
                                ? !(*is_listed)[layout->axis]
                                : pads.size() == 2 * visit.rank(0) && pads[layout->axis] == 0 &&
                                      pads[layout->axis + visit.rank(0)] == 0;
  if (!is_untouched) return visit.lose();
  visit.give(layout);
}

void follow_slice(const Visit& visit) {
  const GraphNode& node = visit.node;
  const std::optional<Layout> layout = visit.only_layout();
  std::optional<Integers> axes = visit.facts().list_of(node, "axes", 3);
  const auto steps = visit.facts().list_of(node, "steps", 4);
  if (!layout || !axes || !steps) return visit.lose();
  const auto starts = visit.facts().list_of(node, "starts", 1);
  if (axes->empty() && !starts) return visit.lose();
  for (std::size_t i = 0; i < (axes->empty() ? starts->size() : axes->size()); ++i) {
    const auto position = axes->empty() ? static_cast<std::int64_t>(i) : (*axes)[i];
    if (visit.facts().axis_of(node.inputs[0], position) != layout->axis) continue;
    if (!visit.keeps_size(*layout, layout->axis) || !starts || (*starts)[i] != 0 ||
        (!steps->empty() && (*steps)[i] != 1))
      return visit.mix();
    const auto ends = visit.facts().list_of(node, "ends", 2);
    if (ends && (*ends)[i] >= INT32_MAX) continue;
    if (visit.facts().of(input_of(node, 2)).element_type != TensorProto::INT64) return visit.lose();
    visit.samples.rewrite_input(node, 2,
                                visit.samples.with_entry(node, node.inputs[2], i, INT64_MAX));
  }
  visit.give(layout);
}

void follow_resize(const Visit& visit) {
  const GraphNode& node = visit.node;
  const std::optional<Layout> layout = visit.only_layout();
  const auto axes = visit.facts().list_of(node, "axes");
  const auto is_listed = mark_listed(visit, node.inputs[0], axes);
  if (!layout || !is_listed) return visit.lose();
  if (!axes->empty()) return (*is_listed)[layout->axis] ? visit.lose() : visit.give(layout);
  const auto text = [&](std::string_view name) {
    return get_node_attr_value<std::string_view>(*node.proto, name).value_or("");
  };
  if (!visit.keeps_size(*layout, layout->axis) ||
      text("coordinate_transformation_mode").starts_with("tf_") ||
      text("keep_aspect_ratio_policy").starts_with("not_"))
    return visit.lose();
  visit.give(layout);
  if (input_of(node, 3) != nullptr && !visit.samples.size_of(node.inputs[3], 0).is(0))
    return visit.samples.rewrite_input(
        node, 3, visit.samples.with_batch(node, node.inputs[3], layout->axis));
  const GraphValue* scales = input_of(node, opset_of(node) < 11 ? 1 : 2);
  const TensorProto* constant =
      scales != nullptr ? visit.samples.graph.fixed_constant(*scales) : nullptr;
  const Result<TensorView> view =
      constant != nullptr ? view_tensor(*constant) : Error(ErrorCode::not_found, "");
  float scale[1] = {};
  if (!view || !view->copy_to(std::span(scale), layout->axis) || scale[0] != 1) visit.lose();
}

/// For Concat and the like, whose inputs agree on every axis but `axis`.
void follow_parallel(const Visit& visit) {
  const std::size_t axis = visit.axis(0);
  if (axis == none) return visit.lose();
  AxisMap map = in_order(visit.rank(0));
  map[axis] = none;
  visit.give(align(visit, std::vector(visit.node.inputs.size(), map), false));
}

/// The number of each sample, along the first of `rank` axes.
const GraphValue* sample_numbers(const Visit& visit, NodeRewriter& out, std::size_t rank) {
  const GraphValue* count = out.add("Gather", {visit.samples.batch(visit.node), out.integer(0)});
  Integers shape(rank, 1);
  shape[0] = -1;
  return out.add("Reshape",
                 {out.add("Range", {out.integer(0), count, out.integer(1)}), out.integers(shape)});
}

/// Whether shared indices pick from the one sample that there was, and have an axis for more.
bool can_pick_from_each(const Visit& visit, const Layout& layout) {
  const GraphValue* indices = visit.node.inputs[1];
  return visit.samples.old_size == 1 && layout.outer.is(1) && !visit.layout(1) &&
         visit.samples.size_of(indices, 0).is(1) && opset_of(visit.node) >= 11 &&
         visit.facts().of(indices).element_type == TensorProto::INT64;
}

void follow_gather(const Visit& visit) {
  const GraphNode& node = visit.node;
  const std::size_t axis = visit.axis(0);
  const std::optional<Layout> layout = visit.layout(0);
  if (axis == none) return visit.lose();
  if (!layout || layout->axis != axis) {
    AxisMap data = in_order(visit.rank(0));
    for (std::size_t& to : data) to = to < axis ? to : to == axis ? none : to + visit.rank(1) - 1;
    return visit.give(align(visit, {data, in_order(visit.rank(1), axis)}, false));
  }
  if (!can_pick_from_each(visit, *layout))
    return node.inputs[1]->constant != nullptr ? visit.mix() : visit.lose();
  NodeRewriter out(visit.samples.graph, node);
  const GraphValue* total = out.add("Gather", {out.add("Shape", {node.inputs[0]}),
                                               out.integers({static_cast<std::int64_t>(axis)})});
  const GraphValue* each = out.add("Div", {total, visit.samples.batch(node)});
  const GraphValue* starts = out.add("Mul", {sample_numbers(visit, out, visit.rank(1)), each});
  visit.samples.rewrite_input(node, 1,
                              out.add("Add", {out.add("Mod", {node.inputs[1], each}), starts}));
  visit.give(layout);
}

void follow_gather_nd(const Visit& visit) {
  const GraphNode& node = visit.node;
  const std::optional<Layout> layout = visit.layout(0);
  const auto depth = visit.samples.size_of(node.inputs[1], visit.rank(1) - 1).number().value_or(0);
  if (!layout || layout->axis != 0 || !visit.samples.size_of(node.inputs[0], 0).is(1) ||
      int_attribute(node, "batch_dims") != 0 || visit.rank(1) < 2 || depth < 1 ||
      !can_pick_from_each(visit, *layout))
    return visit.lose();
  NodeRewriter out(visit.samples.graph, node);
  Integers first(static_cast<std::size_t>(depth)), others(first.size(), 1);
  std::swap(first[0], others[0]);
  const GraphValue* own =
      out.add("Mul", {sample_numbers(visit, out, visit.rank(1)), out.integers(first)});
  visit.samples.rewrite_input(
      node, 1, out.add("Add", {out.add("Mul", {node.inputs[1], out.integers(others)}), own}));
  visit.give(layout);
}

void follow_matrix_product(const Visit& visit) {
  const std::size_t rank = visit.result_rank(), left = visit.rank(0), right = visit.rank(1);
  if (left == 0 || right == 0) return visit.lose();
  const std::size_t stacked = rank - (left > 1 ? 1 : 0) - (right > 1 ? 1 : 0);
  const auto map_of = [&](std::size_t own_rank, std::size_t row, std::size_t column) {
    if (own_rank == 1) return AxisMap{none};
    AxisMap map = in_order(own_rank - 2, stacked + 2 - own_rank);
    map.insert(map.end(), {row, column});
    return map;
  };
  visit.give(align(visit, {map_of(left, stacked, none), map_of(right, none, rank - 1)}, true));
}

void follow_gemm(const Visit& visit) {
  visit.give(align(visit,
                   {int_attribute(visit.node, "transA") != 0 ? AxisMap{none, 0} : AxisMap{0, none},
                    int_attribute(visit.node, "transB") != 0 ? AxisMap{1, none} : AxisMap{none, 1},
                    in_order(visit.rank(2), 2 - visit.rank(2))},
                   true));
}

void follow_einsum(const Visit& visit) {
  std::string equation(
      get_node_attr_value<std::string_view>(*visit.node.proto, "equation").value_or(""));
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  if (arrow == std::string::npos || equation.find('.') != std::string::npos) return visit.lose();
  const std::string_view result = std::string_view(equation).substr(arrow + 2);
  std::vector<AxisMap> maps(1);
  for (const char letter : equation.substr(0, arrow)) {
    if (letter == ',') {
      maps.emplace_back();
      continue;
    }
    const std::size_t axis = result.find(letter);
    if (axis != none && std::count(maps.back().begin(), maps.back().end(), axis) > 0)
      return visit.lose();
    maps.back().push_back(axis);
  }
  visit.give(align(visit, maps, true));
}

void follow_recurrent(const Visit& visit) {
  const bool is_batch_first = int_attribute(visit.node, "layout") != 0;
  const AxisMap each = is_batch_first ? AxisMap{0, none, none} : AxisMap{none, 0, none};
  const std::optional<Layout> layout = align(visit, {each, {}, {}, {}, {0}, each, each}, false);
  for (std::size_t i = 0; layout && i < visit.node.outputs.size(); ++i) {
    visit.samples.set_layout(visit.node.outputs[i], {is_batch_first ? 0U
                                                     : i == 0       ? 2U
                                                                    : 1U,
                                                     layout->outer});
  }
}

/// For those whose inputs all have the batch first.
void follow_side_by_side(const Visit& visit) {
  const GraphNode& node = visit.node;
  std::vector<AxisMap> maps;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const bool is_short_mask = node.is("Attention") && i == 3 && visit.rank(i) < 4;
    const bool is_table = node.is("RotaryEmbedding") && (i == 1 || i == 2) && visit.rank(i) < 3;
    AxisMap& map = maps.emplace_back(visit.rank(i), none);
    if (!map.empty() && !is_short_mask && !is_table) map[0] = 0;
  }
  visit.give(align(visit, maps, false));
}

void follow_sizes(const Visit& visit) {
  if (const std::optional<Layout> layout = visit.only_layout())
    visit.samples.freeze_sizes(visit.node, *layout);
}

constexpr std::pair<std::string_view, void (*)(const Visit&)> rule_table[] = {
    {unary_operators, follow_unary},
    {"Dropout", follow_unary},
    {broadcasting_operators, follow_broadcasting},
    {image_operators, follow_images},
    {"CumSum Hardmax LayerNormalization LogSoftmax LpNormalization RMSNormalization Softmax Split "
     "TopK Trilu",
     follow_along_axis},
    {"DequantizeLinear QuantizeLinear", follow_quantization},
    {reducing_operators, follow_removal},
    {"ArgMax ArgMin Squeeze", follow_removal},
    {"Unsqueeze", follow_unsqueeze},
    {"Transpose", follow_transpose},
    {"Flatten", follow_flatten},
    {"Reshape", follow_reshape},
    {"Expand", follow_expand},
    {"Tile", follow_tile},
    {"Pad", follow_pad},
    {"Slice", follow_slice},
    {"Resize Upsample", follow_resize},
    {"Concat GatherElements ScatterElements", follow_parallel},
    {"Gather", follow_gather},
    {"GatherND", follow_gather_nd},
    {"MatMul MatMulInteger", follow_matrix_product},
    {"Gemm", follow_gemm},
    {"Einsum", follow_einsum},
    {"GRU LSTM RNN", follow_recurrent},
    {"Attention GridSample RotaryEmbedding", follow_side_by_side},
    {"Shape Size", follow_sizes},
    {"DynamicQuantizeLinear", [](const Visit& visit) { visit.mix(); }},
};

}  // namespace

void apply_rule(Samples& samples, const GraphNode& node) {
  const bool has_rank = samples.facts.of(output_of(node, 0)).shape || node.is_any("GRU LSTM RNN");
  for (const auto& [operators, rule] : rule_table) {
    if (has_rank && node.is_any(operators)) return rule({samples, node});
  }
  samples.note_lost(node);
}

}  // namespace onnxwire::batching
