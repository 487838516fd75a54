// The operations that the generated accessors are made of. Reads are inline; writes are not.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "onnxwire/bytes.hpp"
#include "onnxwire/detail/layout.hpp"
#include "onnxwire/message.hpp"

namespace onnxwire::detail {

/// A position in a repeated field. Any integer converts without a warning; a negative one becomes
/// too large, and so out of range.
struct Index {
  template <std::integral Integer>
  constexpr Index(Integer position) : value(static_cast<std::uint64_t>(position)) {}

  std::size_t below(std::size_t limit) const {
    if (value >= limit) panic("index out of range in a repeated field");
    return static_cast<std::size_t>(value);
  }

  std::uint64_t value;
};

/// Signed numbers are sign-extended, as on the wire.
template <class Number>
constexpr Slot slot_from(Number number) noexcept {
  if constexpr (std::is_same_v<Number, float>) {
    return std::bit_cast<std::uint32_t>(number);
  } else if constexpr (std::is_same_v<Number, double>) {
    return std::bit_cast<Slot>(number);
  } else {
    return static_cast<Slot>(number);
  }
}

template <class Number>
constexpr Number number_in(Slot slot) noexcept {
  if constexpr (std::is_same_v<Number, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(slot));
  } else if constexpr (std::is_same_v<Number, double>) {
    return std::bit_cast<double>(slot);
  } else {
    return static_cast<Number>(static_cast<std::int64_t>(slot));
  }
}

/// A message's row: the head, and after it the common fields. The row is the only member of a
/// standard-layout class, so a pointer to the message converts to a pointer to it.
///
/// Bits 1-31 of the head say which singular fields are present; the upper half gives the type and
/// leads to the arena. Once the message has extras, the head's place has their address plus one.
inline Slot* slots_of(Message& message) noexcept {
  return *static_cast<Slot(*)[]>(static_cast<void*>(&message));
}
inline const Slot* slots_of(const Message& message) noexcept {
  return slots_of(const_cast<Message&>(message));
}

struct ONNXWIRE_API Storage {
  /// Null if the message has none.
  static Slot* extras(const Message& message) noexcept {
    const Slot first = slots_of(message)[0];
    return (first & 1) != 0 ? address_in<Slot>(first - 1) : nullptr;
  }

  static Slot head(const Message& message) noexcept {
    const Slot first = slots_of(message)[0];
    return (first & 1) != 0 ? address_in<Slot>(first - 1)[displaced_head] : first;
  }

  static FieldSet present(const Message& message) noexcept {
    return static_cast<FieldSet>(head(message));
  }

  static Slot get(const Message& message, SlotIndex index) noexcept {
    if (index > 0) return slots_of(message)[index];
    const Slot* row = extras(message);
    return row != nullptr ? row[-index] : 0;
  }

  /// The submessage, or its type's empty default.
  static const void* child(const Message& message, SlotIndex index, int number) noexcept {
    const Slot slot = get(message, index);
    return slot != 0 ? address_in<const void>(slot) : default_child(message, number);
  }

  /// The elements of a list, aligned and in the machine's order. A Packed that is not already so
  /// is expanded on first use, safely from any thread.
  static const void* elements(Slot slot) {
    if (is_packed(slot)) return expanded(slot);
    return slot == 0 ? nullptr : address_in<List>(slot)->elements<void>();
  }

  /// Likewise, but never in the file: they are where `mutable_elements` will find them.
  static const void* lasting_elements(Slot slot);

  // Values for a slot of `owner`, copied into its document.
  static Slot store_text(Message& owner, std::string_view text);
  static Slot store_bytes(Message& owner, const Bytes& bytes);
  static Slot store_copy(Message& owner, const Message& source);
  static Slot store_empty(Message& owner, int number);

  // Singular fields. Setting a member of a oneof clears the others.
  static void set(Message& message, int number, Slot value);
  static void set_enum(Message& message, int number, int value);
  static void* mutable_child(Message& message, int number);
  static void clear(Message& message, int number) noexcept;

  // Repeated fields. Positions are already checked.
  static void* mutable_elements(Message& message, int number);
  static void reserve(Message& message, int number, std::size_t count);
  /// Makes room for `count` elements at `position` and returns its address.
  static void* insert(Message& message, int number, std::size_t position, std::size_t count);
  static void erase(Message& message, int number, std::size_t position, std::size_t count);

  /// Room for the field's MutableRepeated, at the same address on every call.
  static void* editor(Message& message, int number);
  static constexpr std::size_t editor_size = 16;

 private:
  static const void* default_child(const Message& message, int number) noexcept;
  static const void* expanded(Slot packed);
};

}  // namespace onnxwire::detail
