// Writing a message backwards, in one pass: the frequent types by templates, and all else by table.
#include <algorithm>
#include <span>

#include "encode/backwards.hpp"
#include "encode/fast_paths.hpp"
#include "encode/frequent_types.hpp"
#include "message/values.hpp"

namespace onnxwire::detail::fast_path {
namespace {

using PrependFields = char* (*)(Backwards& out, char* at, const Message& message, int depth);

char* prepend_message(Backwards& out, char* at, const Message& message, int depth);

/// Starts loading what a pass from high addresses to low will reach a little after `address`.
ONNXWIRE_ALWAYS_INLINE void prefetch_behind(Slot address) {
  prefetch_ahead(address_in<void>(address - Slot{2} * prefetch_distance));
}

/// The length and tag of the contents from `at` to `end`.
ONNXWIRE_ALWAYS_INLINE char* prepend_header(Backwards& out, char* at, const char* end,
                                            std::uint32_t tag) {
  const auto length = static_cast<std::uint64_t>(end - at);
  return prepend_tag(prepend_varint(out.make_room(at), length), tag);
}

// The elements of a list, each with a one-byte `tag` in front. `Schema::field` makes sure of that.

ONNXWIRE_NEVER_INLINE char* prepend_texts(Backwards& out, char* at, Slot list, char tag) {
  const std::span<const Slot> texts = slots_in(list);
  if (!out.has_room(at, texts.size())) return out.fail();
  for (std::size_t i = texts.size(); i-- > 0;) {
    at = prepend_text_inline(out, at, texts[i]);
    *--at = tag;
  }
  return at;
}

ONNXWIRE_NEVER_INLINE char* prepend_integers(Backwards& out, char* at, Slot list, char tag) {
  constexpr std::size_t between_checks = backwards_slack / (2 + wire::max_varint_size);
  const Slot* const first = slots_in(list).data();
  for (const Slot* next = first + slots_in(list).size(); next != first;) {
    if (at < out.floor) return out.fail();
    const Slot* const stop =
        next - std::min(static_cast<std::size_t>(next - first), between_checks);
    do {
      const Slot value = *--next;
      if (value < wire::three_byte_varints) [[likely]] {
        // Without a branch, as sizes of one and two bytes often alternate at random.
        const Slot two_bytes = (value + 0x3f80) / wire::three_byte_varints;
        const Slot both = value + (value & 0x3f80) + 0x80;
        store_little(at - 2, static_cast<std::uint16_t>(two_bytes != 0 ? both : value << 8));
        at -= 1 + two_bytes;
      } else {
        at = prepend_long_varint(at, value);
      }
      *--at = tag;
    } while (next != stop);
  }
  return at;
}

char* prepend_packed(Backwards& out, char* at, FieldType type, Slot list) {
  if (is_packed(list) && packed_in(list).canonical) {
    return out.prepend(at, {packed_in(list).payload.data, packed_in(list).payload.size});
  }
  // Reading the elements would expand them for good. The rules convert them piece by piece.
  if (is_packed(list) && count_in(list) > largest_small_child) return out.fail();
  if (!out.has_room(at, count_in(list))) return out.fail();
  const auto* elements = static_cast<const char*>(Storage::elements(list));
  if (!is_varint(type) && little_endian_host) {
    return out.prepend(at, {elements, count_in(list) * element_size(type)});
  }
  for (std::size_t i = count_in(list); i-- > 0;) {
    at = prepend_number(out.make_room(at), type, element_as_slot(type, elements, i));
  }
  return at;
}

ONNXWIRE_NEVER_INLINE char* prepend_floats(Backwards& out, char* at, Slot list, char tag) {
  const float* floats = address_in<List>(list)->elements<float>();
  if (!out.has_room(at, count_in(list) * (1 + sizeof(float)))) return out.fail();
  for (std::size_t i = count_in(list); i-- > 0;) {
    at -= 1 + sizeof(float);
    *at = tag;
    store_little(at + 1, std::bit_cast<std::uint32_t>(floats[i]));
  }
  return at;
}

char* prepend_field(Backwards& out, char* at, const Message& message, const FieldDescriptor& field,
                    int depth) {
  const std::uint32_t tag = tag_of(field);
  const Slot slot = slot_of(message, field);
  if (field.repeated && count_in(slot) == 0) return at;
  if (field.packed) return prepend_header(out, prepend_packed(out, at, field.type, slot), at, tag);
  if (field.type == FieldType::message) {
    const std::span<const Slot> children = field.repeated ? slots_in(slot) : std::span(&slot, 1);
    for (std::size_t i = children.size(); i-- > 0 && !out.failed;) {
      at = prepend_header(out, prepend_message(out, at, message_in(children[i]), depth - 1), at,
                          tag);
    }
    return at;
  }
  if (!field.repeated) {
    at = is_text(field.type) ? prepend_text(out, at, slot)
                             : prepend_number(out.make_room(at), field.type, slot);
    return prepend_tag(at, tag);
  }
  if (is_text(field.type)) return prepend_texts(out, at, slot, static_cast<char>(tag));
  if (field.type == FieldType::float32)
    return prepend_floats(out, at, slot, static_cast<char>(tag));
  return prepend_integers(out, at, slot, static_cast<char>(tag));
}

/// `numbers` may have `unknown_bit`.
ONNXWIRE_NEVER_INLINE char* prepend_by_table(Backwards& out, char* at, const Message& message,
                                             FieldSet numbers, int depth) {
  if ((numbers & unknown_bit) != 0) {
    const std::span<const Slot> pieces = unknown_pieces_of(message);
    for (std::size_t i = pieces.size(); i-- > 0 && !out.failed;)
      at = out.prepend(at, text_in(pieces[i]));
  }
  const Descriptor& type = type_of(message);
  for (numbers &= ~unknown_bit; numbers != 0;) {
    const int number = highest_field_number - std::countl_zero(numbers);
    numbers ^= field_set(number);
    at = prepend_field(out, at, message, field_numbered(type, number), depth);
  }
  return at;
}

char* prepend_infrequent(Backwards& out, char* at, const Message& message, int depth) {
  if (depth < 0) return out.fail();
  return prepend_by_table(out, at, message, used_fields(message) | unknown_bit, depth);
}

template <class M, int... Number>
ONNXWIRE_ALWAYS_INLINE char* prepend_inline(Backwards& out, char* at, const Message& message,
                                            int depth,
                                            std::integer_sequence<int, Number...> common);

template <class M>
ONNXWIRE_NEVER_INLINE char* prepend_outlined(Backwards& out, char* at, const Message& message,
                                             int depth) {
  return prepend_inline<M>(out, at, message, depth, Descending<M>());
}

template <class Child>
ONNXWIRE_ALWAYS_INLINE char* prepend_child(Backwards& out, char* end, Slot child, std::uint32_t tag,
                                           int depth) {
  char* at = nullptr;
  if constexpr (is_tiny<Child>) {
    at = prepend_inline<Child>(out, end, message_in(child), depth - 1, Descending<Child>());
  } else {
    at = prepend_outlined<Child>(out, end, message_in(child), depth - 1);
  }
  return prepend_header(out, at, end, tag);
}

/// A common field, and the rare fields just before it.
template <class M, int Number>
ONNXWIRE_ALWAYS_INLINE char* prepend_step(Backwards& out, char* at, const Message& message,
                                          FieldSet marked, int depth) {
  using Value = FieldTypeOf<M, Number>;
  constexpr FieldDescriptor field = Schema::field<M, Number>();
  constexpr std::uint32_t tag = tag_of(field);
  constexpr FieldSet rare = rare_before<M, Number>();
  static_assert(!field.repeated || (!field.packed && element_size(field.type) == sizeof(Slot)),
                "make this field a rare one");

  const Slot slot = slots_of(message)[field.internal.slot];
  if (field.repeated ? slot != 0 : (marked & field_set(Number)) != 0) {
    if constexpr (field.type == FieldType::message && field.repeated) {
      const Slot* const first = slots_in(slot).data();
      for (const Slot* next = first + slots_in(slot).size(); next != first && !out.failed;) {
        // A graph's children mostly follow each other in the arena.
        if constexpr (std::is_same_v<M, GraphProto>) prefetch_behind(next[-1]);
        at = prepend_child<Value>(out, at, *--next, tag, depth);
      }
    } else if constexpr (field.type == FieldType::message) {
      at = prepend_child<Value>(out, at, slot, tag, depth);
    } else if constexpr (field.repeated) {
      at = (is_text(field.type) ? prepend_texts : prepend_integers)(out, at, slot, char{tag});
    } else if constexpr (is_text(field.type)) {
      at = prepend_tag(prepend_text(out, at, slot), tag);
    } else {
      at = prepend_tag(prepend_number(out.make_room(at), field.type, slot), tag);
    }
  }
  if ((marked & rare) != 0) [[unlikely]]
    at = prepend_by_table(out, at, message, marked & rare, depth);
  return at;
}

template <class M, int... Number>
ONNXWIRE_ALWAYS_INLINE char* prepend_inline(Backwards& out, char* at, const Message& message,
                                            int depth,
                                            std::integer_sequence<int, Number...> /*common*/) {
  if (depth < 0) [[unlikely]]
    return out.fail();
  constexpr FieldSet rest = rare_at_end<M>();
  const FieldSet marked = marked_fields<M>(message);
  if ((marked & rest) != 0) [[unlikely]]
    at = prepend_by_table(out, at, message, marked & rest, depth);
  (..., (at = prepend_step<M, Number>(out, at, message, marked, depth)));
  return at;
}

char* prepend_message(Backwards& out, char* at, const Message& message, int depth) {
  const auto pick = []<class M>(std::type_identity<M>) { return &prepend_outlined<M>; };
  return for_frequent_type<PrependFields>(message, prepend_infrequent, pick)(out, at, message,
                                                                             depth);
}

}  // namespace

std::optional<std::string_view> write_backwards(const Message& message, char* buffer,
                                                std::size_t size, int depth) {
  Backwards out = {buffer + backwards_slack};
  char* const end = out.floor + size;
  const char* start = prepend_message(out, end, message, depth);
  if (out.failed) return std::nullopt;
  return std::string_view(start, static_cast<std::size_t>(end - start));
}

}  // namespace onnxwire::detail::fast_path
