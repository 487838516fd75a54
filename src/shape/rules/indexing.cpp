// Operators that take parts of a tensor, or write into parts of one.
#include <algorithm>
#include <limits>

#include "shape/inference/engine.hpp"
#include "shape/rules/elements.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// Exporters write the highest INT32 or INT64 for "to the end".
bool is_far_out(const Size& index) {
  constexpr std::int64_t distant = std::numeric_limits<std::int32_t>::max();
  return index.number() && (*index.number() >= distant || *index.number() <= -distant);
}

/// The position that an index stands for, which may be outside the axis.
Size position_of(const Size& index, const Size& size) {
  if (is_far_out(index) && !is_far_out(size)) return is_at_least(index, 0) ? size : -1;
  if (is_at_least(index, 0)) return index;
  if (is_above(0, index)) return index + size;
  const Size is_negative =
      smaller_of(is_at_least(0, index) ? 0 - index : larger_of(0 - index, 0), 1);
  return index + size * is_negative;
}

struct SlicedAxis {
  Size first;
  Size count;
};

/// Whether an axis could be longer than an index that stands for its end.
bool may_fall_short(const Size& index, const Size& size) {
  constexpr std::int64_t beyond_all = std::int64_t{1} << 62;
  return is_far_out(index) && !size.number() &&
         *index.number()<beyond_all&& * index.number()> - beyond_all;
}

SlicedAxis slice_axis(const Size& size, const Size& start, const Size& end, std::int64_t step) {
  const Size from = position_of(start, size);
  const Size to = position_of(end, size);
  if (step < 0) {
    // ONNX Runtime takes the highest end for the other one, and the specification does not.
    if (is_far_out(end) && is_at_least(end, 0)) return {};
    const Size first = smaller_of(larger_of(from, 0), size - 1);
    return {first, ceil_divide(larger_of(first - larger_of(to, -1), 0), 0 - Size(step))};
  }
  const Size first = larger_of(from, 0);
  const Size last = smaller_of(to, size);
  const Size span = last.is(size) && is_above(0, start) ? smaller_of(size, size - from)
                                                        : larger_of(last - first, 0);
  return {first, ceil_divide(span, step)};
}

void infer_slice(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 0);
  if (!shape) return;
  std::optional<Sizes> starts = call.list("starts", 1);
  std::optional<Sizes> positions = call.list("axes", 3);
  if (starts && !call.has_list("axes", 3)) positions = first_integers(starts->size());
  const auto axes = call.axes(positions, shape->size());
  if (!axes) return set_unknown_sizes(call, 0, shape);

  const Sizes unknown(axes->size());
  if (!starts) starts = unknown;
  const Sizes ends = call.list("ends", 2).value_or(unknown);
  const Sizes steps = call.has(4) ? call.integers(4).value_or(unknown) : Sizes(axes->size(), 1);
  if (starts->size() != axes->size() || ends.size() != axes->size() || steps.size() != axes->size())
    return call.fail({"its starts, ends, axes and steps differ in number"});

  const SizeSpan elements = call.followed(0);
  std::vector<Stride> strides = strides_of(elements.empty() ? SizeSpan() : *shape);
  std::int64_t first = 0;
  for (std::size_t i = 0; i < axes->size(); ++i) {
    if (steps[i].is(0)) return call.fail({"a step is 0"});
    Size& size = (*shape)[(*axes)[i]];
    const std::int64_t step = steps[i].number().value_or(0);
    const bool is_unsure = call.assumes_nothing() &&
                           (may_fall_short((*starts)[i], size) || may_fall_short(ends[i], size));
    const SlicedAxis part =
        step == 0 || is_unsure ? SlicedAxis() : slice_axis(size, (*starts)[i], ends[i], step);
    size = part.count;
    if (elements.empty()) continue;
    Stride& stride = strides[(*axes)[i]];
    stride.count = part.first.number() ? size.number().value_or(0) : 0;
    if (stride.count > 0) first += *part.first.number() * stride.step;
    if (stride.count > 1) stride.step *= step;
  }
  call.set_shape(0, shape);
  call.set_elements(0, walk_elements(elements, first, strides));
}

