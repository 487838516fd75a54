// Filling a message field by field, for the parsers of formats that name their fields.
#pragma once

#include <bit>

#include "message/slots.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {

/// Fails if another member of the field's oneof is set.
inline Result<void> require_no_rival(const Message& message, const FieldDescriptor& field) {
  const FieldSet rival = Storage::present(message) & field.internal.rivals;
  if (rival == 0) return {};
  return failure(ErrorCode::malformed, {"'", field.name, "' and '",
                                        type_of(message).find_field(std::countr_zero(rival))->name,
                                        "' exclude each other"});
}

/// Sets the field, or adds to it. False if there is no memory.
inline bool try_store(Arena& arena, Message& message, const FieldDescriptor& field, Slot value) {
  Slot* slot = try_open_slot(arena, message, field.internal.slot);
  if (slot == nullptr) return false;
  if (field.repeated) return try_append(arena, *slot, field.type, value);
  mark_present(message, field);
  *slot = value;
  return true;
}

}  // namespace onnxwire::detail
