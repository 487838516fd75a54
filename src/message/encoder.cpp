// Each pass has one function for each kind of field. A message without extras, which most are, goes
// through straight-line code for its common fields; any other goes through its table.
#include "message/encoder.hpp"

#include <algorithm>

#include "message/values.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

using wire::varint_size;

constexpr std::uint64_t number_size(FieldType type, Slot value) {
  return is_varint(type) ? varint_size(value) : element_size(type);
}

constexpr std::uint64_t delimited_size(std::uint64_t length) {
  return varint_size(length) + length;
}

ONNXWIRE_ALWAYS_INLINE char* write_number(char* at, FieldType type, Slot value) {
  if (is_varint(type)) return wire::write_varint(at, value);
  store_little(at, value);
  return at + element_size(type);
}

ONNXWIRE_ALWAYS_INLINE char* write_tag(Output& output, char* at, std::uint32_t tag) {
  at = output.make_room(at);
  if (tag >= 0x80) return wire::write_varint(at, tag);
  *at = static_cast<char>(tag);
  return at + 1;
}

ONNXWIRE_NEVER_INLINE char* write_text(Output& output, char* at, std::uint32_t tag, Slot slot) {
  const std::string_view text = text_in(slot);
  at = wire::write_varint(write_tag(output, at, tag), text.size());
  return output.write(at, text, owner_in(slot));
}

/// Calls `visit(elements, count)` for the numbers of a list, at most `Most` at a time.
template <FieldType Type, std::size_t Most, class Visit>
ONNXWIRE_ALWAYS_INLINE void for_each_batch(Slot list, Visit visit) {
  std::string_view payload = is_packed(list) ? text_in(slot_for(&packed_in(list).payload)) : "";
  Slot unpacked[Most];
  for (std::size_t done = 0, total = count_in(list); done < total; done += Most) {
    const std::size_t count = std::min(Most, total - done);
    if (is_packed(list)) unpack(Type, payload, unpacked, count);
    visit(is_packed(list) ? static_cast<const void*>(unpacked)
                          : address_in<List>(list)->elements<char>() + done * element_size(Type),
          count);
  }
}

/// So many numbers, with their tags, fit the room that an Output makes.
constexpr std::size_t numbers_per_batch = Output::room / (2 + wire::max_varint_size);

template <FieldType Type>
using Constant = std::integral_constant<FieldType, Type>;

/// Calls `visit` with the type as a constant. Both 64-bit varints are written alike.
template <class Visit>
auto with_number_type(FieldType type, Visit visit) {
  if (type == FieldType::int32) return visit(Constant<FieldType::int32>());
  if (type == FieldType::float32) return visit(Constant<FieldType::float32>());
  if (type == FieldType::float64) return visit(Constant<FieldType::float64>());
  return visit(Constant<FieldType::int64>());
}

/// Without their tags.
template <FieldType Type>
std::uint64_t measure_numbers(Slot list) {
  if (!is_varint(Type)) return std::uint64_t{count_in(list)} * element_size(Type);
  if (is_packed(list) && packed_in(list).canonical) return packed_in(list).payload.size;
  std::uint64_t size = 0;
  for_each_batch<Type, numbers_per_batch>(list, [&](const void* elements, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) size += varint_size(element_as_slot(Type, elements, i));
  });
  return size;
}

/// Each with `tag` in front, unless that is zero.
template <FieldType Type>
ONNXWIRE_NEVER_INLINE char* write_numbers(Output& output, char* at, std::uint32_t tag, Slot list) {
  if (is_packed(list) && packed_in(list).canonical) {
    const LongText& payload = packed_in(list).payload;
    return output.write(at, {payload.data, payload.size}, payload.owner);
  }
  char tag_bytes[wire::max_varint_size] = {};
  const auto tag_size = tag == 0 ? 0 : wire::write_varint(tag_bytes, tag) - tag_bytes;
  const auto tag_pair = load_little<std::uint16_t>(tag_bytes);
  for_each_batch<Type, numbers_per_batch>(list, [&](const void* elements, std::size_t count) {
    char* out = output.make_room(at);
    for (std::size_t i = 0; i < count; ++i) {
      store_little(out, tag_pair);
      out = write_number(out + tag_size, Type, element_as_slot(Type, elements, i));
    }
    at = out;
  });
  return at;
}

ONNXWIRE_NEVER_INLINE std::uint64_t measure_list(Measurer& measurer, FieldType element,
                                                 std::uint64_t tag_size, bool packed, Slot slot) {
  if (count_in(slot) == 0) return 0;
  const std::uint64_t size =
      with_number_type(element, [&](auto type) { return measure_numbers<type()>(slot); });
  if (!packed) return size + tag_size * count_in(slot);
  measurer.lengths.fill(measurer.lengths.open(), size);
  return tag_size + delimited_size(size);
}