/// Without a list, the last part is the smaller one if they cannot all be equal.
std::optional<Sizes> split_lengths(Call& call, const Size& size) {
  const std::size_t parts = call.outputs.size();
  if (call.attribute("num_outputs") != nullptr) {
    if (call.has(1)) call.fail({"it has both 'split' and 'num_outputs'"});
    if (!size_of(parts).is(call.int_attribute("num_outputs")))
      call.fail({"'num_outputs' is ", call.int_attribute("num_outputs"), ", but it has ", parts});
    Sizes lengths(parts, ceil_divide(size, size_of(parts)));
    lengths.back() = size - lengths[0] * size_of(parts - 1);
    return lengths;
  }
  std::optional<Sizes> lengths = call.has_list("split", 1) ? call.list("split", 1) : Sizes();
  if (!lengths) return Sizes(parts);
  if (lengths->empty()) {
    if (call.version() >= 18 && !call.has(1)) call.fail({"it needs 'split' or 'num_outputs'"});
    return Sizes(parts, divide_evenly(call, size, size_of(parts), "the size to split"));
  }
  if (lengths->size() != parts) {
    call.fail({"it has ", lengths->size(), " lengths for ", parts, " outputs"});
    return std::nullopt;
  }
  call.agree(size, sum_of(*lengths), "the size to split and the sum of the lengths");
  return lengths;
}

void infer_split(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 1);
  const auto axis = shape ? call.axis(call.int_attribute("axis"), shape->size()) : std::nullopt;
  const auto lengths = axis ? split_lengths(call, (*shape)[*axis]) : std::nullopt;
  if (!lengths) return;
  const bool is_followed = numbers_in(lengths) && !call.followed(0).empty();
  std::vector<Stride> strides = strides_of(is_followed ? SizeSpan(*shape) : SizeSpan());
  Size first = 0;
  for (std::size_t i = 0; i < lengths->size() && !call.fault; ++i) {
    (*shape)[*axis] = (*lengths)[i];
    call.set_shape(i, shape);
    if (!is_followed || interval_of(first).high > std::int64_t{most_followed}) continue;
    strides[*axis].count = (*lengths)[i].number().value_or(0);
    call.set_elements(i, walk_elements(call.followed(0), first.number().value_or(0), strides));
    first = first + (*lengths)[i] * strides[*axis].step;
  }
}

/// Nothing if it is unknown or, with a fault, outside the axis.
std::optional<std::int64_t> checked_index(Call& call, const Size& index, const Size& size) {
  if (!index.number() || !size.number()) return std::nullopt;
  const std::int64_t given = *index.number();
  if (given >= -*size.number() && given < *size.number())
    return given < 0 ? given + *size.number() : given;
  call.fail({"the index ", given, " is outside an axis of size ", *size.number()});
  return std::nullopt;
}

/// The axis, if the shape could be set.
std::optional<std::size_t> set_gathered_shape(Call& call, std::int64_t position) {
  const std::optional<Sizes> data = call.shape_from(0, 1);
  const auto axis = data ? call.axis(position, data->size()) : std::nullopt;
  if (!axis || !call.shape(1)) return std::nullopt;
  const SizeSpan all = *data;
  call.set_shape(0, joined({all.first(*axis), *call.shape(1), all.subspan(*axis + 1)}));
  return axis;
}

void infer_gather(Call& call) {
  const auto axis = set_gathered_shape(call, call.int_attribute("axis"));
  if (!axis) return;
  const SizeSpan shape = call.shape(0).value_or(SizeSpan());
  std::vector<std::optional<std::int64_t>> indices;
  for (const Size& index : call.followed(1))
    indices.push_back(checked_index(call, index, shape[*axis]));
  if (indices.empty() || count_of_elements(call.output(0)) > most_followed) return;

  const SizeSpan data = call.followed(0);
  if (data.empty()) return;
  const auto [count, step] = strides_of(shape)[*axis];
  Sizes gathered;
  for (std::int64_t row = 0; row < std::ssize(data); row += count * step) {
    for (const std::optional<std::int64_t>& index : indices) {
      for (std::int64_t k = 0; k < step; ++k)
        gathered.push_back(index ? data[static_cast<std::size_t>(row + *index * step + k)]
                                 : Size());
    }
  }
  call.set_elements(0, gathered);
}

