// Taking a serialized message apart and putting it together again, without the library.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/descriptor.hpp"

namespace onnxwire::fuzz {

inline constexpr unsigned delimited = 2;

struct Field {
  std::uint64_t tag = 0;
  std::string payload;  ///< Without its length.
  std::size_t padding = 0;
};

inline std::string encode_varint(std::uint64_t value, std::size_t size = 0) {
  std::string bytes;
  for (; value >= 0x80 || bytes.size() + 1 < size; value >>= 7)
    bytes += static_cast<char>(value | 0x80);
  return bytes += static_cast<char>(value);
}

inline std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes[0]);
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

/// It forgives all faults, and so repairs what blind changes have broken.
inline std::vector<Field> split(std::string_view bytes) {
  std::vector<Field> fields;
  while (!bytes.empty()) {
    Field field = {take_varint(bytes), "", 0};
    const std::uint64_t wire_type = field.tag & 7;
    std::uint64_t size = wire_type == 1 ? 8 : wire_type == 5 ? 4 : 0;
    if (wire_type == delimited) size = take_varint(bytes);
    field.payload = bytes.substr(0, static_cast<std::size_t>(size));
    bytes.remove_prefix(field.payload.size());
    if (wire_type == 0) field.payload = encode_varint(take_varint(bytes));
    fields.push_back(field);
  }
  return fields;
}

inline std::string join(const std::vector<Field>& fields) {
  std::string bytes;
  for (const Field& field : fields) {
    bytes += encode_varint(field.tag, field.padding % 6);
    if ((field.tag & 7) == delimited)
      bytes += encode_varint(field.payload.size(), field.padding / 6);
    bytes += field.payload;
  }
  return bytes;
}

/// Null if `type` has no such field.
inline const FieldDescriptor* describe(const Descriptor& type, const Field& field) {
  return type.find_field(static_cast<int>(field.tag >> 3 & 0xffff));
}

}  // namespace onnxwire::fuzz
