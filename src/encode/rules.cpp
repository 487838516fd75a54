#include "encode/rules.hpp"

#include <algorithm>
#include <bit>

#include "encode/fast_paths.hpp"
#include "encode/numbers.hpp"
#include "encode/texts.hpp"
#include "message/values.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

/// The fields that are present, and perhaps some lists that have been emptied.
FieldSet used_fields(const Message& message) {
  const Descriptor& type = type_of(message);
  FieldSet used = Storage::present(message);
  for (FieldSet lists = type.internal.lists; lists != 0; lists &= lists - 1) {
    const int number = std::countr_zero(lists);
    if (slot_of(message, field_numbered(type, number)) != 0) used |= field_set(number);
  }
  return used;
}

}  // namespace

std::uint64_t Measurer::message(const Message& message, int depth) {
  if (const auto measure = fast_path::measurer_of(message)) return measure(*this, message, depth);
  return fields_by_rules(message, used_fields(message), depth) + unknown_fields(message);
}

std::uint64_t Measurer::child(const Message& message, int depth) {
  const std::size_t place = lengths.open();
  return close_child(place, this->message(message, depth));
}

std::uint64_t Measurer::close_long_child(std::size_t place, std::uint64_t length) {
  lengths.close(place, length);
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
    lengths.add(size);
    return tag_size + delimited_size(size);
  }

  const std::span<const Slot> values = values_in(message, field);
  std::uint64_t size = tag_size * values.size();
  if (is_text(field.type)) {
    for (const Slot value : values) size += measure_text(value);
  } else if (depth == 0) {
    too_deep = true;
  } else {
    for (const Slot value : values) size += child(message_in(value), depth - 1);
  }
  return size;
}

std::uint64_t Measurer::fields_by_rules(const Message& message, FieldSet numbers, int depth) {
  const Descriptor& type = type_of(message);
  std::uint64_t size = 0;
  for (; numbers != 0; numbers &= numbers - 1) {
    size += field(message, field_numbered(type, std::countr_zero(numbers)), depth);
  }
  return size;
}

std::uint64_t Measurer::unknown_fields(const Message& message) {
  std::uint64_t size = 0;
  for (const Slot slot : unknown_pieces_of(message)) size += text_in(slot).size();
  return size;
}

char* Writer::message(char* at, const Message& message) {
  if (const auto write = fast_path::writer_of(message)) return write(*this, at, message);
  return unknown_fields(fields_by_rules(at, message, used_fields(message)), message);
}

char* Writer::child(char* at, const Message& message) {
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
    for (const Slot value : values_in(message, field)) at = write_text(output, write_tag(), value);
  } else {
    for (const Slot value : values_in(message, field)) at = child(write_tag(), message_in(value));
  }
  return at;
}

char* Writer::fields_by_rules(char* at, const Message& message, FieldSet numbers) {
  const Descriptor& type = type_of(message);
  for (; numbers != 0; numbers &= numbers - 1) {
    at = field(at, message, field_numbered(type, std::countr_zero(numbers)));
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
