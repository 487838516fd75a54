// From messages to wire bytes, in two passes: measure, then write. Writing forwards lets the output
// stream, and keeping the lengths here leaves the messages untouched.
//
// These are the rules, which take any field by its table row. They hand each small submessage to
// fast_paths.hpp.
#pragma once

#include <cstdint>

#include "encode/lengths.hpp"
#include "encode/output.hpp"
#include "message/slots.hpp"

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
  static std::uint64_t unknown_fields(const Message& message);

  Lengths lengths;        ///< In the order in which the second pass needs them.
  bool too_deep = false;  ///< If so, the sizes mean nothing.
};

/// The second pass. Its calls must repeat those made to the Measurer.
class Writer {
 public:
  Writer(const Lengths& lengths, Output& out) : output(out), lengths_(lengths) {}

  char* message(char* at, const Message& message);
  /// The caller has made room, and used it only for the tag.
  char* child(char* at, const Message& message);
  char* field(char* at, const Message& message, const FieldDescriptor& field);
  char* unknown_fields(char* at, const Message& message);

  std::uint64_t next_length() { return lengths_.next(); }

  Output& output;

 private:
  Lengths::Reader lengths_;
};

}  // namespace onnxwire::detail
