// The part of the decoder's fast half that reads numbers and texts, alone and in runs. It is only
// for fast_paths.cpp: its functions are static so that the compiler may fit the calls to them.
#pragma once

#include <algorithm>
#include <cstring>
#include <new>

#include "decode/decoder.hpp"
#include "wire/packed.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail::fast_path {

using wire::byte_at;

/// The elements of a short run gather on the stack, so that their list is allocated exactly.
inline constexpr std::size_t batch_size = 8;

/// Null data if the length is malformed or reaches past `end`.
ONNXWIRE_NEVER_INLINE static std::string_view read_long_payload(const char* at, const char* end) {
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

ONNXWIRE_NEVER_INLINE static bool append_to_list(Arena& arena, Slot& slot, const void* elements,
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
ONNXWIRE_NEVER_INLINE static std::size_t read_small_varints(unsigned tag, const char*& position,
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
ONNXWIRE_NEVER_INLINE static const char* read_long_run(Decoder& decoder, Slot& slot, unsigned tag,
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
ONNXWIRE_NEVER_INLINE static const char* read_values(Decoder& decoder, Slot& slot, unsigned tag,
                                                     const char* at, const char* end) {
  typename Kind::Stored batch[batch_size];
  const std::size_t count = read_elements<Kind>(decoder, tag, at, end, batch, batch_size);
  if (!append_batch(decoder.arena(), slot, batch, count)) return decoder.fail_for_memory(at);
  if (count < batch_size || at == end || byte_at(at) != tag) return at;
  return read_long_run<Kind>(decoder, slot, tag, at, end);
}

/// Takes a packed field of a few varints, such as a shape. `at` is at its one-byte tag.
template <class Kind>
ONNXWIRE_NEVER_INLINE static const char* read_few_packed(Decoder& decoder, Slot& slot,
                                                         const char* at, const char* end) {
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
ONNXWIRE_NEVER_INLINE static const char* view_floats(Decoder& decoder, Slot& slot, const char* at,
                                                     const char* end) {
  std::string_view payload;
  if (slot != 0 || !read_payload(at + 1, end, payload)) return at;
  if (payload.empty() || payload.size() % sizeof(float) != 0) return at;
  slot = decoder.view_packed(FieldType::float32, payload, payload.size() / sizeof(float), true);
  return slot != 0 ? end_of(payload) : at;
}

}  // namespace onnxwire::detail::fast_path
