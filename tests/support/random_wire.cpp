#include "support/random_wire.hpp"

#include <utility>
#include <vector>

#include "support/wire.hpp"

namespace onnxwire::test {

std::string RandomWire::any_varint(std::uint64_t value, std::size_t longest) {
  if (wrongly()) return varint(value, longest + 1);
  return varint(value, oddly(12) ? 1 + below(longest) : 0);
}

std::string RandomWire::any_tag(std::uint32_t number, unsigned wire_type) {
  if (wrongly())
    return below(2) == 0 ? tag(0, wire_type) : tag(number, static_cast<unsigned>(3 + below(5)));
  const std::uint64_t dropped_bits = oddly(40) ? std::uint64_t{below(8)} << 32 : 0;
  return any_varint(dropped_bits | number << 3 | wire_type, 5);
}

std::string RandomWire::delimited(std::uint32_t number, const std::string& payload) {
  std::string field = any_tag(number, 2);
  field += any_varint(payload.size() + (wrongly() ? 1 : 0), 5);
  return field + payload;
}

std::string RandomWire::bytes(std::size_t size) {
  std::string text(size, '\0');
  for (char& c : text) c = static_cast<char>(random_() % (ascii ? 0x80 : 0x100));
  return text;
}

std::string RandomWire::number(const FieldDescriptor& field) {
  if (field.type == FieldType::float32) return bytes(4);
  if (field.type == FieldType::float64) return bytes(8);
  const std::size_t shift = below(3) == 0 ? below(64) : 48 + below(16);
  std::uint64_t value = below(10) == 0 ? 0 : random_() >> shift;
  if (below(20) == 0) value = 0 - value;
  if (field.type == FieldType::int32 && !oddly(8))
    value = static_cast<std::uint64_t>(static_cast<std::int32_t>(value));
  if (field.enum_type != nullptr && !oddly(3)) {
    value = below(field.enum_type->values.size());
    if (oddly(8)) value |= std::uint64_t{1} << 40;
  }
  std::string encoded = any_varint(value, 10);
  if (encoded.size() == 10 && oddly(3)) encoded.back() = static_cast<char>(encoded.back() | 0x54);
  return encoded;
}

std::string RandomWire::values(const FieldDescriptor& field, int depth) {
  const auto field_number = static_cast<std::uint32_t>(field.number);
  const bool is_message = field.type == FieldType::message;
  const bool is_text = field.type == FieldType::string || field.type == FieldType::bytes;
  std::size_t count = field.repeated ? 1 + below(3) : 1;
  if (field.repeated && below(12) == 0) count = is_message ? (depth == 1 ? 20 : 1) : 5 + below(200);
  const bool packed = field.repeated && !is_message && !is_text && field.packed != oddly(3);
  if (packed && oddly(10)) count = 0;

  covered.insert(&field);
  std::string out;
  for (std::size_t i = 0; i < count; ++i) {
    if (is_message) {
      out += delimited(field_number, message(*field.message_type, depth - 1));
    } else if (is_text) {
      out += delimited(field_number, bytes(below(100) == 0 ? below(1500) : below(12)));
    } else {
      const unsigned wire_type = field.type == FieldType::float32   ? 5
                                 : field.type == FieldType::float64 ? 1
                                                                    : 0;
      if (!packed) out += any_tag(field_number, wire_type);
      out += number(field);
    }
  }
  return packed ? delimited(field_number, wrongly() ? out + "\x80" : out) : out;
}

std::string RandomWire::stray_field(std::uint32_t number, int depth) {
  const std::size_t kind = below(depth > 0 ? 5 : 4);
  if (kind == 0) return delimited(number, "");
  std::string out = any_tag(number, kind == 1 ? 0 : kind == 2 ? 1 : kind == 3 ? 5 : 3);
  if (kind == 1) return out + any_varint(random_() >> 20, 10);
  if (kind != 4) return out + bytes(kind == 2 ? 8 : 4);
  for (std::size_t i = below(3); i > 0; --i) {
    out += below(2) == 0 ? stray_field(static_cast<std::uint32_t>(1 + below(40)), depth - 1)
                         : delimited(9, bytes(5));
  }
  return wrongly() ? out : out + any_tag(wrongly() ? number + 1 : number, 4);
}

std::string RandomWire::message(const Descriptor& type, int depth) {
  std::vector<std::string> parts;
  bool oneof_is_set = false;
  for (const FieldDescriptor& field : type.fields) {
    if (below(type.fields.size() > 6 ? 3 : 2) != 0) continue;
    if (field.type == FieldType::message && depth == 0) continue;
    if (!field.oneof.empty() && std::exchange(oneof_is_set, true) && !oddly(1)) continue;
    do {
      parts.push_back(values(field, depth));
    } while (oddly(5));
  }
  while (oddly(5)) {
    const std::size_t number = below(8) == 0 ? (1 << 29) - 1 - below(100) : 1 + below(35);
    parts.push_back(stray_field(static_cast<std::uint32_t>(number), 2));
  }
  if (oddly(2)) {
    for (std::size_t i = 1; i < parts.size(); ++i) std::swap(parts[i], parts[below(i + 1)]);
  }
  std::string out;
  for (const std::string& part : parts) out += part;
  return out;
}

}  // namespace onnxwire::test
