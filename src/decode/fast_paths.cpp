// Writers put fields in ascending order, so each frequent type gets straight-line code that expects
// its usual fields in that order: every branch then has a prediction of its own. A step that meets
// anything unusual declines by returning its position unchanged. The rules then take one field, and
// the steps start over.
#include "decode/fast_paths.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "wire/packed.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail::fast_path {
namespace {

using wire::byte_at;

/// The fields that get a step: the common ones, and the rare ones that some exporters write by the
/// thousand. Types without any are left to the rules, as each costs one to five kilobytes.
template <class M>
constexpr FieldSet fields_with_steps() {
  constexpr FieldSet common = Schema::common_fields<M>();
  if (std::is_same_v<M, NodeProto>) return common | field_set(6);
  if (std::is_same_v<M, AttributeProto>) return common | field_set(4, 7);
  if (std::is_same_v<M, TensorProto>) return common | field_set(4, 5, 7, 13, 14);
  if (std::is_same_v<M, ValueInfoProto>) return common | field_set(3, 4);
  return is_tiny<M> || is_one_of<M, GraphProto, TypeProto, StringStringEntryProto> ? common : 0;
}

/// The elements of a short run gather on the stack, so that their list is allocated exactly.
constexpr std::size_t batch_size = 8;

/// Null data if the length is malformed or reaches past `end`.
ONNXWIRE_NEVER_INLINE std::string_view read_long_payload(const char* at, const char* end) {
  std::uint64_t size = 0;
  at = wire::read_varint_bytewise(at, end, size, wire::protobuf_length_size);
  if (at == nullptr || size > static_cast<std::size_t>(end - at)) return {};
  return {at, static_cast<std::size_t>(size)};
}

/// Reads a length, and finds the payload that it announces within `end`. False to decline.
ONNXWIRE_ALWAYS_INLINE bool read_payload(const char* at, const char* end,
                                         std::string_view& payload) {
  const auto left = static_cast<std::size_t>(end - at);
  if (left != 0 && byte_at(at) < 0x80) [[likely]] {
    payload = {at + 1, byte_at(at)};
    return payload.size() < left;
  }
  if (left >= 2 && byte_at(at + 1) < 0x80) {
    payload = {at + 2, byte_at(at) - 0x80 + (byte_at(at + 1) << 7)};
    return payload.size() <= left - 2;
  }
  payload = read_long_payload(at, end);
  return payload.data() != nullptr;
}

ONNXWIRE_ALWAYS_INLINE const char* end_of(std::string_view payload) {
  return payload.data() + payload.size();
}

ONNXWIRE_NEVER_INLINE bool append_to_list(Arena& arena, Slot& slot, const void* elements,
                                          std::size_t width, std::size_t count) {
  void* added = try_extend(arena, slot, width, count);
  if (added != nullptr) std::memcpy(added, elements, count * width);
  return added != nullptr;
}

template <class Stored>
ONNXWIRE_ALWAYS_INLINE bool append_batch(Arena& arena, Slot& slot, const Stored* batch,
                                         std::size_t count) {
  if (count == 0) return true;
  if (slot != 0) [[unlikely]]
    return append_to_list(arena, slot, batch, sizeof(Stored), count);
  void* memory = arena.try_allocate(sizeof(List) + count * sizeof(Stored));
  if (memory == nullptr) return false;
  auto* list =
      new (memory) List{static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(count)};
  Stored* elements = list->elements<Stored>();
  elements[0] = batch[0];
  for (std::size_t i = 1; i < batch_size && i < count; ++i) elements[i] = batch[i];
  slot = slot_for(list);
  return true;
}

// The kinds of value. `read` takes the position after the tag, and returns null to decline.
// `count_run` counts the rest of a long run, and looks no further.

template <class Integer>
struct VarintValue {
  using Stored = Integer;

  ONNXWIRE_ALWAYS_INLINE static const char* read(Decoder& /*decoder*/, const char* at,
                                                 const char* end, Stored& out) {
    std::uint64_t value = 0;
    at = wire::read_varint(at, end, value);
    out = static_cast<Stored>(value);
    return at;
  }

