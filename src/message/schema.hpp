// The field tables, derived at compile time from the declarations in onnxwire/schema/.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "base/compiler.hpp"
#include "onnxwire/schema.hpp"
#include "onnxwire/schema/message_list.hpp"
#include "wire/token.hpp"

// Applies its argument to every message type and its name in the schema, by id.
#define ONNXWIRE_ALL_MESSAGES(X) ONNXWIRE_MESSAGE_LIST(ONNXWIRE_OUTER_TYPE, ONNXWIRE_INNER_TYPE, X)
#define ONNXWIRE_OUTER_TYPE(X, Type) X(Type, #Type)
#define ONNXWIRE_INNER_TYPE(X, Outer, Type) X(Outer::Type, #Outer "." #Type)

namespace onnxwire::detail {

template <class M>
constexpr std::uint8_t message_id() {
#define ONNXWIRE_IS_TYPE(Type, name) std::is_same_v<M, Type>,
  constexpr bool matches[] = {ONNXWIRE_ALL_MESSAGES(ONNXWIRE_IS_TYPE)};
#undef ONNXWIRE_IS_TYPE
  std::uint8_t id = 0;
  while (!matches[id]) ++id;
  return id;
}

inline constexpr std::size_t message_count = message_id<OptionalProto>() + 1;

/// By id.
extern const Descriptor descriptors[message_count];

/// The field, if any, whose values mean something only beside the place that their document came
/// from. A copy of a message that has it remembers that place.
template <class M>
constexpr std::uint8_t field_tied_to_origin = std::is_same_v<M, TensorProto> ? 13 : 0;

template <class T>
constexpr FieldType field_type_of() {
  if (std::is_same_v<T, std::int32_t>) return FieldType::int32;
  if (std::is_same_v<T, std::int64_t>) return FieldType::int64;
  if (std::is_same_v<T, std::uint64_t>) return FieldType::uint64;
  if (std::is_same_v<T, float>) return FieldType::float32;
  if (std::is_same_v<T, double>) return FieldType::float64;
  if (std::is_same_v<T, std::string_view>) return FieldType::string;
  if (std::is_same_v<T, Binary>) return FieldType::bytes;
  return std::is_enum_v<T> ? FieldType::enumeration : FieldType::message;
}

struct Schema {
  /// Begins the life of a message in `memory`. Its row is left for the caller to fill.
  template <class M>
  ONNXWIRE_ALWAYS_INLINE static Message* construct(void* memory) noexcept {
    static_assert(std::is_standard_layout_v<M> && sizeof(M) == sizeof(M::row_));
    return new (memory) M;
  }

  /// An empty message that belongs to no document.
  template <class M>
  struct Constant {
    constexpr explicit Constant(Slot head) : message() { message.row_[0] = head; }
    M message;
  };

  template <class M>
  static constexpr FieldSet common_fields() {
    return M::common_fields;
  }

  template <class M>
  static constexpr FieldSet all_fields() {
    return []<int... Number>(std::integer_sequence<int, Number...>) {
      return (... | (has_field<M, Number>(0) ? field_set(Number) : 0));
    }
    (std::make_integer_sequence<int, highest_field_number + 1>());
  }

  /// A FieldRow, whose `Type` is the field's.
  template <class M, int Number>
  static constexpr auto row() {
    return M::field_row(FieldNumber<Number>());
  }

  template <class M, int Number>
  static constexpr FieldDescriptor field() {
    using T = typename decltype(row<M, Number>())::Type;
    FieldDescriptor field;
    field.name = row<M, Number>().name;
    if (field.name.ends_with('_')) field.name.remove_suffix(1);  // As in `operator_`.
    field.number = Number;
    field.type = field_type_of<T>();
    field.repeated = row<M, Number>().label != Label::singular;
    field.packed = row<M, Number>().label == Label::packed;
    field.internal.slot = slot_index(M::common_fields, Number);
    static_assert(
        row<M, Number>().label != Label::repeated || std::is_base_of_v<Message, T> ||
            (Number < 16 && !std::is_same_v<T, std::int32_t> && !std::is_same_v<T, double>),
        "the encoder's fast path has no loop for such a list");
    if constexpr (std::is_enum_v<T>) field.enum_type = &enum_descriptor<T>();
    if constexpr (std::is_base_of_v<Message, T>) field.message_type = &descriptors[message_id<T>()];
    if (const OneofRow group = oneof<M>(0); (group.members & field_set(Number)) != 0) {
      field.oneof = group.name;
      field.internal.rivals = group.members & ~field_set(Number);
    }
    return field;
  }

