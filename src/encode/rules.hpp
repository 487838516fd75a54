// From messages to wire bytes, in two passes: measure, then write. Writing forwards lets the output
// stream, and keeping the lengths here leaves the messages untouched.
#pragma once

#include <cstdint>
#include <vector>

#include "encode/output.hpp"
#include "message/slots.hpp"

namespace onnxwire::detail {

/// What the first pass finds, in the order in which the second needs it.
struct Lengths {
  static constexpr std::uint16_t not_common = 0xffff;

  /// Keeps a place among `others` for a length that is known only after those within it.
  std::size_t open() {
    others.push_back(0);
    return others.size() - 1;
  }

  /// One for each submessage that the fast half is offered: its length, or `not_common`. Two bytes
  /// each matter when there are millions.
  std::vector<std::uint16_t> common;
  std::vector<std::uint64_t> others;
};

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

  Lengths lengths;
  bool too_deep = false;  ///< If so, the sizes mean nothing.
};

/// The second pass. Its calls must repeat those made to the Measurer.
class Writer {
 public:
  Writer(const Lengths& lengths, Output& out)
      : output(out), common_(lengths.common.data()), others_(lengths.others.data()) {}

  char* message(char* at, const Message& message);
  /// The caller has made room, and used it only for the tag.
  char* child(char* at, const Message& message);
  char* field(char* at, const Message& message, const FieldDescriptor& field);
  char* unknown_fields(char* at, const Message& message);

  /// The next of `Lengths::others`.
  std::uint64_t next_length() { return *others_++; }

  Output& output;

 private:
  char* text(char* at, Slot slot);

  const std::uint16_t* common_;
  const std::uint64_t* others_;
};

}  // namespace onnxwire::detail
