#include "message/slots.hpp"

#include <algorithm>
#include <limits>
#include <new>

#include "base/endian.hpp"
#include "wire/packed.hpp"

namespace onnxwire::detail {

Message* try_new_message(Arena& arena, const Descriptor& type) noexcept {
  const auto& layout = type.internal;
  void* memory = arena.try_allocate((1 + std::size_t{layout.common_slots}) * sizeof(Slot));
  if (memory == nullptr) return nullptr;
  Message* message = nullptr;
  switch (layout.id) {
#define ONNXWIRE_CONSTRUCT(Type, name)         \
  case message_id<Type>():                     \
    message = Schema::construct<Type>(memory); \
    break;
    ONNXWIRE_ALL_MESSAGES(ONNXWIRE_CONSTRUCT)
#undef ONNXWIRE_CONSTRUCT
    default:
      return nullptr;
  }
  return start_empty(message, arena, layout.id, layout.common_slots);
}

Slot* try_open_slot(Arena& arena, Message& message, SlotIndex index) noexcept {
  if (index > 0) return slots_of(message) + index;
  constexpr SlotIndex references =
      Schema::field<TensorProto, field_tied_to_origin<TensorProto>>().internal.slot;
  static_assert(references < 0);
  if (index == references && type_id_of(message) == message_id<TensorProto>())
    arena.may_have_references = true;
  Slot* extras = Storage::extras(message);
  if (extras == nullptr) {
    const std::size_t size = type_of(message).internal.extra_slots * sizeof(Slot);
    extras = static_cast<Slot*>(arena.try_allocate(size));
    if (extras == nullptr) return nullptr;
    std::memset(extras, 0, size);
    extras[displaced_head] = slots_of(message)[0];
    slots_of(message)[0] = slot_for(extras) + 1;
  }
  return extras - index;
}

FieldSet used_fields(const Message& message) noexcept {
  const Descriptor& type = type_of(message);
  FieldSet used = Storage::present(message);
  for (FieldSet lists = type.internal.lists; lists != 0; lists &= lists - 1) {
    const int number = std::countr_zero(lists);
    if (slot_of(message, field_numbered(type, number)) != 0) used |= field_set(number);
  }
  return used;
}

void mark_present(Message& message, const FieldDescriptor& field) noexcept {
  if (const FieldSet rival = Storage::present(message) & field.internal.rivals; rival != 0) {
    Storage::clear(message, std::countr_zero(rival));
  }
  head_of(message) |= field_set(field.number);
}

Slot try_view_as_long_text(Arena& arena, std::string_view text, Shared* owner) noexcept {
  void* memory = arena.try_allocate(sizeof(LongText));
  if (memory == nullptr) return 0;
  return slot_for(new (memory) LongText{text.data(), text.size(), owner});
}

Slot copy_text(Arena& arena, std::string_view text) {
  if (text.size() >= long_text_size) {
    const Bytes copy(text.data(), text.size());
    return share_text(arena, copy.view(), Access::owner_of(copy));
  }
  if (text.empty()) return or_throw(try_view_text(arena, "", nullptr));
  auto* copy = static_cast<char*>(or_throw(arena.try_allocate(text.size())));
  std::memcpy(copy, text.data(), text.size());
  return or_throw(try_view_text(arena, {copy, text.size()}, nullptr));
}

Slot share_text(Arena& arena, std::string_view text, Shared* owner) {
  or_throw(arena.try_keep(owner));
  arena.count_viewed(text.size());
  return or_throw(try_view_as_long_text(arena, text, owner));
}

Shared* origin_of(const Message& message) noexcept {
  if (is_default_instance(message)) return nullptr;
  const Slot own = Storage::get(message, -own_origin);
  return own != 0 ? address_in<Shared>(own) : arena_of(message).origin;
}

Slot try_view_packed(Arena& arena, FieldType type, const Packed& packed, bool canonical) noexcept {
  void* memory = arena.try_allocate(sizeof(PackedField));
  if (memory == nullptr) return 0;
  return slot_for(new (memory) PackedField{packed, &arena, type, canonical}) + 1;
}

List* try_reserve(Arena& arena, Slot& slot, std::size_t element_size, std::size_t more) noexcept {
  const std::size_t size = count_in(slot);
  if (is_packed(slot) && more == 0 && size <= longest_list) {
    if (List* expanded = packed_in(slot).expanded.load()) slot = slot_for(expanded);
  }
  List* old = is_packed(slot) ? nullptr : address_in<List>(slot);
  if (old != nullptr && more <= old->capacity - size) return old;

  const std::size_t most =
      std::min(longest_list, std::numeric_limits<std::size_t>::max() / 2 / element_size);
  if (size > most || more > most - size) return nullptr;
  const std::size_t capacity = std::min(std::max(size + more, old != nullptr ? 2 * size : 0), most);
  void* memory = arena.try_allocate(sizeof(List) + capacity * element_size);
  if (memory == nullptr) return nullptr;

  auto* list =
      new (memory) List{static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(capacity)};
  if (old != nullptr) {
    std::memcpy(list->elements<char>(), old->elements<char>(), size * element_size);
  } else if (is_packed(slot)) {
    const PackedField& packed = packed_in(slot);
    std::string_view payload(packed.payload.data, packed.payload.size);
    unpack(packed.type, payload, list->elements<char>(), size);
  }
  Arena::poison(list->elements<char>() + size * element_size, (capacity - size) * element_size);
  slot = slot_for(list);
  return list;
}

void* try_extend(Arena& arena, Slot& slot, std::size_t element_size, std::size_t count) noexcept {
  List* list = try_reserve(arena, slot, element_size, count);
  return list == nullptr ? nullptr : extend(*list, element_size, count);
}

bool try_append(Arena& arena, Slot& list, FieldType type, Slot value) noexcept {
  void* added = try_extend(arena, list, element_size(type), 1);
  if (added != nullptr) store_element(type, added, 0, value);
  return added != nullptr;
}

void unpack(FieldType type, std::string_view& payload, void* out, std::size_t count) noexcept {
  auto* bytes = static_cast<char*>(out);
  const std::size_t width = element_size(type);
  if (!is_varint(type)) {
    std::memcpy(bytes, payload.data(), count * width);
    swap_all_on_big_endian(bytes, count * width, width);
    payload.remove_prefix(count * width);
  } else if (width == 4) {
    wire::decode_varints<std::uint32_t>(payload, bytes, count);
  } else {
    wire::decode_varints<std::uint64_t>(payload, bytes, count);
  }
}

}  // namespace onnxwire::detail
