// Reading any field as a sequence of slots, whatever its label and storage.
#pragma once

#include <algorithm>

#include "message/slots.hpp"

namespace onnxwire::detail {

/// Goes once through the values of a field: none or one for a singular field. It never expands a
/// Packed. The field must not be edited meanwhile.
class ValueReader {
 public:
  ValueReader(const Message& message, const FieldDescriptor& field) noexcept
      : ValueReader(field.type, field.repeated ? slot_of(message, field) : 0) {
    if (!field.repeated && is_present(message, field)) {
      left_ = 1;
      singular_ = true;
      buffer_[0] = slot_of(message, field);
    }
  }

  ValueReader(FieldType type, Slot list) noexcept : type_(type), left_(count_in(list)) {
    if (is_packed(list)) {
      payload_ = {packed_in(list).payload.data, packed_in(list).payload.size};
    } else if (list != 0) {
      elements_ = address_in<List>(list)->elements<char>();
      available_ = left_;
    }
  }

  ValueReader(const ValueReader&) = delete;
  ValueReader& operator=(const ValueReader&) = delete;

  std::size_t left() const noexcept { return left_; }

  /// Only while any are left.
  Slot next() noexcept {
    --left_;
    if (singular_) return buffer_[0];
    if (position_ == available_) {
      available_ = std::min(left_ + 1, buffer_size);
      position_ = 0;
      unpack(type_, payload_, buffer_, available_);
      elements_ = buffer_;
    }
    return element_as_slot(type_, elements_, position_++);
  }

 private:
  static constexpr std::size_t buffer_size = 16;

  FieldType type_;
  bool singular_ = false;
  std::size_t left_;
  std::size_t position_ = 0;
  std::size_t available_ = 0;
  const void* elements_ = nullptr;
  std::string_view payload_;
  Slot buffer_[buffer_size] = {};
};

/// The texts or submessages in a field: none or one if it is singular.
inline std::span<const Slot> values_in(const Message& message,
                                       const FieldDescriptor& field) noexcept {
  if (field.repeated) return slots_in(slot_of(message, field));
  if (!is_present(message, field)) return {};
  const SlotIndex index = field.internal.slot;
  return {index > 0 ? slots_of(message) + index : Storage::extras(message) - index, 1};
}

inline const Message& message_in(Slot slot) noexcept { return *address_in<const Message>(slot); }

}  // namespace onnxwire::detail
