// Reading and editing fields that are chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "onnxwire/message.hpp"

namespace onnxwire {

/// One value of a field. `int32` and enum fields read as `std::int64_t`. On writing, a number of
/// any of these types is accepted if the field can hold it, an enum also takes a value's name, and
/// strings and messages are copied. It grows if ONNX takes up another kind of field.
using FieldValue =
    std::variant<std::int64_t, std::uint64_t, float, double, std::string_view, const Message*>;

class FieldRef;

namespace detail {
/// Fails if `type` has no such field.
Result<const FieldDescriptor*> resolve(const FieldRef& ref, const Descriptor& type);
}  // namespace detail

/// A field, given by its descriptor, name or number. It is for arguments only: it views the name.
class FieldRef {
 public:
  FieldRef(const FieldDescriptor& field) : key_(&field) {}
  FieldRef(const FieldDescriptor* field) : key_(field) {}
  FieldRef(std::string_view name) : key_(name) {}
  FieldRef(const std::string& name) : key_(std::string_view(name)) {}
  FieldRef(const char* name) : key_(std::string_view(name)) {}
  FieldRef(int number) : key_(number) {}

 private:
  friend Result<const FieldDescriptor*> detail::resolve(const FieldRef& ref,
                                                        const Descriptor& type);

  std::variant<const FieldDescriptor*, std::string_view, int> key_;
};

// These fail with `ErrorCode::invalid_argument`, and change nothing, if the message has no such
// field, or the value or index does not suit it. A singular field has only index 0.

/// The fields that are set or have elements, by ascending number. `descriptor().fields` has all.
ONNXWIRE_API std::vector<const FieldDescriptor*> list_fields(const Message& message);

/// The number of elements; for a singular field, 1 if it is set and otherwise 0.
ONNXWIRE_API Result<std::size_t> field_size(const Message& message, FieldRef field);

/// An absent singular field gives its default.
ONNXWIRE_API Result<FieldValue> get_field(const Message& message, FieldRef field,
                                          std::size_t index = 0);

/// Sets a singular field, or replaces an element of a repeated one.
ONNXWIRE_API Result<void> set_field(Message& message, FieldRef field, const FieldValue& value,
                                    std::size_t index = 0);

/// Appends to a repeated field.
ONNXWIRE_API Result<void> add_to_field(Message& message, FieldRef field, const FieldValue& value);

/// Inserts into a repeated field, before `index`, which may be the field's size.
ONNXWIRE_API Result<void> insert_into_field(Message& message, FieldRef field,
                                            const FieldValue& value, std::size_t index);

/// Removes `count` elements of a repeated field, from `first` on.
ONNXWIRE_API Result<void> remove_from_field(Message& message, FieldRef field, std::size_t first,
                                            std::size_t count = 1);

/// Swaps two elements of a repeated field. No message is copied.
ONNXWIRE_API Result<void> swap_in_field(Message& message, FieldRef field, std::size_t a,
                                        std::size_t b);

/// Appends an empty message to a repeated field, and returns it.
ONNXWIRE_API Result<Message*> add_submessage(Message& message, FieldRef field);

/// A submessage to edit. A singular one is made if it is absent.
ONNXWIRE_API Result<Message*> mutable_submessage(Message& message, FieldRef field,
                                                 std::size_t index = 0);

ONNXWIRE_API Result<void> clear_field(Message& message, FieldRef field);

/// A new message of the same type and document that has this very list and nothing else, so that a
/// binding's view of the list can outlast a `clear`. Clear the field in one before editing either.
ONNXWIRE_API Message& share_repeated_field(Message& message, const FieldDescriptor& field);

/// The member of the oneof that is set, or null.
ONNXWIRE_API Result<const FieldDescriptor*> which_oneof(const Message& message,
                                                        std::string_view oneof);

ONNXWIRE_API Result<void> clear_oneof(Message& message, std::string_view oneof);

}  // namespace onnxwire
