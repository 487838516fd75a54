// Operators on sequences and optionals.
#include <algorithm>

#include "shape/inference/engine.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

using Items = std::vector<const Value*>;

const Value& contents_of(const Value& container) {
  return container.inner != nullptr ? *container.inner : unknown_value;
}

/// Nothing unless each one is known.
std::optional<Items> items_of(const Value& sequence) {
  if (!sequence.length.is(size_of(sequence.items.size()))) return std::nullopt;
  return Items(sequence.items.begin(), sequence.items.end());
}

void set_sequence(Call& call, const Value& contents, const Size& length) {
  call.output(0) = container_value(TypeKind::sequence, contents, call.store());
  call.output(0).length = length;
}

/// `items` is not empty.
void set_items(Call& call, const Items& items) {
  Value contents = *items[0];
  for (const Value* item : items) contents = either_of(contents, *item, call.store());
  set_sequence(call, contents, size_of(items.size()));
  if (items.size() <= most_followed)
    call.output(0).items = call.store().keep_all<const Value*>(items);
}

/// The index that input `i` gives, among `count` places. Without that input, the last.
std::optional<std::size_t> place_in(Call& call, std::size_t i, const Items& items,
                                    std::size_t count) {
  const Size given = call.has(i) ? call.integer(i) : size_of(count) - 1;
  if (!given.number()) return std::nullopt;
  const std::int64_t index = *given.number() + (*given.number() < 0 ? std::ssize(items) : 0);
  if (index >= 0 && static_cast<std::uint64_t>(index) < count)
    return static_cast<std::size_t>(index);
  call.fail({"the position ", *given.number(), " is outside a sequence of ", items.size()});
  return std::nullopt;
}

void infer_sequence_empty(Call& call) {
  call.set_type(0, call.int_attribute("dtype", TensorProto::FLOAT));
  set_sequence(call, Value(call.output(0)), 0);
}

void infer_sequence_construct(Call& call) {
  Items items;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) items.push_back(&call.input(i));
  set_items(call, items);
}

void infer_sequence_insert(Call& call) {
  const Value& sequence = call.input(0);
  const Value& added = call.input(1);
  if (types_differ(contents_of(sequence), added))
    return call.fail({"the tensor does not have the type of the sequence's items"});
  std::optional<Items> items = items_of(sequence);
  if (const auto at = items ? place_in(call, 2, *items, items->size() + 1) : std::nullopt) {
    items->insert(items->begin() + static_cast<std::ptrdiff_t>(*at), &added);
    return set_items(call, *items);
  }
  set_sequence(
      call, either_of(sequence.length.is(0) ? added : contents_of(sequence), added, call.store()),
      sequence.length + 1);
}

void infer_sequence_erase(Call& call) {
  std::optional<Items> items = items_of(call.input(0));
  const auto at = items ? place_in(call, 1, *items, items->size()) : std::nullopt;
  if (!at || items->size() == 1)
    return set_sequence(call, contents_of(call.input(0)), call.input(0).length - 1);
  items->erase(items->begin() + static_cast<std::ptrdiff_t>(*at));
  set_items(call, *items);
}

void infer_sequence_at(Call& call) {
  const std::optional<Items> items = items_of(call.input(0));
  const auto at = items ? place_in(call, 1, *items, items->size()) : std::nullopt;
  call.output(0) = at ? *(*items)[*at] : any_item(contents_of(call.input(0)), call.store());
}

void infer_sequence_length(Call& call) {
  const Size length = as_length(call.input(0).length);
  call.set_dims(0, {});
  call.set_elements(0, SizeSpan(&length, 1));
}