  static std::size_t count_run(unsigned tag, const char* at, const char* end) {
    return wire::count_varint_run({at, static_cast<std::size_t>(end - at)}, tag);
  }
};

template <class Float, class Bits>
struct FixedValue {
  using Stored = Float;
  static constexpr std::ptrdiff_t size = sizeof(Bits);

  ONNXWIRE_ALWAYS_INLINE static const char* read(Decoder& /*decoder*/, const char* at,
                                                 const char* end, Stored& out) {
    if (end - at < size) return nullptr;
    out = std::bit_cast<Float>(load_little<Bits>(at));
    return at + size;
  }

  static std::size_t count_run(unsigned tag, const char* at, const char* end) {
    std::size_t count = 0;
    for (; end - at > size && byte_at(at) == tag; at += 1 + size) ++count;
    return count;
  }
};

struct TextValue {
  using Stored = Slot;

  ONNXWIRE_ALWAYS_INLINE static const char* read(Decoder& decoder, const char* at, const char* end,
                                                 Stored& out) {
    std::string_view text;
    if (!read_payload(at, end, text)) [[unlikely]]
      return nullptr;
    out = decoder.view_text(text);
    return out != 0 ? end_of(text) : nullptr;
  }

  static std::size_t count_run(unsigned tag, const char* at, const char* end) {
    std::size_t count = 0;
    for (std::string_view text; at != end && byte_at(at) == tag && read_payload(at + 1, end, text);
         at = end_of(text)) {
      ++count;
    }
    return count;
  }
};

template <FieldType Type>
constexpr auto value_kind() {
  if constexpr (Type == FieldType::int32 || Type == FieldType::enumeration) {
    return VarintValue<std::int32_t>();
  } else if constexpr (is_varint(Type)) {
    return VarintValue<std::int64_t>();
  } else if constexpr (Type == FieldType::float32) {
    return FixedValue<float, std::uint32_t>();
  } else if constexpr (Type == FieldType::float64) {
    return FixedValue<double, std::uint64_t>();
  } else {
    return TextValue();
  }
}

template <FieldType Type>
using ValueKind = decltype(value_kind<Type>());

/// Reads up to `room` elements into `out`, and moves `at` past them.
template <class Kind>
ONNXWIRE_ALWAYS_INLINE std::size_t read_elements(Decoder& decoder, unsigned tag, const char*& at,
                                                 const char* end, typename Kind::Stored* out,
                                                 std::size_t room) {
  std::size_t count = 0;
  for (; count < room && at != end && byte_at(at) == tag; ++count) {
    const char* next = Kind::read(decoder, at + 1, end, out[count]);
    if (next == nullptr) [[unlikely]]
      break;
    at = next;
  }
  return count;
}

/// As `read_elements`, for as long as the values take one or two bytes, which most ids do.
ONNXWIRE_NEVER_INLINE std::size_t read_small_varints(unsigned tag, const char*& position,
                                                     const char* end, std::int64_t* out,
                                                     std::size_t room) {
  const char* at = position;
  const std::size_t surely_whole = std::min(room, static_cast<std::size_t>(end - at) / 3);
  std::size_t count = 0;
  for (; count != surely_whole && byte_at(at) == tag; ++count) {
    const unsigned low = byte_at(at + 1);
    const unsigned high = byte_at(at + 2);
    if (low < 0x80) {
      out[count] = low;
      at += 2;
    } else if (high < 0x80) {
      out[count] = low - 0x80 + (high << 7);
      at += 3;
    } else {
      break;
    }
  }
  position = at;
  return count;
}

/// Counts first, so that the list grows once.
template <class Kind>
ONNXWIRE_NEVER_INLINE const char* read_long_run(Decoder& decoder, Slot& slot, unsigned tag,
                                                const char* at, const char* end) {
  using Stored = typename Kind::Stored;
  decoder.reading_to(end);
  const std::size_t expected = Kind::count_run(tag, at, end);
  auto* out = static_cast<Stored*>(try_extend(decoder.arena(), slot, sizeof(Stored), expected));
  if (out == nullptr) return decoder.fail_for_memory(at);
  std::size_t count = 0;
  if constexpr (std::is_same_v<Stored, std::int64_t>)
    count = read_small_varints(tag, at, end, out, expected);
  count += read_elements<Kind>(decoder, tag, at, end, out + count, expected - count);
  List& list = *address_in<List>(slot);
  truncate(list, sizeof(Stored), list.size - (expected - count));
  return at;
}

template <class Kind>
ONNXWIRE_NEVER_INLINE const char* read_values(Decoder& decoder, Slot& slot, unsigned tag,
                                              const char* at, const char* end) {
  typename Kind::Stored batch[batch_size];
  const std::size_t count = read_elements<Kind>(decoder, tag, at, end, batch, batch_size);
  if (!append_batch(decoder.arena(), slot, batch, count)) return decoder.fail_for_memory(at);
  if (count < batch_size || at == end || byte_at(at) != tag) return at;
  return read_long_run<Kind>(decoder, slot, tag, at, end);
}

/// Takes a packed field of a few varints, such as a shape. `at` is at its one-byte tag.
template <class Kind>
ONNXWIRE_NEVER_INLINE const char* read_few_packed(Decoder& decoder, Slot& slot, const char* at,
                                                  const char* end) {
  std::string_view payload;
  if (!read_payload(at + 1, end, payload) || payload.size() > batch_size * wire::max_varint_size) {
    return at;
  }
  typename Kind::Stored batch[batch_size];
  std::size_t count = 0;
  for (const char* next = payload.data(); next != end_of(payload);) {
    if (count == batch_size) return at;
    next = Kind::read(decoder, next, end_of(payload), batch[count++]);
    if (next == nullptr) return at;
  }
  return append_batch(decoder.arena(), slot, batch, count) ? end_of(payload) : at;
}

/// Takes the first piece of a field of weights that are floats. `at` is at its one-byte tag.
ONNXWIRE_NEVER_INLINE const char* view_floats(Decoder& decoder, Slot& slot, const char* at,
                                              const char* end) {
  std::string_view payload;
  if (slot != 0 || !read_payload(at + 1, end, payload)) return at;
  if (payload.empty() || payload.size() % sizeof(float) != 0) return at;
  slot = decoder.view_packed(FieldType::float32, payload, payload.size() / sizeof(float), true);
  return slot != 0 ? end_of(payload) : at;
}

template <class M>
ONNXWIRE_ALWAYS_INLINE const char* read_inline(Decoder& decoder, Message& message, const char* at,
                                               const char* end, int depth);

template <class M>
ONNXWIRE_NEVER_INLINE const char* read_by_steps(Decoder& decoder, Message& message, const char* at,
                                                const char* end, int depth) {
  return read_inline<M>(decoder, message, at, end, depth);
}

ONNXWIRE_NEVER_INLINE const char* read_all_by_rules(Decoder& decoder, Message& message,
                                                    const char* at, const char* end, int depth) {
  while (at != end && at != nullptr) at = decoder.read_by_rules(message, at, end, depth);
  return at;
}

/// A tiny type's steps are only inlined into those of its parent.
template <class M>
constexpr auto reader_of() {
  if constexpr (fields_with_steps<M>() != 0 && !is_tiny<M>) {
    return read_by_steps<M>;
  } else {
    return read_all_by_rules;
  }
}

ONNXWIRE_COLD const char* fail_in_field(Decoder& decoder, std::uint8_t type_id, unsigned tag,
                                        std::size_t index) {
  return decoder.fail_within(field_numbered(descriptors[type_id], static_cast<int>(tag >> 3)),
                             index);
}

/// Reads a submessage whose one-byte tag is at `at`. It declines to merge into one that is there.
template <class Child>
ONNXWIRE_ALWAYS_INLINE const char* read_child(Decoder& decoder, Slot& slot, const char* at,
                                              const char* end, int depth) {
  std::string_view payload;
  if (!read_payload(at + 1, end, payload) || depth == 0 || slot != 0) [[unlikely]]
    return at;
  Message* message = try_new_message<Child>(decoder.arena());
  if (message == nullptr) [[unlikely]]
    return at;
  slot = slot_for(message);
  if constexpr (is_tiny<Child>) {
    return read_inline<Child>(decoder, *message, payload.data(), end_of(payload), depth - 1);
  } else {
    return reader_of<Child>()(decoder, *message, payload.data(), end_of(payload), depth - 1);
  }
}

/// Reads the submessages that have `tag`, as the one at `at` does, into a list of a `parent_id`.
template <class Child>
ONNXWIRE_ALWAYS_INLINE const char* read_children(Decoder& decoder, Slot& slot, const char* at,
                                                 const char* end, int depth, unsigned tag,
                                                 std::uint8_t parent_id) {
  const auto is_next = [&] { return at != end && byte_at(at) == tag; };
  Slot batch[batch_size];
  for (;;) {
    std::size_t count = 0;
    do {
      batch[count] = 0;
      const char* next = read_child<Child>(decoder, batch[count], at, end, depth);
      if (next == nullptr) [[unlikely]]
        return fail_in_field(decoder, parent_id, tag, count_in(slot) + count);
      if (next == at) [[unlikely]]
        break;
      // These come in long lists. After a weight, what follows is likely another, and not mapped.
      if (is_one_of<Child, NodeProto, TensorProto, ValueInfoProto> && next - at < prefetch_distance)
        prefetch_ahead(next);
      at = next;
    } while (++count < batch_size && is_next());

    if (!append_batch(decoder.arena(), slot, batch, count)) [[unlikely]] {
      decoder.fail_for_memory(at);
      return fail_in_field(decoder, parent_id, tag, count_in(slot));
    }
    if (count < batch_size || !is_next()) return at;
    decoder.reading_to(at);
  }
}

/// One copy serves all the fields that hold such a list.
template <class Child>
ONNXWIRE_NEVER_INLINE const char* read_children_outlined(Decoder& decoder, Slot& slot,
                                                         const char* at, const char* end, int depth,
                                                         unsigned tag, std::uint8_t parent_id) {
  return read_children<Child>(decoder, slot, at, end, depth, tag, parent_id);
}

/// The fast path for field `Number` of message `M`.
template <class M, int Number>
struct Step {
  using Value = FieldTypeOf<M, Number>;
  static constexpr std::uint8_t id = message_id<M>();
  static constexpr FieldDescriptor field = Schema::field<M, Number>();
  static constexpr std::uint32_t tag = tag_of(field);
  static constexpr std::ptrdiff_t tag_size = wire::varint_size(tag);
  static_assert(tag_size == 1 || (!field.repeated && field.type != FieldType::message),
                "leave this field to the rules");

