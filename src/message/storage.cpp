// The out-of-line half of the accessors.
#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

#include "base/endian.hpp"
#include "message/slots.hpp"

namespace onnxwire::detail {
namespace {

/// Stands as the owner of borrowed bytes, so that copies of the message go on borrowing them.
class Lender final : public Shared {
 public:
  bool owns_bytes() const noexcept override { return false; }
};

struct EditorLink {
  alignas(Slot) char editor[Storage::editor_size];
  EditorLink* next;
  int number;
};

template <class M>
constexpr Schema::Constant<M> default_instance(Slot{message_id<M>()} << type_shift);

const FieldDescriptor& field_of(const Message& message, int number) {
  return field_numbered(type_of(message), number);
}

Slot& open_slot(Message& message, SlotIndex index) {
  return *or_throw(try_open_slot(arena_of(message), message, index));
}

List& open_list(Message& message, const FieldDescriptor& field, std::size_t more) {
  Slot& slot = open_slot(message, field.internal.slot);
  return *or_throw(try_reserve(arena_of(message), slot, element_size(field.type), more));
}

}  // namespace

Slot Storage::store_text(Message& owner, std::string_view text) {
  return copy_text(arena_of(owner), text);
}

Slot Storage::store_bytes(Message& owner, const Bytes& bytes) {
  Shared* shared = Access::owner_of(bytes);
  const Ref<Shared> keeper(shared != nullptr ? retain(shared) : new Lender);
  return share_text(arena_of(owner), bytes.view(), keeper.get());
}

Slot Storage::store_empty(Message& owner, int number) {
  const Descriptor& type = *field_of(owner, number).message_type;
  return slot_for(or_throw(try_new_message(arena_of(owner), type)));
}

void Storage::set(Message& message, int number, Slot value) {
  const FieldDescriptor& field = field_of(message, number);
  open_slot(message, field.internal.slot) = value;
  mark_present(message, field);
}

void Storage::set_enum(Message& message, int number, int value) {
  if (field_of(message, number).enum_type->name_of(value).empty()) {
    panic("an enum field was set to a number that the enum lacks");
  }
  set(message, number, slot_from(value));
}

void* Storage::mutable_child(Message& message, int number) {
  const FieldDescriptor& field = field_of(message, number);
  if (!is_present(message, field)) set(message, number, store_empty(message, number));
  return address_in<void>(slot_of(message, field));
}

void Storage::clear(Message& message, int number) noexcept {
  const FieldDescriptor& field = field_of(message, number);
  if (slot_of(message, field) != 0) {
    const SlotIndex index = field.internal.slot;
    (index > 0 ? slots_of(message)[index] : extras(message)[-index]) = 0;
  }
  head_of(message) &= ~Slot{field_set(number)};
}

void* Storage::mutable_elements(Message& message, int number) {
  const FieldDescriptor& field = field_of(message, number);
  return slot_of(message, field) == 0 ? nullptr : open_list(message, field, 0).elements<void>();
}

void Storage::reserve(Message& message, int number, std::size_t count) {
  const FieldDescriptor& field = field_of(message, number);
  const std::size_t size = count_in(slot_of(message, field));
  if (count > size) open_list(message, field, count - size);
}

void* Storage::insert(Message& message, int number, std::size_t position, std::size_t count) {
  const FieldDescriptor& field = field_of(message, number);
  const std::size_t width = element_size(field.type);
  List& list = open_list(message, field, count);
  char* gap = list.elements<char>() + position * width;
  const std::size_t after_gap = list.size - position;
  extend(list, width, count);
  std::memmove(gap + count * width, gap, after_gap * width);
  return gap;
}

void Storage::erase(Message& message, int number, std::size_t position, std::size_t count) {
  if (count == 0) return;
  const FieldDescriptor& field = field_of(message, number);
  const std::size_t width = element_size(field.type);
  List& list = open_list(message, field, 0);
  char* gap = list.elements<char>() + position * width;
  std::memmove(gap, gap + count * width, (list.size - count - position) * width);
  truncate(list, width, list.size - count);
}

void* Storage::editor(Message& message, int number) {
  Slot& chain = open_slot(message, -editor_chain);
  for (auto* link = address_in<EditorLink>(chain); link != nullptr; link = link->next) {
    if (link->number == number) return link->editor;
  }
  void* memory = or_throw(arena_of(message).try_allocate(sizeof(EditorLink)));
  auto* link = new (memory) EditorLink{{}, address_in<EditorLink>(chain), number};
  chain = slot_for(link);
  return link->editor;
}

const void* Storage::default_child(const Message& message, int number) noexcept {
  // A table would be larger, for its relocations.
  switch (field_of(message, number).message_type->internal.id) {
#define ONNXWIRE_DEFAULT_INSTANCE(Type, name) \
  case message_id<Type>():                    \
    return &default_instance<Type>.message;
    ONNXWIRE_ALL_MESSAGES(ONNXWIRE_DEFAULT_INSTANCE)
#undef ONNXWIRE_DEFAULT_INSTANCE
    default:
      return nullptr;
  }
}

const void* Storage::expanded(Slot packed) {
  const PackedField& field = packed_in(packed);
  const bool is_usable = !is_varint(field.type) && little_endian_host &&
                         slot_for(field.payload.data) % element_size(field.type) == 0;
  return is_usable ? field.payload.data : lasting_elements(packed);
}

const void* Storage::lasting_elements(Slot slot) {
  if (!is_packed(slot)) return elements(slot);
  const PackedField& field = packed_in(slot);
  List* published = field.expanded.load(std::memory_order_acquire);
  if (published != nullptr) return published->elements<void>();

  const std::size_t width = element_size(field.type);
  if (field.count > std::numeric_limits<std::size_t>::max() / 2 / width) throw_out_of_memory();
  void* memory = or_throw(field.arena->allocate_concurrently(sizeof(List) + field.count * width));
  const auto size = static_cast<std::uint32_t>(std::min(field.count, longest_list));
  auto* list = new (memory) List{size, size};
  std::string_view payload(field.payload.data, field.payload.size);
  unpack(field.type, payload, list->elements<void>(), field.count);
  // Threads that race here each expand the field, and all return the first to finish.
  return (field.expanded.compare_exchange_strong(published, list) ? list : published)
      ->elements<void>();
}

}  // namespace onnxwire::detail
