// Templates over the field table give each frequent type code for its common fields, in order.
// Between two of them, one test tells whether a rare field has to go there.
#include "encode/fast_paths.hpp"

#include "encode/numbers.hpp"
#include "encode/texts.hpp"
#include "message/values.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail::fast_path {
namespace {

/// A longer list of numbers is left to the loops for long lists.
constexpr std::size_t few_numbers = 16;

template <class M, class Numbers = NumbersIn<Schema::common_fields<M>()>>
struct CommonFields;

template <class M>
ONNXWIRE_NEVER_INLINE std::uint64_t measure_outlined(Measurer& measurer, const Message& message,
                                                     int depth) {
  return CommonFields<M>::measure(measurer, message, depth);
}

template <class M>
ONNXWIRE_NEVER_INLINE char* write_outlined(Writer& writer, char* at, const Message& message) {
  return CommonFields<M>::write(writer, at, message);
}

/// The fast path for field `Number` of message `M`, and the rare fields just before it.
template <class M, int Number>
struct CommonField {
  using Value = FieldTypeOf<M, Number>;
  static constexpr FieldDescriptor field = Schema::field<M, Number>();
  static constexpr std::size_t tag_size = wire::varint_size(tag_of(field));
  static_assert(!field.repeated || (!field.packed && element_size(field.type) == sizeof(Slot)),
                "make this field a rare one");

  static constexpr FieldSet lower = field_set(Number) - 1;
  static constexpr FieldSet up_to_previous =
      std::bit_ceil((Schema::common_fields<M>() & lower) + 1) - 1;
  static constexpr FieldSet rare_before = Schema::all_fields<M>() & lower & ~up_to_previous;

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure(Measurer& measurer, const Message& message,
                                                      FieldSet used, int depth) {
    std::uint64_t size = 0;
    if ((used & rare_before) != 0) [[unlikely]]
      size = measurer.fields_by_rules(message, used & rare_before, depth);
    const Slot slot = slots_of(message)[field.internal.slot];
    if (field.repeated ? slot == 0 : (used & field_set(Number)) == 0) return size;
    if (needs_rules(slot) || (field.type == FieldType::message && depth == 0)) [[unlikely]]
      return size + measurer.fields_by_rules(message, field_set(Number), depth);
    if (!field.repeated) return size + tag_size + measure_value(measurer, slot, depth);
    for (const Slot value : slots_in(slot))
      size += tag_size + measure_value(measurer, value, depth);
    return size;
  }

  ONNXWIRE_ALWAYS_INLINE static char* write(Writer& writer, char* at, const Message& message,
                                            FieldSet used) {
    if ((used & rare_before) != 0) [[unlikely]]
      at = writer.fields_by_rules(at, message, used & rare_before);
    const Slot slot = slots_of(message)[field.internal.slot];
    if (field.repeated ? slot == 0 : (used & field_set(Number)) == 0) return at;
    if (needs_rules(slot)) [[unlikely]]
      return writer.fields_by_rules(at, message, field_set(Number));
    if (!field.repeated) return write_value(writer, at, slot);
    for (const Slot value : slots_in(slot)) at = write_value(writer, at, value);
    return at;
  }

 private:
  ONNXWIRE_ALWAYS_INLINE static bool needs_rules(Slot slot) {
    return field.repeated && is_number(field.type) && slots_in(slot).size() > few_numbers;
  }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure_value(Measurer& measurer, Slot value,
                                                            int depth) {
    if constexpr (is_number(field.type)) {
      return number_size(field.type, value);
    } else if constexpr (is_text(field.type)) {
      return measure_text(value);
    } else {
      const Message& child = message_in(value);
      // A graph's children mostly follow each other in the arena.
      if constexpr (std::is_same_v<M, GraphProto>) prefetch_ahead(&child);
      const std::size_t place = measurer.lengths.open();
      std::uint64_t length = 0;
      if constexpr (is_tiny<Value>) {
        length = CommonFields<Value>::measure(measurer, child, depth - 1);
      } else {
        length = measure_outlined<Value>(measurer, child, depth - 1);
      }
      return measurer.close_child(place, length);
    }
  }