  ONNXWIRE_ALWAYS_INLINE static bool is_next(const char* at, const char* end) {
    if constexpr (tag_size == 1) return at != end && byte_at(at) == tag;
    return end - at >= 2 && byte_at(at) == ((tag & 0x7f) | 0x80) && byte_at(at + 1) == tag >> 7;
  }

  /// Moves `at` on if the field is next. False on an error.
  ONNXWIRE_ALWAYS_INLINE static bool take(Decoder& decoder, Message& message, FieldSet& present,
                                          const char*& at, const char* end, int depth) {
    if constexpr (field.repeated && is_varint(field.type) && !field.packed) {
      // Writers that use proto3 pack every list of numbers.
      if (at != end && byte_at(at) == wire::make_tag(Number, wire::WireType::delimited))
          [[unlikely]] {
        Slot& list = slots_of(message)[field.internal.slot];
        static_assert(field.internal.slot > 0);
        at = read_few_packed<ValueKind<field.type>>(decoder, list, at, end);
        return true;
      }
    }
    if (!is_next(at, end) || (present & field.internal.rivals) != 0) return true;
    if constexpr (field.internal.slot > 0) {
      return take_into(slots_of(message)[field.internal.slot], decoder, present, at, end, depth);
    } else {
      Slot* slot = try_open_slot(decoder.arena(), message, field.internal.slot);
      return slot == nullptr || take_into(*slot, decoder, present, at, end, depth);
    }
  }

