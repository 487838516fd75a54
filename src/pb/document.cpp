#include "pb/document.hpp"

#include <cstring>

#include "base/out_of_memory.hpp"
#include "message/slots.hpp"
#include "onnxwire/limits.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/try.hpp"
#include "pb/decoder.hpp"
#include "pb/sources.hpp"
#include "pb/weights.hpp"

namespace onnxwire::detail::pb {
namespace {

Result<void> lend_message(Message& target, const MessageLite& source, int depth);

Result<void> lend_field(Message& target, const MessageLite& source, const FieldDescriptor& field,
                        int depth) {
  Arena& arena = arena_of(target);
  const auto view = [&](std::string_view text) {
    return or_throw(try_view_text(arena, text, nullptr));
  };
  const int number = field.number;
  if (field.repeated && is_number(field.type)) {
    const auto& list = slot<NumberList>(source, field);
    const auto count = static_cast<std::size_t>(list.size());
    std::memcpy(Storage::insert(target, number, 0, count), Access::elements(list),
                count * element_size(field.type));
  } else if (field.repeated) {
    Slot& list = *or_throw(try_open_slot(arena, target, field.internal.slot));
    for (const void* element : Access::elements(slot<PointerList>(source, field))) {
      const Slot value =
          is_text(field.type) ? view(text_at(element)) : Storage::store_empty(target, number);
      or_throw(try_append(arena, list, field.type, value));
      if (!is_text(field.type))
        ONNXWIRE_TRY(lend_message(*address_in<Message>(value), message_at(element), depth - 1));
    }
  } else if (field.type == FieldType::message) {
    auto* child = static_cast<Message*>(Storage::mutable_child(target, number));
    return lend_message(*child, *slot<ChildSlot>(source, field).message, depth - 1);
  } else if (is_number(field.type)) {
    Storage::set(target, number, slot<NumberSlot>(source, field).bits);
  } else {
    const Bytes* in_file =
        is_raw_data(source, field) ? only_in_file(slot<WeightSlot>(source, field)) : nullptr;
    Storage::set(
        target, number,
        in_file != nullptr ? Storage::store_bytes(target, *in_file) : view(text_of(source, field)));
  }
  return {};
}

Result<void> lend_message(Message& target, const MessageLite& source, int depth) {
  if (depth < 0) return {};
  const Descriptor& type = type_of(source);
  const FieldSet used = used_fields(source, Access::family(source).proto3);
  for (const FieldDescriptor& field : type.fields) {
    if ((used & field_set(field.number)) != 0)
      ONNXWIRE_TRY(lend_field(target, source, field, depth));
  }
  const bool is_tensor = type.internal.field_tied_to_origin != 0;
  if (Shared* origin = is_tensor ? reference_of(source).origin : nullptr) {
    or_throw(arena_of(target).try_keep(origin));
    *or_throw(try_open_slot(arena_of(target), target, -own_origin)) = slot_for(origin);
  }
  if (source.unknown_fields().empty()) return {};
  return target.merge_unknown_fields(source.unknown_fields());
}

}  // namespace

Result<Document<Message>> to_document(const MessageLite& message) {
  Document<Message> document(type_of(message));
  Arena& arena = arena_of(*document);
  or_throw(arena.try_keep(origin_of(message)));
  arena.origin = origin_of(message);
  ONNXWIRE_TRY(lend_message(*document, message, highest_max_depth));
  return document;
}

Result<void> merge_document(MessageLite& target, const Message& source) {
  ONNXWIRE_TRY_VALUE(const Bytes bytes, serialize(source));
  return Decoder(Access::family(target), borrow(bytes.view()), {}).merge_into(target);
}

}  // namespace onnxwire::detail::pb