  ONNXWIRE_ALWAYS_INLINE static char* write_value(Writer& writer, char* at, Slot value) {
    at = wire::write_varint(writer.output.make_room(at), tag_of(field));
    if constexpr (is_number(field.type)) {
      return write_number(at, field.type, value);
    } else if constexpr (is_text(field.type)) {
      return write_text(writer.output, at, value);
    } else {
      const Message& child = message_in(value);
      if constexpr (std::is_same_v<M, GraphProto>) {
        prefetch_ahead(&child);
        prefetch_ahead(at);
      }
      at = wire::write_varint(at, writer.next_length());
      if constexpr (is_tiny<Value>) {
        return CommonFields<Value>::write(writer, at, child);
      } else {
        return write_outlined<Value>(writer, at, child);
      }
    }
  }
};

/// No field has the number zero, so in a set of used fields that bit stands for the unknown ones.
constexpr FieldSet has_unknown = field_set(0);

/// For a message with extras: the singular fields that are present, and the rare lists that exist.
template <class M, int... RareList>
ONNXWIRE_NEVER_INLINE FieldSet used_with_extras(const Slot* extras,
                                                std::integer_sequence<int, RareList...> /*all*/) {
  [[maybe_unused]] const auto if_used = [&]<int Number>(FieldNumber<Number>) {
    constexpr SlotIndex index = Schema::field<M, Number>().internal.slot;
    return extras[-index] != 0 ? field_set(Number) : 0;
  };
  const FieldSet unknown = extras[unknown_pieces] != 0 ? has_unknown : 0;
  return ((static_cast<FieldSet>(extras[displaced_head]) | unknown) | ... |
          if_used(FieldNumber<RareList>()));
}

ONNXWIRE_NEVER_INLINE std::uint64_t measure_last(Measurer& measurer, const Message& message,
                                                 FieldSet used, int depth) {
  return measurer.fields_by_rules(message, used & ~has_unknown, depth) +
         Measurer::unknown_fields(message);
}

ONNXWIRE_NEVER_INLINE char* write_last(Writer& writer, char* at, const Message& message,
                                       FieldSet used) {
  return writer.unknown_fields(writer.fields_by_rules(at, message, used & ~has_unknown), message);
}

template <class M, int... Number>
struct CommonFields<M, std::integer_sequence<int, Number...>> {
  static constexpr FieldSet common = field_set(Number...);
  static constexpr FieldSet last = ~(std::bit_floor(common) * 2 - 1) | has_unknown;

  ONNXWIRE_ALWAYS_INLINE static FieldSet used_fields(const Message& message) {
    const Slot head = slots_of(message)[0];
    if ((head & 1) == 0) [[likely]]
      return static_cast<FieldSet>(head);
    return used_with_extras<M>(Storage::extras(message), NumbersIn<list_fields_of<M> & ~common>());
  }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure(Measurer& measurer, const Message& message,
                                                      int depth) {
    const FieldSet used = used_fields(message);
    std::uint64_t size = 0;
    (..., (size += CommonField<M, Number>::measure(measurer, message, used, depth)));
    if ((used & last) != 0) [[unlikely]]
      size += measure_last(measurer, message, used & last, depth);
    return size;
  }

  ONNXWIRE_ALWAYS_INLINE static char* write(Writer& writer, char* at, const Message& message) {
    const FieldSet used = used_fields(message);
    (..., (at = CommonField<M, Number>::write(writer, at, message, used)));
    if ((used & last) != 0) [[unlikely]]
      at = write_last(writer, at, message, used & last);
    return at;
  }
};

/// What `pick` gives for the message's type if that is a frequent one, and otherwise null.
template <class Function, class Pick>
Function for_frequent_type(const Message& message, Pick pick) {
  switch (type_id_of(message)) {
    case message_id<GraphProto>():
      return pick(std::type_identity<GraphProto>());
    case message_id<NodeProto>():
      return pick(std::type_identity<NodeProto>());
    case message_id<AttributeProto>():
      return pick(std::type_identity<AttributeProto>());
    case message_id<TensorProto>():
      return pick(std::type_identity<TensorProto>());
    case message_id<ValueInfoProto>():
      return pick(std::type_identity<ValueInfoProto>());
    case message_id<TypeProto>():
      return pick(std::type_identity<TypeProto>());
    case message_id<StringStringEntryProto>():
      return pick(std::type_identity<StringStringEntryProto>());
    default:
      return nullptr;
  }
}

}  // namespace

MeasureFields measurer_of(const Message& message) noexcept {
  return for_frequent_type<MeasureFields>(
      message, []<class M>(std::type_identity<M>) { return &measure_outlined<M>; });
}

WriteFields writer_of(const Message& message) noexcept {
  return for_frequent_type<WriteFields>(
      message, []<class M>(std::type_identity<M>) { return &write_outlined<M>; });
}

}  // namespace onnxwire::detail::fast_path