 private:
  ONNXWIRE_ALWAYS_INLINE static bool take_into(Slot& slot, Decoder& decoder, FieldSet& present,
                                               const char*& at, const char* end, int depth) {
    if constexpr (field.packed) {
      if constexpr (field.type == FieldType::float32) {
        at = view_floats(decoder, slot, at, end);
      } else {
        at = read_few_packed<ValueKind<field.type>>(decoder, slot, at, end);
      }
      return true;
    } else if constexpr (field.repeated && field.type == FieldType::message) {
      if constexpr (is_one_of<Value, ValueInfoProto, StringStringEntryProto>) {
        at = read_children_outlined<Value>(decoder, slot, at, end, depth, tag, id);
      } else {
        at = read_children<Value>(decoder, slot, at, end, depth, tag, id);
      }
    } else if constexpr (field.repeated) {
      at = read_values<ValueKind<field.type>>(decoder, slot, tag, at, end);
      if (at == nullptr) fail_in_field(decoder, id, tag, count_in(slot));
    } else if constexpr (field.type == FieldType::message) {
      at = read_child<Value>(decoder, slot, at, end, depth);
      if (at == nullptr) fail_in_field(decoder, id, tag, 0);
      if (slot != 0) present |= field_set(Number);
    } else {
      at = value(decoder, slot, present, at, end);
      return true;
    }
    return at != nullptr;
  }