void infer_split_to_sequence(Call& call) {
  const auto part_of_shape = [&](const std::optional<Sizes>& shape) {
    return tensor_value(call.input(0).element_type,
                        shape ? keep_shape(*shape, call.store()) : std::nullopt);
  };
  std::optional<Sizes> shape = call.shape_from(0, 1);
  const auto axis = shape ? call.axis(call.int_attribute("axis"), shape->size()) : std::nullopt;
  if (!axis) return set_sequence(call, part_of_shape({}), {});
  const Size whole = std::exchange((*shape)[*axis], 1);
  if (!call.has(1)) {
    if (call.int_attribute("keepdims") == 0)
      shape->erase(shape->begin() + static_cast<std::ptrdiff_t>(*axis));
    return set_sequence(call, part_of_shape(shape), whole);
  }

  Sizes lengths;
  Size count;
  Size each;
  if (call.shape(1) && call.shape(1)->empty()) {
    const Size most = call.integer(1);
    if (is_above(1, most)) return call.fail({"the length of a part must be positive"});
    count = ceil_divide(whole, most);
    // ONNX Runtime drops the axis here too, and the specification does not.
    if (call.int_attribute("keepdims") == 0) return set_sequence(call, part_of_shape({}), count);
    if ((count * most).is(whole)) each = most;
    if (count.number() && interval_of(count).low > 0 &&
        interval_of(count).high <= std::int64_t{most_followed}) {
      lengths.assign(static_cast<std::size_t>(*count.number()), most);
      lengths.back() = whole - most * (count - 1);
    }
  } else if (const auto listed = call.shape(1) ? call.integers(1) : std::nullopt) {
    lengths = *listed;
    call.agree(whole, sum_of(lengths), "the size to split and the sum of the lengths");
  }
  if (lengths.size() * shape->size() > longest_list) {
    const auto is_like_first = [&](const Size& length) { return length.is(lengths[0]); };
    if (std::all_of(lengths.begin(), lengths.end(), is_like_first)) each = lengths[0];
    count = size_of(std::exchange(lengths, {}).size());
  }
  Items items;
  for (const Size& length : lengths) {
    (*shape)[*axis] = length;
    items.push_back(call.store().keep(part_of_shape(shape)));
  }
  (*shape)[*axis] = each;
  if (items.empty()) return set_sequence(call, part_of_shape(shape), count);
  set_items(call, items);
}

void infer_concat_from_sequence(Call& call) {
  const Value& sequence = call.input(0);
  const Value contents = any_item(contents_of(sequence), call.store());
  call.set_type(0, contents.element_type);
  if (!contents.shape) return;
  Sizes shape = joined({*contents.shape});
  const bool stacks = call.int_attribute("new_axis") != 0;
  const auto axis = call.axis(call.int_attribute("axis"), shape.size() + (stacks ? 1 : 0));
  if (!axis) return;
  if (stacks) shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(*axis), 1);
  shape[*axis] = shape[*axis] * sequence.length;
  if (!stacks && !sequence.items.empty()) {
    shape[*axis] = 0;
    for (const Value* item : sequence.items) {
      const bool is_ranked = item->shape && item->shape->size() == shape.size();
      shape[*axis] = shape[*axis] + (is_ranked ? (*item->shape)[*axis] : Size());
    }
  }
  call.set_shape(0, shape);
}

void infer_optional(Call& call) {
  const AttributeProto* type = call.attribute("type");
  if (!call.has(0) && type == nullptr) return call.fail({"it needs an input or a type"});
  call.output(0) = container_value(
      TypeKind::optional, call.has(0) ? call.input(0) : call.engine.declarations.read(type->tp()),
      call.store());
}

void infer_optional_get_element(Call& call) {
  const Value& given = call.input(0);
  call.output(0) = given.kind == TypeKind::optional ? contents_of(given) : given;
}

void infer_optional_has_element(Call& call) { call.set_dims(0, {}); }

constexpr RuleRow sequence_table[] = {
    {"SequenceEmpty", infer_sequence_empty},
    {"SequenceConstruct", infer_sequence_construct},
    {"SequenceInsert", infer_sequence_insert},
    {"SequenceErase", infer_sequence_erase},
    {"SequenceAt", infer_sequence_at},
    {"SequenceLength", infer_sequence_length},
    {"SplitToSequence", infer_split_to_sequence},
    {"ConcatFromSequence", infer_concat_from_sequence},
    {"Optional", infer_optional},
    {"OptionalGetElement", infer_optional_get_element},
    {"OptionalHasElement", infer_optional_has_element},
};

}  // namespace

std::span<const RuleRow> sequence_rules() { return sequence_table; }

}  // namespace onnxwire::detail::inference