/// Bytes hold several narrower elements along the last axis.
void infer_gather_block_quantized(Call& call) {
  const auto axis = set_gathered_shape(call, call.int_attribute("gather_axis"));
  const std::int32_t type = call.input(0).element_type;
  if (!axis || !call.output(0).shape || (type != TensorProto::UINT8 && type != 0)) return;
  Sizes shape = joined({*call.output(0).shape});
  if (shape.empty()) return;
  shape.back() = type == 0 ? Size() : shape.back() * floor_divide(8, call.int_attribute("bits"));
  call.set_shape(0, shape);
}

void infer_gather_elements(Call& call) {
  const std::optional<SizeSpan>& ranked = call.shape(0) ? call.shape(0) : call.shape(1);
  if (ranked && call.axis(call.int_attribute("axis"), ranked->size()))
    call.set_shape(0, call.dims(1, ranked->size()));
}

/// The shape of what N-dimensional indices pick out.
std::optional<Sizes> indexed_shape(Call& call, std::int64_t batch_axes) {
  const std::optional<Sizes> data = call.shape_from(0, 1);
  const std::optional<Sizes> indices = call.shape_from(1, 1);
  if (!data || !indices || !indices->back().number()) return std::nullopt;
  const std::int64_t used = (indices->back() + batch_axes).number().value_or(highest_integer);
  if (batch_axes < 0 || used > std::ssize(*data)) {
    call.fail({"the indices cover more axes than the data has"});
    return std::nullopt;
  }
  return joined({SizeSpan(*indices).first(indices->size() - 1),
                 SizeSpan(*data).subspan(static_cast<std::size_t>(used))});
}

void infer_gather_nd(Call& call) {
  call.set_shape(0, indexed_shape(call, call.int_attribute("batch_dims")));
}

/// PyTorch assigns to entries of a shape this way.
bool replaces_followed_elements(Call& call) {
  const std::string_view reduction = call.text_attribute("reduction");
  return (reduction.empty() || reduction == "none") && !call.followed(0).empty() &&
         !call.followed(1).empty() && !call.followed(2).empty();
}

/// Each update goes to its position in `targets`. Which of two wins is up to the runtime.
void scatter_updates(Call& call, const std::vector<std::int64_t>& targets) {
  const SizeSpan updates = call.followed(2);
  if (targets.size() != updates.size()) return;
  Sizes elements = joined({call.followed(0)});
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const bool is_alone = std::count(targets.begin(), targets.end(), targets[i]) == 1;
    elements[static_cast<std::size_t>(targets[i])] = is_alone ? updates[i] : Size();
  }
  call.set_elements(0, elements);
}

void infer_scatter_nd(Call& call) {
  keep_first_shape(call);
  const std::optional<Sizes> picked = indexed_shape(call, 0);
  if (!picked) return;
  const Sizes updates = call.dims(2, picked->size());
  for (std::size_t i = 0; i < updates.size(); ++i)
    call.agree((*picked)[i], updates[i], "the sizes of the indexed part and of the updates");

  if (call.fault || !replaces_followed_elements(call)) return;
  const SizeSpan shape = call.shape(0).value_or(SizeSpan());
  const SizeSpan indices = call.followed(1);
  const std::vector<Stride> strides = strides_of(shape);
  const auto depth = static_cast<std::size_t>(call.shape(1)->back().number().value_or(0));
  if (depth == 0) return;
  std::vector<std::int64_t> targets;
  for (std::size_t first = 0; first < indices.size(); first += depth) {
    std::int64_t start = 0;
    for (std::size_t axis = 0; axis < depth; ++axis) {
      const auto index = checked_index(call, indices[first + axis], shape[axis]);
      if (!index) return;
      start += *index * strides[axis].step;
    }
    for (std::int64_t i = 0; i < strides[depth - 1].step; ++i) targets.push_back(start + i);
  }
  scatter_updates(call, targets);
}

void infer_scatter_elements(Call& call) {
  keep_first_shape(call);
  if (!replaces_followed_elements(call)) return;
  const SizeSpan shape = call.shape(0).value_or(SizeSpan());
  const Sizes index_shape = call.dims(1, shape.size());
  const auto axis = call.axis(call.int_attribute("axis"), shape.size());
  if (call.fault) return;
  const std::vector<Stride> strides = strides_of(shape), index_strides = strides_of(index_shape);
  std::vector<std::int64_t> targets;
  for (const Size& given : call.followed(1)) {
    std::int64_t target = 0;
    for (std::size_t k = 0; k < shape.size(); ++k) {
      const std::int64_t own = std::ssize(targets) / index_strides[k].step % index_strides[k].count;
      const auto index = checked_index(call, k == axis ? given : own, shape[k]);
      if (!index) return;
      target += *index * strides[k].step;
    }
    targets.push_back(target);
  }
  scatter_updates(call, targets);
}

