// Recipes for the operators that only move elements.
#include <algorithm>
#include <numeric>

#include "onnxwire/helper/attribute_value.hpp"
#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {
namespace {

using Source = TensorRecipe::Source;

/// The constant data of a node, and the recipe for one of its outputs.
struct Movement {
  Round& round;
  const GraphNode& node;
  std::size_t output;
  TensorView data;
  TensorRecipe& result;

  Strides stored() const { return strides_in_order(data.dims()); }

  /// Its attribute `axis`, as one of the data's.
  std::optional<std::size_t> axis() const {
    return round.facts.axis_of(node.inputs[0], int_attribute(node, "axis"));
  }

  bool fill_with(Source source) const {
    result.parts = {{result.dims, {std::move(source)}, strides_in_order(result.dims)}};
    return true;
  }
};

std::int64_t product_of(std::span<const std::int64_t> dims) {
  SymbolicSize product = 1;
  for (const std::int64_t size : dims) product = product * size;
  return product.number().value_or(-1);
}

bool plan_transpose(const Movement& move) {
  const auto order = move.round.facts.permutation_of(move.node);
  if (order) move.result = transposing(move.data, *order);
  return order.has_value();
}

bool plan_expand(const Movement& move) {
  const std::optional<Source> source = stretched_to(move.data, move.result.dims);
  return source && move.fill_with(*source);
}

bool plan_tile(const Movement& move) {
  const auto repeats = move.round.facts.integers_of(move.node.inputs[1]);
  if (!repeats || repeats->size() != move.data.dims().size()) return false;
  const Strides stored = move.stored();
  Integers dims;
  Strides read;
  for (std::size_t i = 0; i < repeats->size(); ++i) {
    dims.insert(dims.end(), {(*repeats)[i], move.data.dims()[i]});
    read.steps.insert(read.steps.end(), {0, stored.steps[i]});
  }
  move.result.parts = {{dims, {{move.data, read}}, strides_in_order(dims)}};
  return true;
}

bool plan_slice(const Movement& move) {
  const auto ranges = move.round.facts.ranges_of(move.node);
  if (!ranges) return false;
  if (product_of(move.result.dims) == 0) return true;
  Strides read = move.stored();
  for (const SliceRange& range : *ranges) {
    const std::int64_t size = move.data.dims()[range.axis];
    const std::int64_t start = range.start < 0 ? range.start + size : range.start;
    read.first += std::clamp<std::int64_t>(start, 0, size - 1) * read.steps[range.axis];
    if (move.result.dims[range.axis] > 1) read.steps[range.axis] *= range.step;
  }
  return move.fill_with({move.data, read});
}

bool plan_split(const Movement& move) {
  const std::optional<std::size_t> axis = move.axis();
  constexpr std::size_t most_parts = 256;  // Each adds up the lengths before it.
  if (!axis || move.node.outputs.size() > most_parts) return false;
  Strides read = move.stored();
  for (const GraphValue* earlier : move.node.outputs.first(move.output))
    read.first += move.round.facts.dims_of(earlier).value().at(*axis) * read.steps[*axis];
  return move.fill_with({move.data, read});
}

/// Short runs take a call each to write.
bool suits_runs_of(const Movement& move, std::int64_t length) {
  return length >= 64 || length == 0 || product_of(move.result.dims) <= 1 << 16;
}

bool plan_concat(const Movement& move) {
  const std::optional<std::size_t> axis = move.axis();
  if (!axis) return false;
  Strides target = strides_in_order(move.result.dims);
  for (const GraphValue* input : move.node.inputs) {
    const std::optional<TensorView> part = move.round.view_of(input);
    if (!part || part->dims().size() != move.result.dims.size() ||
        (*axis > 0 && !suits_runs_of(move, product_of(part->dims().subspan(*axis)))))
      return false;
    move.result.parts.push_back({Integers(part->dims().begin(), part->dims().end()),
                                 {{*part, strides_in_order(part->dims())}},
                                 target});
    target.first += part->dims()[*axis] * target.steps[*axis];
  }
  return true;
}

/// The indices, none of which then counts from the end.
std::optional<Integers> indices_along(const Movement& move, std::size_t axis) {
  std::optional<Integers> indices = move.round.facts.integers_of(move.node.inputs[1]);
  const std::int64_t size = move.data.dims()[axis];
  for (std::size_t i = 0; indices && i < indices->size(); ++i) {
    std::int64_t& index = (*indices)[i];
    if (index < -size || index >= size) return std::nullopt;
    if (index < 0) index += size;
  }
  return indices;
}

bool plan_gather(const Movement& move) {
  const std::optional<std::size_t> axis = move.axis();
  const std::optional<Integers> indices = axis ? indices_along(move, *axis) : std::nullopt;
  if (!indices) return false;
  const std::span<const std::int64_t> dims = move.data.dims();
  const std::int64_t rows = product_of(dims.first(*axis));
  const std::int64_t run = product_of(dims.subspan(*axis + 1)), count = std::ssize(*indices);
  if (product_of(move.result.dims) == 0) return true;
  if (count > 1 && rows > 1 && !suits_runs_of(move, run)) return false;
  for (std::int64_t i = 0; i < count; ++i) {
    const Strides read = {(*indices)[static_cast<std::size_t>(i)] * run, {dims[*axis] * run, 1}};
    move.result.parts.push_back({{rows, run}, {{move.data, read}}, {i * run, {count * run, 1}}});
  }
  return true;
}

bool plan_gather_elements(const Movement& move) {
  const std::optional<std::size_t> axis = move.axis();
  const std::optional<Integers> indices = axis ? indices_along(move, *axis) : std::nullopt;
  if (!indices) return false;
  const Strides stored = move.stored(), made = strides_in_order(move.result.dims);
  for (std::int64_t i = 0; i < std::ssize(*indices); ++i) {
    std::int64_t position = 0;
    for (std::size_t k = 0; k < made.steps.size(); ++k) {
      const std::int64_t index = k == *axis ? (*indices)[static_cast<std::size_t>(i)]
                                            : i / made.steps[k] % move.result.dims[k];
      if (index >= move.data.dims()[k]) return false;
      position += index * stored.steps[k];
    }
    move.result.parts.push_back({{}, {{move.data, {position}}}, {i}});
  }
  return true;
}

bool plan_constant_of_shape(const Movement& move) {
  const Strides same = {0, Integers(move.result.dims.size())};
  const AttributeProto* value = find_attribute(*move.node.proto, "value");
  if (value != nullptr) {
    const Result<TensorView> view = view_tensor(value->t());
    return view && move.fill_with({*view, same});
  }
  move.result.combine = [](std::span<const Column> /*shape*/, Column& zeros) {
    std::fill(zeros.reals.begin(), zeros.reals.end(), 0);
    return true;
  };
  return move.fill_with({move.data, same});
}

constexpr std::pair<std::string_view, bool (*)(const Movement&)> movement_plans[] = {
    {"Concat", plan_concat},
    {"ConstantOfShape", plan_constant_of_shape},
    {"Expand", plan_expand},
    {"Gather", plan_gather},
    {"GatherElements", plan_gather_elements},
    {"Slice", plan_slice},
    {"Split", plan_split},
    {"Tile", plan_tile},
    {"Transpose", plan_transpose},
};

}  // namespace

std::optional<Source> stretched_to(const TensorView& view, const Integers& dims) {
  if (view.dims().size() > dims.size()) return std::nullopt;
  Strides read = strides_in_order(view.dims());
  const std::size_t added = dims.size() - view.dims().size();
  read.steps.insert(read.steps.begin(), added, 0);
  for (std::size_t i = added; i < dims.size(); ++i) {
    if (view.dims()[i - added] == dims[i]) continue;
    if (view.dims()[i - added] != 1) return std::nullopt;
    read.steps[i] = 0;
  }
  return Source{view, read};
}

bool plan_movement(Round& round, const GraphNode& node, std::size_t output, TensorRecipe& result) {
  const int bits = element_bits(result.data_type);
  for (const auto& [op_type, plan] : movement_plans) {
    if (!node.is(op_type) || bits == 0 || bits % 8 != 0) continue;
    const std::optional<TensorView> data = round.view_of(node.inputs[0]);
    return data && plan({round, node, output, *data, result});
  }
  return false;
}

}  // namespace onnxwire::simplification
