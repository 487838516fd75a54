// From messages to wire bytes, in two passes: measure, then write. Writing forwards lets the output
// stream, and keeping the lengths here leaves the messages untouched.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "message/output.hpp"
#include "message/slots.hpp"

namespace onnxwire::detail {

/// The lengths that the first pass finds, in the order in which the second needs them. Most take
/// two bytes, which matters when there are millions.
class LengthQueue {
 public:
  /// Keeps a place for a length that is known only after those within it.
  ONNXWIRE_ALWAYS_INLINE std::size_t open() {
    if (small_position_ == small_.size()) [[unlikely]]
      grow();
    return small_position_++;
  }

  ONNXWIRE_ALWAYS_INLINE void fill(std::size_t place, std::uint64_t length) {
    if (length >= overflow) [[unlikely]]
      keep_large(place, length);
    small_[place] = length >= overflow ? overflow : static_cast<std::uint16_t>(length);
  }

  /// Between the passes.
  void rewind();

  ONNXWIRE_ALWAYS_INLINE std::uint64_t next() {
    const std::uint16_t length = small_[small_position_++];
    return length != overflow ? length : large_[large_position_++].second;
  }

 private:
  static constexpr std::uint16_t overflow = 0xffff;

  ONNXWIRE_COLD void grow();
  ONNXWIRE_COLD void keep_large(std::size_t place, std::uint64_t length);

  std::vector<std::uint16_t> small_;
  std::vector<std::pair<std::size_t, std::uint64_t>> large_;
  std::size_t small_position_ = 0;
  std::size_t large_position_ = 0;
};

/// The first pass. Each function returns a size in bytes; `depth` is the number of levels that may
/// still open below the message.
class Measurer {
 public:
  /// The fields of `message`, without a tag or length of its own.
  std::uint64_t message(const Message& message, int depth);
  /// All values of one field, with their tags.
  std::uint64_t field(const Message& message, const FieldDescriptor& field, int depth);
  static std::uint64_t unknown_fields(const Message& message);

  LengthQueue lengths;
  bool too_deep = false;  ///< If so, the sizes mean nothing.
};

/// The second pass. Its calls must repeat those made to the Measurer.
class Writer {
 public:
  Writer(LengthQueue& measured, Output& out) : lengths(measured), output(out) { lengths.rewind(); }

  char* message(char* at, const Message& message);
  char* field(char* at, const Message& message, const FieldDescriptor& field);
  char* unknown_fields(char* at, const Message& message);

  LengthQueue& lengths;
  Output& output;
};

}  // namespace onnxwire::detail