void infer_compress(Call& call) {
  if (call.attribute("axis") == nullptr) return call.set_dims(0, {Size()});
  std::optional<Sizes> shape = call.shape_from(0, 1);
  const auto axis = shape ? call.axis(call.int_attribute("axis"), shape->size()) : std::nullopt;
  if (!axis) return;
  (*shape)[*axis] = {};
  call.set_shape(0, shape);
}

Size is_nonzero(const Size& element, std::int32_t type) {
  return cast_element(element, type, TensorProto::BOOL);
}

/// PyTorch writes a range as the positions in a list of ones.
bool is_filled_without_zeros(Call& call) {
  const GraphNode* source = call.handle.inputs[0]->producer_node;
  if (source == nullptr || !source->is("ConstantOfShape")) return false;
  const Repeated<AttributeProto> attributes = source->proto->attribute();
  if (attributes.size() != 1 || attributes[0].name() != "value") return false;
  const Value fill = call.engine.constants.value_of(attributes[0].t());
  const SizeSpan elements = call.engine.constants.elements_of(fill);
  return elements.size() == 1 && is_nonzero(elements[0], fill.element_type).is(1);
}

void infer_non_zero(Call& call) {
  // For a scalar, ONNX Runtime gives one row and the specification none.
  const SizeSpan shape = call.shape(0).value_or(SizeSpan());
  if (shape.empty()) return call.set_dims(0, {{}, {}});
  if (is_filled_without_zeros(call))
    return call.set_dims(0, {size_of(shape.size()), product_of(shape)});

  Sizes marks = call.elements(0).value_or(Sizes(1));
  for (Size& mark : marks) mark = is_nonzero(mark, call.input(0).element_type);
  call.set_dims(0, {size_of(shape.size()), sum_of(marks)});
  if (!numbers_in(marks) || marks.empty()) return;
  Sizes positions;
  for (const auto& [count, step] : strides_of(shape)) {
    for (std::int64_t i = 0; i < std::ssize(marks); ++i) {
      if (marks[static_cast<std::size_t>(i)].is(1)) positions.push_back(i / step % count);
    }
  }
  call.set_elements(0, positions);
}

void infer_unique(Call& call) {
  const Size count = call.fresh_size();
  Size given;
  if (call.attribute("axis") == nullptr) {
    if (call.shape(0)) given = product_of(*call.shape(0));
    call.set_dims(0, {count});
  } else if (std::optional<Sizes> shape = call.shape_from(0, 1)) {
    const auto axis = call.axis(call.int_attribute("axis"), shape->size());
    if (axis) given = std::exchange((*shape)[*axis], count);
    call.set_shape(0, shape);
  }
  call.set_dims(1, {count});
  call.set_dims(2, {given});
  call.set_dims(3, {count});
}

void infer_unique_of_list(Call& call) {
  const Size count = call.fresh_size();
  call.set_dims(0, {count});
  call.set_shape(1, call.dims(0, 1));
  call.set_dims(2, {count});
}

constexpr RuleRow indexing_table[] = {
    {"DynamicSlice Slice", infer_slice},
    {"Split", infer_split},
    {"Gather", infer_gather},
    {"GatherElements", infer_gather_elements},
    {"GatherND", infer_gather_nd},
    {"ScatterND", infer_scatter_nd, "", Unaffected::shape},
    {"Scatter ScatterElements", infer_scatter_elements, "", Unaffected::shape},
    {"TensorScatter", keep_first_shape, "", Unaffected::shape},
    {"Compress", infer_compress},
    {"NonZero", infer_non_zero},
    {"Unique", infer_unique},
    {"GatherBlockQuantized", infer_gather_block_quantized, microsoft_domain},
    {"GatherND", infer_gather_nd, microsoft_domain},
    {"TorchEmbedding", infer_gather, microsoft_domain},
    {"Unique", infer_unique_of_list, microsoft_domain},
};

}  // namespace

std::span<const RuleRow> indexing_rules() { return indexing_table; }

}  // namespace onnxwire::detail::inference