  ONNXWIRE_ALWAYS_INLINE static const char* value(Decoder& decoder, Slot& slot, FieldSet& present,
                                                  const char* at, const char* end) {
    typename ValueKind<field.type>::Stored value = {};
    const char* next = ValueKind<field.type>::read(decoder, at + tag_size, end, value);
    if (next == nullptr) [[unlikely]]
      return at;
    if constexpr (field.type == FieldType::enumeration) {
      constexpr int highest = enum_max<Value>();
      static_assert(enum_min<Value>() == 0 &&
                    enum_descriptor<Value>().values.size() == highest + 1);
      if (value < 0 || value > highest) [[unlikely]]
        return at;
    }
    slot = slot_from(value);
    present |= field_set(Number);
    return next;
  }
};

/// One pass through the steps.
template <class M, int... Number>
ONNXWIRE_ALWAYS_INLINE const char* take_steps(Decoder& decoder, Message& message, const char* at,
                                              const char* end, int depth,
                                              std::integer_sequence<int, Number...> /*numbers*/) {
  constexpr bool has_rivals = (... || (Step<M, Number>::field.internal.rivals != 0));
  FieldSet present = has_rivals ? Storage::present(message) : 0;
  static_cast<void>((... && Step<M, Number>::take(decoder, message, present, at, end, depth)));
  head_of(message) |= present;
  return at;
}

template <class M>
ONNXWIRE_ALWAYS_INLINE const char* read_inline(Decoder& decoder, Message& message, const char* at,
                                               const char* end, int depth) {
  for (;;) {
    at = take_steps<M>(decoder, message, at, end, depth, NumbersIn<fields_with_steps<M>()>());
    if (at == end || at == nullptr) [[likely]]
      return at;
    if constexpr (is_tiny<M>) return read_all_by_rules(decoder, message, at, end, depth);
    at = decoder.read_by_rules(message, at, end, depth);
    if (at == end || at == nullptr) return at;
  }
}

}  // namespace

const char* read_message(Decoder& decoder, Message& message, const char* at, const char* end,
                         int depth) {
#define ONNXWIRE_READER(Type, name) reader_of<Type>(),
  static constexpr decltype(&read_all_by_rules) readers[] = {
      ONNXWIRE_ALL_MESSAGES(ONNXWIRE_READER)};
#undef ONNXWIRE_READER
  return readers[type_id_of(message)](decoder, message, at, end, depth);
}

const char* read_run(Decoder& decoder, Slot& list, FieldType type, unsigned tag, const char* at,
                     const char* end) {
  if (is_text(type)) return read_values<TextValue>(decoder, list, tag, at, end);
  if (type == FieldType::float32)
    return read_values<ValueKind<FieldType::float32>>(decoder, list, tag, at, end);
  if (type == FieldType::int64)
    return read_values<ValueKind<FieldType::int64>>(decoder, list, tag, at, end);
  return at;  // Only fields that writers pack have the other types.
}

}  // namespace onnxwire::detail::fast_path