ONNXWIRE_NEVER_INLINE char* write_list(Writer& writer, char* at, FieldType element,
                                       std::uint32_t field_tag, bool packed, Slot slot) {
  if (count_in(slot) == 0) return at;
  if (packed) {
    at = wire::write_varint(write_tag(writer.output, at, field_tag), writer.lengths.next());
  }
  const std::uint32_t tag = packed ? 0 : field_tag;
  return with_number_type(
      element, [&](auto type) { return write_numbers<type()>(writer.output, at, tag, slot); });
}

// In these, `Child` measures and writes submessages: it is a Straight, or AnyType.

template <class Child>
ONNXWIRE_ALWAYS_INLINE std::uint64_t measure_value(Measurer& measurer, FieldType type, Slot value,
                                                   int depth) {
  if (is_number(type)) return number_size(type, value);
  if (is_text(type)) return delimited_size(text_in(value).size());
  if (depth == 0) [[unlikely]] {
    measurer.too_deep = true;
    return 0;
  }
  const std::size_t place = measurer.lengths.open();
  const std::uint64_t length = Child::measure(measurer, message_in(value), depth - 1);
  measurer.lengths.fill(place, length);
  return delimited_size(length);
}

template <class Child>
ONNXWIRE_ALWAYS_INLINE std::uint64_t measure_field(Measurer& measurer, const FieldDescriptor& field,
                                                   Slot slot, FieldSet present, int depth) {
  const std::uint64_t tag_size = varint_size(tag_of(field));
  if (!field.repeated) {
    if ((present & field_set(field.number)) == 0) return 0;
    return tag_size + measure_value<Child>(measurer, field.type, slot, depth);
  }
  if (!is_number(field.type)) {
    std::uint64_t size = 0;
    for (const Slot value : slots_in(slot)) {
      size += tag_size + measure_value<Child>(measurer, field.type, value, depth);
    }
    return size;
  }
  if (slot == 0) return 0;
  return measure_list(measurer, field.type, tag_size, field.packed, slot);
}

template <class Child>
ONNXWIRE_ALWAYS_INLINE char* write_value(Writer& writer, char* at, const FieldDescriptor& field,
                                         Slot value) {
  if (is_text(field.type)) return write_text(writer.output, at, tag_of(field), value);
  at = write_tag(writer.output, at, tag_of(field));
  if (is_number(field.type)) return write_number(at, field.type, value);
  return Child::write(writer, wire::write_varint(at, writer.lengths.next()), message_in(value));
}

template <class Child>
ONNXWIRE_ALWAYS_INLINE char* write_field(Writer& writer, char* at, const FieldDescriptor& field,
                                         Slot slot, FieldSet present) {
  if (!field.repeated) {
    if ((present & field_set(field.number)) == 0) return at;
    return write_value<Child>(writer, at, field, slot);
  }
  if (!is_number(field.type)) {
    for (const Slot value : slots_in(slot)) {
      at = write_value<Child>(writer, at, field, value);
    }
    return at;
  }
  if (slot == 0) return at;
  return write_list(writer, at, field.type, tag_of(field), field.packed, slot);
}

ONNXWIRE_NEVER_INLINE std::uint64_t measure_by_table(Measurer& measurer, const Message& message,
                                                     int depth) {
  std::uint64_t size = 0;
  for (const FieldDescriptor& field : type_of(message).fields) {
    if (is_present(message, field)) size += measurer.field(message, field, depth);
  }
  return size + Measurer::unknown_fields(message);
}

ONNXWIRE_NEVER_INLINE char* write_by_table(Writer& writer, char* at, const Message& message) {
  for (const FieldDescriptor& field : type_of(message).fields) {
    if (is_present(message, field)) at = writer.field(at, message, field);
  }
  return writer.unknown_fields(at, message);
}

struct AnyType {
  static std::uint64_t measure(Measurer& measurer, const Message& message, int depth) {
    return measurer.message(message, depth);
  }
  static char* write(Writer& writer, char* at, const Message& message) {
    return writer.message(at, message);
  }
};

template <class M, class Numbers = CommonNumbers<M>>
struct Inlined;

template <class M>
struct Straight {
  ONNXWIRE_NEVER_INLINE static std::uint64_t measure(Measurer& measurer, const Message& message,
                                                     int depth) {
    return Inlined<M>::measure(measurer, message, depth);
  }
  ONNXWIRE_NEVER_INLINE static char* write(Writer& writer, char* at, const Message& message) {
    return Inlined<M>::write(writer, at, message);
  }
};

