// What the accessors in fields.h are made of.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "../google/protobuf/message.h"
#include "child_slot.h"

namespace onnxwire {
namespace detail {
namespace pb {

class MessageBase : public google::protobuf::Message {
 protected:
  /// The members of the message's oneof, a bit for each number. A class that has one hides this.
  static constexpr std::uint32_t oneof() { return 0; }

  void mark(std::uint32_t field, std::uint32_t choices) {
    if ((choices & field) != 0 && (present_ & choices & ~field) != 0) clear_fields(choices);
    present_ |= field;
  }
};

constexpr std::uint32_t bits_of() { return 0; }
template <class... Numbers>
constexpr std::uint32_t bits_of(int number, Numbers... others) {
  return std::uint32_t{1} << number | bits_of(others...);
}

/// Zero if there is none.
constexpr int lowest_bit(std::uint32_t bits) {
  return bits == 0 || bits % 2 != 0 ? 0 : 1 + lowest_bit(bits / 2);
}

/// Never destroyed, so that the destructors of other statics can use it.
template <class T>
const T& immortal() {
  alignas(T) static char memory[sizeof(T)];
  static const T* const object = ::new (memory) T;
  return *object;
}

// A string is assigned in place, as in libprotobuf, so a pointer to its characters stays valid if
// the new ones fit.
template <class... Text>
void assign(std::string& target, Text&&... text) {
  target.assign(std::forward<Text>(text)...);
}
template <class... Text>
void assign(TextSlot& target, Text&&... text) {
  target.edit()->assign(std::forward<Text>(text)...);
}
/// The old bytes are not fetched, and their file stays mapped until `text` has been read.
template <class... Text>
void assign(WeightSlot& target, Text&&... text) {
  if (target.is_only_in_file()) return target.reset(new std::string(std::forward<Text>(text)...));
  target.edit()->assign(std::forward<Text>(text)...);
}

/// `data` may be null if there are none.
inline const char* characters(const void* data) {
  return data != nullptr ? static_cast<const char*>(data) : "";
}

/// Empty for a number that the enum lacks.
const std::string& value_name(const google::protobuf::EnumDescriptor* type, int number);

template <class Enum>
bool parse_value(const google::protobuf::EnumDescriptor* type, TextArgument name, Enum* value) {
  const auto* found = type->FindValueByName(std::string(name.data, name.size));
  if (found != nullptr) *value = static_cast<Enum>(found->number());
  return found != nullptr;
}

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire
