// Writers put fields in ascending order, so each frequent type gets straight-line code that expects
// its usual fields in that order: every branch then has a prediction of its own. A step that meets
// anything unusual declines by returning its position unchanged. The rules then take one field, and
// the steps start over.
#include "decode/fast_paths.hpp"

#include "decode/fast_values.hpp"

namespace onnxwire::detail::fast_path {
namespace {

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
