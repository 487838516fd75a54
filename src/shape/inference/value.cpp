#include "shape/inference/value.hpp"

#include <algorithm>
#include <utility>

#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire::detail::inference {
namespace {

Size common_size(const Size& a, const Size& b) {
  return a.is(b) ? SizeAccess::marked(a, is_plainly_length(a) && is_plainly_length(b)) : Size();
}

SizeSpan common_sizes(SizeSpan a, SizeSpan b, Store& store) {
  const auto stays = [](const Size& own, const Size& other) {
    return !own.is_known() ||
           (own.is(other) && (is_plainly_length(other) || !is_plainly_length(own)));
  };
  if (std::equal(a.begin(), a.end(), b.begin(), stays)) return a;
  Sizes common(a.size());
  std::transform(a.begin(), a.end(), b.begin(), common.begin(), common_size);
  return store.keep_all<Size>(common);
}

bool is_same_or_both_unknown(const Size& a, const Size& b) {
  return a.is(b) || (!a.is_known() && !b.is_known());
}

constexpr std::size_t longest_in_message = 200;

std::string fit_for_message(std::string_view text) {
  return escape_for_terminal(whole_characters(text, longest_in_message)) +
         (text.size() > longest_in_message ? "..." : "");
}

std::string shape_text(SizeSpan shape) {
  std::string text = "[";
  for (std::size_t i = 0; i < shape.size() && text.size() <= longest_in_message; ++i)
    text += concat({i == 0 ? "" : ", ", shape[i].string()});
  return text += "]";
}

std::string unescaped_text(const Value& value) {
  const std::string element = value.element_type == 0 ? "?" : data_type_name(value.element_type);
  const std::string shape = value.shape ? shape_text(*value.shape) : "";
  switch (value.kind) {
    case TypeKind::tensor:
      return element + shape;
    case TypeKind::sparse:
      return concat({"sparse<", element, shape, ">"});
    case TypeKind::sequence:
      return concat({"sequence<", unescaped_text(*value.inner), ">"});
    case TypeKind::optional:
      return concat({"optional<", unescaped_text(*value.inner), ">"});
    case TypeKind::map:
      return concat({"map<", element, ", ", unescaped_text(*value.inner), ">"});
    default:
      return value.kind == TypeKind::opaque ? "opaque" : "?";
  }
}

}  // namespace

Value container_value(TypeKind kind, const Value& inner, Store& store) {
  int depth = 0;
  for (const Value* level = &inner; level != nullptr; level = level->inner) ++depth;
  return {.kind = kind, .inner = depth > deepest_type ? &unknown_value : store.keep(inner)};
}

std::optional<SizeSpan> keep_shape(SizeSpan shape, Store& store) {
  if (shape.size() > highest_rank) return std::nullopt;
  const std::span<Size> kept = store.keep_all(shape);
  for (Size& size : kept) size = size.number().value_or(0) < 0 ? Size() : as_length(size);
  return kept;
}

std::optional<std::uint64_t> count_of_elements(const Value& value) {
  if (!value.is_tensor() || !value.shape) return std::nullopt;
  std::optional<std::int64_t> count = 1;
  for (const Size& size : *value.shape) {
    count = size.number() ? checked_product(*count, *size.number()) : std::nullopt;
    if (!count) return std::nullopt;
  }
  return static_cast<std::uint64_t>(*count);
}

std::optional<TypeKey> key_of_type(const Value& value) {
  if (value.is_tensor() && value.element_type != 0)
    return TypeKey{static_cast<std::uint64_t>(TypeKind::tensor), value.element_type};
  TypeKey key;
  for (const Value* level = &value;; level = level->inner) {
    if (level->kind == TypeKind::unknown || !key.enter(level->kind, level->element_type)) break;
    if (level->inner != nullptr) continue;
    key.element_type = level->element_type;
    if (key.element_type != 0) return key;
    break;
  }
  return std::nullopt;
}

bool types_differ(const Value& a, const Value& b) {
  if (a.kind == TypeKind::unknown || b.kind == TypeKind::unknown) return false;
  if (a.kind != b.kind) return true;
  if (a.element_type != 0 && b.element_type != 0 && a.element_type != b.element_type) return true;
  return a.inner != nullptr && types_differ(*a.inner, *b.inner);
}

Value either_of(const Value& a, const Value& b, Store& store) {
  // In a valid model both have one type, so either may supply it.
  if (a.kind == TypeKind::unknown) return type_alone(b, store);
  if (b.kind == TypeKind::unknown) return type_alone(a, store);
  if (types_differ(a, b)) return {};
  Value both = {.kind = a.kind,
                .has_loose_names = a.has_loose_names || b.has_loose_names,
                .element_type = a.element_type != 0 ? a.element_type : b.element_type,
                .opaque = a.opaque};
  if (a.shape && b.shape && a.shape->size() == b.shape->size()) {
    both.shape = common_sizes(*a.shape, *b.shape, store);
    if (a.elements.size() == b.elements.size() && count_of_elements(both) == a.elements.size())
      both.elements = common_sizes(a.elements, b.elements, store);
  }
  if (a.inner != nullptr) {
    both.length = common_size(a.length, b.length);
    both.inner = a.length.is(0)   ? b.inner
                 : b.length.is(0) ? a.inner
                                  : store.keep(either_of(*a.inner, *b.inner, store));
  }
  return both;
}

bool are_equivalent(const Value& a, const Value& b) {
  const SizeSpan left = a.shape.value_or(SizeSpan());
  const SizeSpan right = b.shape.value_or(SizeSpan());
  return a.kind == b.kind && a.has_loose_names == b.has_loose_names &&
         a.element_type == b.element_type && a.shape.has_value() == b.shape.has_value() &&
         std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    is_same_or_both_unknown) &&
         is_same_or_both_unknown(a.length, b.length) &&
         (a.inner == nullptr || are_equivalent(*a.inner, *b.inner));
}

Value outside_loop(const Value& value, std::uint32_t last_atom, Store& store) {
  const auto kept = [&](const Size& size) {
    const Polynomial* polynomial = SizeAccess::polynomial(size);
    return polynomial != nullptr && polynomial->newest_symbol > last_atom ? Size() : size;
  };
  Value rest = {.kind = value.kind,
                .has_loose_names = value.has_loose_names,
                .element_type = value.element_type,
                .length = kept(value.length),
                .opaque = value.opaque};
  if (value.shape) {
    const std::span<Size> shape = store.keep_all(*value.shape);
    std::transform(shape.begin(), shape.end(), shape.begin(), kept);
    rest.shape = shape;
  }
  if (value.inner != nullptr) rest.inner = store.keep(outside_loop(*value.inner, last_atom, store));
  return rest;
}

Value any_item(const Value& contents, Store& store) {
  Value item = contents;
  if (!std::exchange(item.has_loose_names, false) || !item.shape) return item;
  const std::span<Size> shape = store.keep_all(*item.shape);
  for (Size& size : shape) size = size.number() ? size : Size();
  item.shape = shape;
  return item;
}

Value type_alone(const Value& value, Store& store) {
  return {.kind = value.kind,
          .element_type = value.element_type,
          .inner = value.inner == nullptr ? nullptr : store.keep(type_alone(*value.inner, store)),
          .opaque = value.opaque};
}

std::string value_words(const Value& value) { return fit_for_message(unescaped_text(value)); }
std::string shape_words(SizeSpan shape) { return fit_for_message(shape_text(shape)); }
std::string size_words(const Size& size) { return fit_for_message(size.string()); }

}  // namespace onnxwire::detail::inference
