// What inference knows of one value.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "onnxwire/element.hpp"
#include "onnxwire/schema/type.hpp"
#include "operator/types.hpp"
#include "shape/size/size.hpp"

namespace onnxwire::detail::inference {

/// A tensor of more dimensions has an unknown rank.
inline constexpr std::size_t highest_rank = 64;
/// Elements of a tensor, and items of a sequence, are followed through nodes up to this many.
inline constexpr std::size_t most_followed = 128;
/// The longest list of integers that is read from an attribute or a constant.
inline constexpr std::size_t longest_list = 1024;
/// Containers nested deeper have unknown contents.
inline constexpr int deepest_type = 8;

/// It owns nothing. What it refers to is in the Store, or in the model.
struct Value {
  TypeKind kind = TypeKind::unknown;
  bool is_constant = false;  ///< It does not depend on the model's inputs.
  /// It describes a sequence's items, among which one dimension's name may mean different sizes.
  bool has_loose_names = false;
  std::int32_t element_type = 0;  ///< Of a tensor, or of a map's keys.
  std::optional<SizeSpan> shape = {};

  /// All of a small tensor's, or none. In a floating-point tensor, a number holds the bits of a
  /// double, and an expression is itself.
  mutable SizeSpan elements = {};
  mutable const TensorProto* unread = nullptr;  ///< Has the elements, until they are first needed.

  const Value* inner = nullptr;  ///< What holds for everything in a container. Never null in one.
  Size length = {};              ///< Of a sequence.
  std::span<const Value* const> items = {};  ///< All of a short sequence's, or none.
  const TypeProto::Opaque* opaque = nullptr;

  bool is_tensor() const { return kind == TypeKind::tensor; }
};

inline constexpr Value unknown_value;

inline bool is_floating(std::int32_t data_type) {
  return element_kind(data_type) == ElementKind::floating;
}
inline Size element_of_real(double real) { return std::bit_cast<std::int64_t>(real); }
inline std::optional<double> real_of_element(const Size& element) {
  return element.number() ? std::optional(std::bit_cast<double>(*element.number())) : std::nullopt;
}

inline Value tensor_value(std::int32_t element_type, std::optional<SizeSpan> shape = {}) {
  return {.kind = TypeKind::tensor, .element_type = element_type, .shape = shape};
}

/// A sequence, optional or map of `inner`.
Value container_value(TypeKind kind, const Value& inner, Store& store);

/// A copy in the store, whose sizes are lengths. Nothing beyond the highest rank.
std::optional<SizeSpan> keep_shape(SizeSpan shape, Store& store);

/// The number of elements, if it is a number.
std::optional<std::uint64_t> count_of_elements(const Value& value);

/// Nothing unless all of the type is known.
std::optional<TypeKey> key_of_type(const Value& value);

/// Whether the known parts of the two types conflict. Shapes do not count.
bool types_differ(const Value& a, const Value& b);

/// What holds for both, and so for a value that may be either.
Value either_of(const Value& a, const Value& b, Store& store);

/// Whether they have the same types, shapes and lengths, known and unknown.
bool are_equivalent(const Value& a, const Value& b);

/// What still holds for a value outside the loop's iteration that made it. It drops elements,
/// items, and sizes with a symbol newer than `last_atom`, as a body's symbols differ from iteration
/// to iteration.
Value outside_loop(const Value& value, std::uint32_t last_atom, Store& store);

/// One item, from what holds for all that a sequence has.
Value any_item(const Value& contents, Store& store);

/// Without shapes, elements or items.
Value type_alone(const Value& value, Store& store);

// For messages: escaped, and cut short if long. A value is such as "FLOAT[batch, 3]".
std::string value_words(const Value& value);
std::string shape_words(SizeSpan shape);
std::string size_words(const Size& size);

}  // namespace onnxwire::detail::inference
