// Making messages and the values of their slots. Functions named try_* return null or zero when
// the arena has no memory; the decoder reports that, and edits throw.
#pragma once

#include <atomic>
#include <cstring>
#include <span>
#include <string_view>

#include "message/arena.hpp"
#include "message/schema.hpp"

namespace onnxwire::detail {

// A head: presence bits, then the type's id, then the distance from the start of the block.
inline constexpr int type_shift = 32;
inline constexpr int distance_shift = 38;
inline constexpr Slot presence_bits = (Slot{1} << type_shift) - 1;
static_assert(message_count <= 1 << (distance_shift - type_shift));

/// Texts this long are shared between documents instead of copied.
inline constexpr std::size_t long_text_size = 1024;

/// So that `x_size()` can be an int.
inline constexpr std::size_t longest_list = 0x7fff'ffff;

/// The head, and after it the common fields.
inline Slot* slots_of(Message& message) noexcept { return reinterpret_cast<Slot*>(&message); }
inline const Slot* slots_of(const Message& message) noexcept {
  return reinterpret_cast<const Slot*>(&message);
}

inline Slot& head_of(Message& message) noexcept {
  Slot* extras = Storage::extras(message);
  return extras != nullptr ? extras[displaced_head] : slots_of(message)[0];
}

inline std::size_t type_id_of(const Message& message) noexcept {
  constexpr std::size_t id_bits = (1 << (distance_shift - type_shift)) - 1;
  return static_cast<std::size_t>(Storage::head(message) >> type_shift) & id_bits;
}

inline const Descriptor& type_of(const Message& message) noexcept {
  return descriptors[type_id_of(message)];
}

/// Not for default instances, which have none.
inline Arena& arena_of(const Message& message) noexcept {
  const Slot distance = (Storage::head(message) >> distance_shift) * Arena::alignment;
  return *address_in<const Arena::Block>(slot_for(&message) - distance)->arena;
}

inline bool is_default_instance(const Message& message) noexcept {
  return Storage::head(message) >> distance_shift == 0;
}

inline Slot slot_of(const Message& message, const FieldDescriptor& field) noexcept {
  return Storage::get(message, field.internal.slot);
}

inline bool is_present(const Message& message, const FieldDescriptor& field) noexcept {
  if (field.repeated) return count_in(slot_of(message, field)) != 0;
  return (Storage::present(message) & field_set(field.number)) != 0;
}

/// The elements of a list of texts or messages.
inline std::span<const Slot> slots_in(Slot list) noexcept {
  if (list == 0) return {};
  return {address_in<List>(list)->elements<const Slot>(), address_in<List>(list)->size};
}

inline std::span<const Slot> unknown_pieces_of(const Message& message) noexcept {
  return slots_in(Storage::get(message, -unknown_pieces));
}

/// What keeps a text alive for other documents, or null.
inline Shared* owner_in(Slot text) noexcept {
  return text == 0 || is_short_text(text) ? nullptr : address_in<const LongText>(text)->owner;
}

/// Where `tensor` finds its external data, or null.
Shared* origin_of(const Message& tensor) noexcept;

/// The whole of a Packed, whose public part is what the inline accessors need.
struct PackedField : Packed {
  Arena* arena;
  FieldType type;
  bool canonical;  ///< The payload is what the encoder would write.
  mutable std::atomic<const void*> expanded = nullptr;
};

inline const PackedField& packed_in(Slot slot) noexcept {
  return *address_in<const PackedField>(slot - 1);
}

ONNXWIRE_ALWAYS_INLINE Message* try_new_message(Arena& arena, std::uint8_t id,
                                                std::size_t common_slots) noexcept {
  auto* slots = static_cast<Slot*>(arena.try_allocate((1 + common_slots) * sizeof(Slot)));
  if (slots == nullptr) [[unlikely]]
    return nullptr;
  const Slot distance = slot_for(slots) - slot_for(arena.current_block());
  slots[0] = Slot{id} << type_shift | distance / Arena::alignment << distance_shift;
  std::memset(slots + 1, 0, common_slots * sizeof(Slot));
  return reinterpret_cast<Message*>(slots);
}

Message* try_new_message(Arena& arena, const Descriptor& type) noexcept;

/// The slot, after making the message's extras if it is one of them.
Slot* try_open_slot(Arena& arena, Message& message, SlotIndex index) noexcept;

/// Marks a singular field as present, and clears its rivals in a oneof.
void mark_present(Message& message, const FieldDescriptor& field) noexcept;

Slot try_view_as_long_text(Arena& arena, std::string_view text, Shared* owner) noexcept;

inline bool fits_slot(std::string_view text) noexcept {
  return text.size() < long_text_size && slot_for(text.data()) >> 48 == 0;
}

inline Slot short_text_slot(std::string_view text) noexcept {
  return slot_for(text.data()) << 16 | Slot{text.size()} << 1 | 1;
}

/// A slot that views `text`, which the arena or its user keeps alive.
inline Slot try_view_text(Arena& arena, std::string_view text, Shared* owner) noexcept {
  return fits_slot(text) ? short_text_slot(text) : try_view_as_long_text(arena, text, owner);
}

/// A copy of `text`. A long one gets memory of its own, which later copies share.
Slot copy_text(Arena& arena, std::string_view text);

/// A view of `text`, for which `arena` keeps `owner` alive.
Slot share_text(Arena& arena, std::string_view text, Shared* owner);

Slot try_view_packed(Arena& arena, FieldType type, const Packed& packed, bool canonical) noexcept;

/// Makes `slot` a List with room for `more` elements, expanding it if it is a Packed. A first
/// allocation is exact and later ones double. Old arrays stay readable.
List* try_reserve(Arena& arena, Slot& slot, std::size_t element_size, std::size_t more) noexcept;

/// An element of a List, or of an unpacked array, in the form of a singular field's slot.
inline Slot element_as_slot(FieldType type, const void* elements, std::size_t index) noexcept {
  const char* at = static_cast<const char*>(elements) + index * element_size(type);
  if (element_size(type) == sizeof(Slot)) {
    Slot slot = 0;
    std::memcpy(&slot, at, sizeof slot);
    return slot;
  }
  std::uint32_t bits = 0;
  std::memcpy(&bits, at, sizeof bits);
  return type == FieldType::int32 ? slot_from(static_cast<std::int32_t>(bits)) : bits;
}

inline void store_element(FieldType type, void* elements, std::size_t index, Slot value) noexcept {
  char* at = static_cast<char*>(elements) + index * element_size(type);
  if (element_size(type) == sizeof(Slot)) {
    std::memcpy(at, &value, sizeof value);
  } else {
    const auto bits = static_cast<std::uint32_t>(value);
    std::memcpy(at, &bits, sizeof bits);
  }
}

bool try_append(Arena& arena, Slot& list, FieldType type, Slot value) noexcept;

/// Writes the next `count` elements of a Packed's payload in the machine's order, and removes them
/// from `payload`.
void unpack(FieldType type, std::string_view& payload, void* out, std::size_t count) noexcept;

}  // namespace onnxwire::detail
