#include "encode/rules.hpp"

#include <algorithm>
#include <bit>

#include "base/limits.hpp"
#include "encode/fast_paths.hpp"
#include "encode/numbers.hpp"
#include "message/values.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {

namespace {

using fast_path::largest_small_child;
static_assert(largest_small_child + 3 * wire::max_varint_size <= Output::room);

/// Each level above a large message tries the fast path in vain. This bounds how many get far.
constexpr int deepest_attempt = 8;

/// Writes a small message to `at`, unless that is null, and returns its size. Any other gives more
/// than `largest_small_child`. Kept out of line, so that its buffer is in no recursive frame.
ONNXWIRE_NEVER_INLINE std::size_t write_small(char* at, const Message& message, int depth) {
  prefetch_ahead(&message);  // Siblings mostly follow each other in the arena.
  char buffer[fast_path::backwards_slack + largest_small_child];
  const auto bytes = fast_path::write_backwards(message, buffer, largest_small_child, depth);
  if (!bytes || bytes->size() > largest_small_child) return largest_small_child + 1;
  if (at != nullptr) std::copy(bytes->begin(), bytes->end(), at);
  return bytes->size();
}

}  // namespace

std::uint64_t Measurer::message(const Message& message, int depth) {
  const Descriptor& type = type_of(message);
  std::uint64_t size = 0;
  for (FieldSet numbers = used_fields(message); numbers != 0; numbers &= numbers - 1) {
    size += field(message, field_numbered(type, std::countr_zero(numbers)), depth);
  }
  return size + unknown_fields(message);
}

std::uint64_t Measurer::child(const Message& message, int depth) {
  const std::size_t place = lengths.open();
  std::uint64_t length = write_small(nullptr, message, std::min(depth, deepest_attempt));
  if (length > largest_small_child) length = this->message(message, depth);
  lengths.close(place, length);
  if (length <= largest_small_child) lengths.drop_after(place);
  return wire::delimited_size(length);
}

std::uint64_t Measurer::field(const Message& message, const FieldDescriptor& field, int depth) {
  if (!is_present(message, field)) return 0;
  const std::uint64_t tag_size = wire::varint_size(tag_of(field));
  if (is_number(field.type)) {
    const Slot slot = slot_of(message, field);
    if (!field.repeated) return tag_size + number_size(field.type, slot);
    const std::uint64_t size = measure_numbers(field.type, slot);
    if (!field.packed) return size + tag_size * count_in(slot);
    lengths.add(size);
    return tag_size + wire::delimited_size(size);
  }

  const std::span<const Slot> values = values_in(message, field);
  std::uint64_t size = tag_size * values.size();
  if (is_text(field.type)) {
    for (const Slot value : values) size += wire::delimited_size(text_in(value).size());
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
  const Descriptor& type = type_of(message);
  for (FieldSet numbers = used_fields(message); numbers != 0; numbers &= numbers - 1) {
    at = field(at, message, field_numbered(type, std::countr_zero(numbers)));
  }
  return unknown_fields(at, message);
}

char* Writer::child(char* at, const Message& message) {
  const std::uint64_t length = next_length();
  at = wire::write_varint(at, length);
  if (length == 0) return at;
  if (length > largest_small_child) return this->message(at, message);
  // Only a mapped file that changed between the two passes can give another size.
  if (write_small(at, message, highest_max_depth) != length) output.stop();
  return at + length;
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
    for (const Slot value : values_in(message, field)) {
      const std::string_view bytes = text_in(value);
      at = output.write(wire::write_varint(write_tag(), bytes.size()), bytes, owner_in(value));
    }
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

}  // namespace onnxwire::detail
