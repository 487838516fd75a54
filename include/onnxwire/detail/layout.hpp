// How field values are stored. docs/architecture.md explains the choices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "onnxwire/detail/api.hpp"

namespace onnxwire::detail {

class Shared;

/// Every field takes one slot, which is zero while the field is absent. It holds a number's bits,
/// a text, the address of a message, or the address of a List or Packed.
using Slot = std::uint64_t;

template <class T>
T* address_in(Slot slot) noexcept {
  return reinterpret_cast<T*>(static_cast<std::uintptr_t>(slot));
}

inline Slot slot_for(const void* address) noexcept {
  return reinterpret_cast<std::uintptr_t>(address);
}

/// A short text fits its slot: `address << 16 | size << 1 | 1`. For any other, and where addresses
/// need more than 48 bits, the slot points to one of these.
struct LongText {
  const char* data;
  std::size_t size;
  Shared* owner;  ///< Keeps `data` alive for other documents. If null, they copy.
};

inline bool is_short_text(Slot slot) noexcept { return (slot & 1) != 0; }

inline std::string_view text_in(Slot slot) noexcept {
  if (is_short_text(slot)) {
    return {address_in<const char>(slot >> 16), static_cast<std::size_t>((slot & 0xffff) >> 1)};
  }
  if (slot == 0) return "";
  const auto* text = address_in<const LongText>(slot);
  return {text->data, text->size};
}

/// A repeated field. The elements follow: numbers as themselves, texts and messages as slots.
struct alignas(Slot) List {
  std::uint32_t size;
  std::uint32_t capacity;

  template <class T>
  T* elements() noexcept {
    return reinterpret_cast<T*>(this + 1);
  }
};

/// A repeated number field left as it came on the wire. Its slot has the lowest bit set.
struct alignas(Slot) Packed {
  std::size_t count;
  LongText payload;
};

inline bool is_packed(Slot slot) noexcept { return (slot & 1) != 0; }

inline std::size_t count_in(Slot slot) noexcept {
  if (is_packed(slot)) return address_in<const Packed>(slot - 1)->count;
  return slot == 0 ? 0 : address_in<const List>(slot)->size;
}

/// Where a field's slot is: so many slots after its message's head or, if negative, into the
/// message's extras.
using SlotIndex = int;

/// Extras are a second row of slots. A message has them once any rare field is present, even as
/// zero. Rare fields follow these.
enum ExtraSlot : SlotIndex {
  displaced_head,  ///< The message's head, whose own place now points to the extras.
  editor_chain,    ///< The objects that `mutable_x()` has handed out for repeated fields.
  unknown_pieces,  ///< A List of texts that, joined, are the unknown fields.
  own_origin,      ///< The origin of the document that the message was copied from, if it needs it.
  first_rare_slot,
};

/// A set of field numbers, one bit each.
using FieldSet = std::uint32_t;
inline constexpr int highest_field_number = 31;

template <class... Numbers>
constexpr FieldSet field_set(Numbers... numbers) {
  return (FieldSet{0} | ... | (FieldSet{1} << numbers));
}

constexpr SlotIndex slot_index(FieldSet common, int number) {
  int common_before = 0;
  for (int n = 1; n < number; ++n) common_before += static_cast<int>((common >> n) & 1);
  if (((common >> number) & 1) != 0) return 1 + common_before;
  return -(first_rare_slot + number - 1 - common_before);
}

}  // namespace onnxwire::detail