 private:
  template <class M, int Number, class = decltype(M::field_row(FieldNumber<Number>()))>
  static constexpr bool has_field(int /*preferred*/) {
    return true;
  }
  template <class M, int Number>
  static constexpr bool has_field(long /*fallback*/) {
    return false;
  }

  template <class M, class = decltype(M::oneof_row)>
  static constexpr OneofRow oneof(int /*preferred*/) {
    return M::oneof_row;
  }
  template <class M>
  static constexpr OneofRow oneof(long /*fallback*/) {
    return {};
  }
};

template <class M, int Number>
using FieldTypeOf = typename decltype(Schema::row<M, Number>())::Type;

constexpr int nth_member(FieldSet set, int n) {
  for (; n > 0; --n) set &= set - 1;
  return std::countr_zero(set);
}

template <FieldSet Set, int... N>
constexpr auto numbers_in(std::integer_sequence<int, N...> /*positions*/) {
  return std::integer_sequence<int, nth_member(Set, N)...>();
}

/// The numbers in a set, ascending, for expanding a template over them.
template <FieldSet Set>
using NumbersIn = decltype(numbers_in<Set>(std::make_integer_sequence<int, std::popcount(Set)>()));

template <FieldSet Set, int... N>
constexpr auto numbers_down_in(std::integer_sequence<int, N...> /*positions*/) {
  return std::integer_sequence<int, nth_member(Set, std::popcount(Set) - 1 - N)...>();
}

/// The same, descending.
template <FieldSet Set>
using NumbersDownIn =
    decltype(numbers_down_in<Set>(std::make_integer_sequence<int, std::popcount(Set)>()));

/// The repeated fields.
template <class M>
constexpr FieldSet list_fields_of = []<int... Number>(std::integer_sequence<int, Number...>) {
  return (... | (Schema::field<M, Number>().repeated ? field_set(Number) : 0));
}
(NumbersIn<Schema::all_fields<M>()>());

template <class M, class... Types>
constexpr bool is_one_of = (... || std::is_same_v<M, Types>);

/// These have one parent each and a few bytes, so a call would cost as much as handling them.
template <class M>
constexpr bool is_tiny =
    is_one_of<M, TypeProto::Tensor, TensorShapeProto, TensorShapeProto::Dimension>;

template <class... Types>
struct TypeList {
  template <class M>
  static constexpr bool has = is_one_of<M, Types...>;
};

/// Models have these by the thousand, except that ModelProto is just much of a small model.
using FrequentTypes = TypeList<NodeProto, ValueInfoProto, TensorProto, AttributeProto,
                               StringStringEntryProto, GraphProto, TypeProto, ModelProto>;

/// Whether code of its own for the type is worth its size.
template <class M>
constexpr bool is_frequent = FrequentTypes::has<M> || is_tiny<M>;

/// `number` must be one of the type's.
inline const FieldDescriptor& field_numbered(const Descriptor& type, int number) noexcept {
  return type.fields[type.internal.positions[number] - 1U];
}

constexpr bool is_text(FieldType type) {
  return type == FieldType::string || type == FieldType::bytes;
}

constexpr bool is_number(FieldType type) { return !is_text(type) && type != FieldType::message; }

/// Of one element, not of a packed run.
constexpr wire::WireType wire_type_of(FieldType type) {
  if (type == FieldType::float32) return wire::WireType::fixed32;
  if (type == FieldType::float64) return wire::WireType::fixed64;
  return is_number(type) ? wire::WireType::varint : wire::WireType::delimited;
}

constexpr bool is_varint(FieldType type) { return wire_type_of(type) == wire::WireType::varint; }

/// The tag that the field is written with.
constexpr std::uint32_t tag_of(const FieldDescriptor& field) {
  return wire::make_tag(static_cast<std::uint32_t>(field.number),
                        field.packed ? wire::WireType::delimited : wire_type_of(field.type));
}

/// The size of an element in a List.
constexpr std::size_t element_size(FieldType type) {
  return type == FieldType::int32 || type == FieldType::float32 ? 4 : 8;
}

}  // namespace onnxwire::detail