template <class M, int... Number>
struct Inlined<M, std::integer_sequence<int, Number...>> {
  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure(Measurer& measurer, const Message& message,
                                                      int depth) {
    if (Storage::extras(message) != nullptr) return measure_by_table(measurer, message, depth);
    std::uint64_t size = 0;
    (..., (size += measure_one<Number>(measurer, slots_of(message), depth)));
    return size;
  }

  ONNXWIRE_ALWAYS_INLINE static char* write(Writer& writer, char* at, const Message& message) {
    if (Storage::extras(message) != nullptr) return write_by_table(writer, at, message);
    (..., (at = write_one<Number>(writer, at, slots_of(message))));
    return at;
  }

 private:
  template <class T>
  static constexpr auto handler_for() {
    if constexpr (is_tiny<T>) {
      return std::type_identity<Inlined<T>>();
    } else if constexpr (std::is_base_of_v<Message, T>) {
      return std::type_identity<Straight<T>>();
    } else {
      return std::type_identity<AnyType>();
    }
  }

  template <int N>
  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure_one(Measurer& measurer, const Slot* slots,
                                                          int depth) {
    using Child = typename decltype(handler_for<FieldTypeOf<M, N>>())::type;
    constexpr FieldDescriptor field = Schema::field<M, N>();
    return measure_field<Child>(measurer, field, slots[field.internal.slot],
                                static_cast<FieldSet>(slots[0]), depth);
  }

  template <int N>
  ONNXWIRE_ALWAYS_INLINE static char* write_one(Writer& writer, char* at, const Slot* slots) {
    using Child = typename decltype(handler_for<FieldTypeOf<M, N>>())::type;
    constexpr FieldDescriptor field = Schema::field<M, N>();
    return write_field<Child>(writer, at, field, slots[field.internal.slot],
                              static_cast<FieldSet>(slots[0]));
  }
};

/// The types that large models have by the thousand. Straight-line code for the rest would only
/// make the library larger.
template <class Visit, class Otherwise>
auto with_frequent_type(const Message& message, Visit visit, Otherwise otherwise) {
  switch (type_of(message).internal.id) {
    case message_id<NodeProto>():
      return visit(Straight<NodeProto>());
    case message_id<AttributeProto>():
      return visit(Straight<AttributeProto>());
    case message_id<TensorProto>():
      return visit(Straight<TensorProto>());
    case message_id<ValueInfoProto>():
      return visit(Straight<ValueInfoProto>());
    case message_id<StringStringEntryProto>():
      return visit(Straight<StringStringEntryProto>());
    default:
      return otherwise();
  }
}

}  // namespace

void LengthQueue::grow() { small_.resize(small_.size() + 2048); }

void LengthQueue::keep_large(std::size_t place, std::uint64_t length) {
  large_.emplace_back(place, length);
}

void LengthQueue::rewind() {
  std::make_heap(large_.begin(), large_.end());  // A third of the code of std::sort.
  std::sort_heap(large_.begin(), large_.end());
  small_position_ = large_position_ = 0;
}

std::uint64_t Measurer::message(const Message& message, int depth) {
  prefetch_ahead(&message);  // Siblings mostly follow each other in the arena.
  return with_frequent_type(
      message, [&](auto type) { return type.measure(*this, message, depth); },
      [&] { return measure_by_table(*this, message, depth); });
}

std::uint64_t Measurer::field(const Message& message, const FieldDescriptor& field, int depth) {
  return measure_field<AnyType>(*this, field, slot_of(message, field), Storage::present(message),
                                depth);
}

std::uint64_t Measurer::unknown_fields(const Message& message) {
  std::uint64_t size = 0;
  for (const Slot slot : unknown_pieces_of(message)) size += text_in(slot).size();
  return size;
}

char* Writer::message(char* at, const Message& message) {
  prefetch_ahead(&message);
  prefetch_ahead(at);
  return with_frequent_type(
      message, [&](auto type) { return type.write(*this, at, message); },
      [&] { return write_by_table(*this, at, message); });
}

char* Writer::field(char* at, const Message& message, const FieldDescriptor& field) {
  return write_field<AnyType>(*this, at, field, slot_of(message, field), Storage::present(message));
}

char* Writer::unknown_fields(char* at, const Message& message) {
  for (const Slot slot : unknown_pieces_of(message)) {
    at = output.write(at, text_in(slot), owner_in(slot));
  }
  return at;
}

}  // namespace onnxwire::detail
