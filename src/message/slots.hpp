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

/// The fields that are present, and perhaps some lists that have been emptied.
FieldSet used_fields(const Message& message) noexcept;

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

/// Whether the slot has a list without any room. No reader sees that, but copies keep it, so it
/// serves as a note: see `mark_as_replaced`.
inline bool is_mark(Slot list) noexcept {
  return list != 0 && address_in<const List>(list)->capacity == 0;
}

/// The place that `message` came from, or null: see `field_tied_to_origin`.
Shared* origin_of(const Message& message) noexcept;

/// The whole of a Packed, whose public part is what the inline accessors need.
struct PackedField : Packed {
  Arena* arena;
  FieldType type;
  bool canonical;                                 ///< The payload is what the encoder would write.
  mutable std::atomic<List*> expanded = nullptr;  ///< Made for readers; an edit takes it over.
};

inline const PackedField& packed_in(Slot slot) noexcept {
  return *address_in<const PackedField>(slot - 1);
}

/// Fills the row of a message that was just constructed in the arena's current block.
ONNXWIRE_ALWAYS_INLINE Message* start_empty(Message* message, const Arena& arena, std::uint8_t id,
                                            std::size_t common_slots) noexcept {
  Slot* slots = slots_of(*message);
  const Slot distance = slot_for(message) - slot_for(arena.current_block());
  slots[0] = Slot{id} << type_shift | distance * ((Slot{1} << distance_shift) / Arena::alignment);
  std::memset(slots + 1, 0, common_slots * sizeof(Slot));
  return message;
}

template <class M>
ONNXWIRE_ALWAYS_INLINE Message* try_new_message(Arena& arena) noexcept {
  void* memory = arena.try_allocate(sizeof(M));
  if (memory == nullptr) [[unlikely]]
    return nullptr;
  constexpr std::uint8_t id = message_id<M>();
  return start_empty(Schema::construct<M>(memory), arena, id, sizeof(M) / sizeof(Slot) - 1);
}

Message* try_new_message(Arena& arena, const Descriptor& type) noexcept;

/// The slot, after making the message's extras if it is one of them.
Slot* try_open_slot(Arena& arena, Message& message, SlotIndex index) noexcept;

/// Marks a singular field as present, and clears its rivals in a oneof.
void mark_present(Message& message, const FieldDescriptor& field) noexcept;

Slot try_view_as_long_text(Arena& arena, std::string_view text, Shared* owner) noexcept;

/// Addresses are wider where pointers carry tags, as on Android. Tests define
/// ONNXWIRE_WIDE_ADDRESSES to take that path on any machine.
inline bool fits_slot(std::string_view text) noexcept {
#if defined(ONNXWIRE_WIDE_ADDRESSES)
  constexpr int address_bits = 0;
#else
  constexpr int address_bits = 48;
#endif
  return text.size() < long_text_size && slot_for(text.data()) >> address_bits == 0;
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

/// Adds `count` elements, for which the list has room, and returns the first for filling.
inline void* extend(List& list, std::size_t element_size, std::size_t count) noexcept {
  char* added = list.elements<char>() + list.size * element_size;
  Arena::unpoison(added, count * element_size);
  list.size += static_cast<std::uint32_t>(count);
  return added;
}

/// `try_reserve`, and then `extend`.
void* try_extend(Arena& arena, Slot& slot, std::size_t element_size, std::size_t count) noexcept;

/// Drops the elements from `size` on.
inline void truncate(List& list, std::size_t element_size, std::size_t size) noexcept {
  Arena::poison(list.elements<char>() + size * element_size, (list.size - size) * element_size);
  list.size = static_cast<std::uint32_t>(size);
}

/// Takes back what is added to a list of texts or messages during its life, unless told to keep it.
class Additions {
 public:
  explicit Additions(const Slot& list) noexcept : list_(&list), size_(count_in(list)) {}
  Additions(const Additions&) = delete;
  Additions& operator=(const Additions&) = delete;
  ~Additions() {
    if (list_ != nullptr && *list_ != 0) truncate(*address_in<List>(*list_), sizeof(Slot), size_);
  }

  void keep() noexcept { list_ = nullptr; }

 private:
  const Slot* list_;
  std::size_t size_;
};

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
