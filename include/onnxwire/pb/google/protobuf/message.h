// The base of the message classes, and reading and writing their fields by descriptor.
#pragma once

#include <string>
#include <vector>

#include "descriptor.h"
#include "message_lite.h"
#include "repeated_field.h"

namespace google {
namespace protobuf {

class Message : public MessageLite {
 public:
  Message* New(Arena* arena = nullptr) const {
    return static_cast<Message*>(MessageLite::New(arena));
  }

  /// These two abort if the types differ.
  void CopyFrom(const Message& other) {
    if (&other == this) return;
    Clear();
    MergeFrom(other);
  }
  void MergeFrom(const Message& other) { CheckTypeAndMergeFrom(other); }

  const Descriptor* GetDescriptor() const;
  static const Reflection* GetReflection();

 protected:
  Message() = default;
};

/// Each function aborts if the field is not the message's, or is of another kind.
class Reflection {
  using Field = const FieldDescriptor*;

 public:
  bool HasField(const Message& message, Field field) const;
  int FieldSize(const Message& message, Field field) const;
  void ClearField(Message* message, Field field) const;
  void ListFields(const Message& message, std::vector<Field>* fields) const;

  const Message& GetMessage(const Message& message, Field field) const;
  const Message& GetRepeatedMessage(const Message& message, Field field, int index) const;
  Message* MutableMessage(Message* message, Field field) const;
  Message* MutableRepeatedMessage(Message* message, Field field, int index) const;
  Message* AddMessage(Message* message, Field field) const;

  const EnumValueDescriptor* GetEnum(const Message& message, Field field) const {
    return field->enum_type()->FindValueByNumber(GetEnumValue(message, field));
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define ONNXWIRE_PB_REFLECT(Name, Type, KIND)                                   \
  Type Get##Name(const Message& message, Field field) const;                    \
  Type GetRepeated##Name(const Message& message, Field field, int index) const; \
  void Set##Name(Message* message, Field field, Type value) const;              \
  void Add##Name(Message* message, Field field, Type value) const;
// NOLINTEND(bugprone-macro-parentheses)
#define ONNXWIRE_PB_REFLECTED_TYPES(X) \
  X(Int32, std::int32_t, INT32)        \
  X(Int64, std::int64_t, INT64)        \
  X(UInt64, std::uint64_t, UINT64)     \
  X(Float, float, FLOAT)               \
  X(Double, double, DOUBLE)            \
  X(EnumValue, int, ENUM)              \
  X(String, std::string, STRING)
  ONNXWIRE_PB_REFLECTED_TYPES(ONNXWIRE_PB_REFLECT)
#undef ONNXWIRE_PB_REFLECT
};

}  // namespace protobuf
}  // namespace google
