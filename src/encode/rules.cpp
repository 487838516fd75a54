// The encoder's table-driven half, which takes any message. It offers each submessage to the fast
// half, in fast_paths.cpp.
#include "encode/rules.hpp"

#include <algorithm>

#include "encode/fast_paths.hpp"
#include "encode/numbers.hpp"
#include "message/values.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

// A tag, a length, the contents, and what writing them may scribble on.
static_assert(longest_common_message + 3 * wire::max_varint_size <= Output::room);
static_assert(long_text_size <= longest_common_message);

constexpr std::uint64_t delimited_size(std::uint64_t length) {
  return wire::varint_size(length) + length;
}

}  // namespace

std::uint64_t Measurer::message(const Message& message, int depth) {
  std::uint64_t size = 0;
  for (const FieldDescriptor& each : type_of(message).fields) {
    if (is_present(message, each)) size += field(message, each, depth);
  }
  return size + unknown_fields(message);
}

std::uint64_t Measurer::child(const Message& message, int depth) {
  prefetch_ahead(&message);  // Siblings mostly follow each other in the arena.
  std::uint64_t length = measure_common(message, depth);
  const bool common = length <= longest_common_message;
  lengths.common.push_back(common ? static_cast<std::uint16_t>(length) : Lengths::not_common);
  if (!common) {
    const std::size_t place = lengths.open();
    length = this->message(message, depth);
    lengths.others[place] = length;
  }
  return delimited_size(length);
}

std::uint64_t Measurer::field(const Message& message, const FieldDescriptor& field, int depth) {
  if (!is_present(message, field)) return 0;
  const std::uint64_t tag_size = wire::varint_size(tag_of(field));
  if (is_number(field.type)) {
    const Slot slot = slot_of(message, field);
    if (!field.repeated) return tag_size + number_size(field.type, slot);
    const std::uint64_t size = measure_numbers(field.type, slot);
    if (!field.packed) return size + tag_size * count_in(slot);
    lengths.others.push_back(size);
    return tag_size + delimited_size(size);
  }

  const std::span<const Slot> values = values_in(message, field);
  std::uint64_t size = tag_size * values.size();
  if (is_text(field.type)) {
    for (const Slot value : values) size += delimited_size(text_in(value).size());
  } else if (depth == 0) {
    too_deep = true;
  } else {
    for (const Slot value : values) size += child(message_in(value), depth - 1);
  }
  return size;
}

std::uint64_t Measurer::unknown_fields(const Message& message) {
  std::uint64_t size = 0;
  for (const Slot slot : unknown_pieces_of(message)) size += text_in(slot).size();
  return size;
}

char* Writer::message(char* at, const Message& message) {
  for (const FieldDescriptor& each : type_of(message).fields) {
    if (is_present(message, each)) at = field(at, message, each);
  }
  return unknown_fields(at, message);
}

char* Writer::child(char* at, const Message& message) {
  prefetch_ahead(&message);
  prefetch_ahead(at);
  const std::uint16_t length = *common_++;
  if (length != Lengths::not_common) return write_common(wire::write_varint(at, length), message);
  return this->message(wire::write_varint(at, next_length()), message);
}

char* Writer::field(char* at, const Message& message, const FieldDescriptor& field) {
  if (!is_present(message, field)) return at;
  const std::uint32_t tag = tag_of(field);
  const auto write_tag = [&] { return wire::write_varint(output.make_room(at), tag); };
  if (is_number(field.type)) {
    const Slot slot = slot_of(message, field);
    if (!field.repeated) return write_number(write_tag(), field.type, slot);
    if (field.packed) at = wire::write_varint(write_tag(), next_length());
    return write_numbers(output, at, field.type, field.packed ? 0 : tag, slot);
  }
  if (is_text(field.type)) {
    for (const Slot value : values_in(message, field)) at = text(write_tag(), value);
  } else {
    for (const Slot value : values_in(message, field)) at = child(write_tag(), message_in(value));
  }
  return at;
}

char* Writer::unknown_fields(char* at, const Message& message) {
  for (const Slot slot : unknown_pieces_of(message)) {
    const std::string_view piece = text_in(slot);
    at = is_short_text(slot) ? std::copy(piece.begin(), piece.end(), output.make_room(at))
                             : output.write(at, piece, owner_in(slot));
  }
  return at;
}

inline char* Writer::text(char* at, Slot slot) {
  if (is_short_text(slot)) return write_short_text(at, slot);
  const std::string_view bytes = text_in(slot);
  return output.write(wire::write_varint(at, bytes.size()), bytes, owner_in(slot));
}

}  // namespace onnxwire::detail
