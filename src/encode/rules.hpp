// From messages to wire bytes, in two passes: measure, then write. Writing forwards lets the output
// stream, and keeping the lengths here leaves the messages untouched.
//
// These are the rules, which take any field by its table row. fast_paths.hpp has the shortcuts for
// the common fields of frequent types.
#pragma once

#include <cstdint>

#include "encode/lengths.hpp"
#include "encode/output.hpp"
#include "message/slots.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {

/// The first pass. Each function returns a size in bytes; `depth` is the number of levels that may
/// still open below the message.
class Measurer {
 public:
  /// The fields of `message`, without a tag or length of its own.
  std::uint64_t message(const Message& message, int depth);
  /// The same with a length.
  std::uint64_t child(const Message& message, int depth);
  /// All values of one field, with their tags.
  std::uint64_t field(const Message& message, const FieldDescriptor& field, int depth);
  /// The same for each of several fields.
  std::uint64_t fields_by_rules(const Message& message, FieldSet numbers, int depth);
  static std::uint64_t unknown_fields(const Message& message);

  /// Records a child's length in the `place` that was opened for it, and adds the length's own
  /// size.
  ONNXWIRE_ALWAYS_INLINE std::uint64_t close_child(std::size_t place, std::uint64_t length) {
    if (length >= wire::three_byte_varints) [[unlikely]]
      return close_long_child(place, length);
    lengths.close(place, length);
    return wire::varint_size(length) + length;
  }

  Lengths lengths;        ///< In the order in which the second pass needs them.
  bool too_deep = false;  ///< If so, the sizes mean nothing.

 private:
  ONNXWIRE_NEVER_INLINE std::uint64_t close_long_child(std::size_t place, std::uint64_t length);
};

/// The second pass. Its calls must repeat those made to the Measurer.
class Writer {
 public:
  Writer(const Lengths& lengths, Output& out) : output(out), lengths_(lengths) {}

  char* message(char* at, const Message& message);
  /// The caller has made room, and used it only for the tag.
  char* child(char* at, const Message& message);
  char* field(char* at, const Message& message, const FieldDescriptor& field);
  char* fields_by_rules(char* at, const Message& message, FieldSet numbers);
  char* unknown_fields(char* at, const Message& message);

  ONNXWIRE_ALWAYS_INLINE std::uint64_t next_length() { return lengths_.next(); }

  Output& output;

 private:
  Lengths::Reader lengths_;
};

}  // namespace onnxwire::detail
