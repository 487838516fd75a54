// Encoding numbers, alone and in lists.
#pragma once

#include <cstdint>

#include "encode/output.hpp"
#include "message/slots.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {

constexpr std::uint64_t number_size(FieldType type, Slot value) {
  return is_varint(type) ? wire::varint_size(value) : element_size(type);
}

/// Needs room for `max_varint_size`.
ONNXWIRE_ALWAYS_INLINE char* write_number(char* at, FieldType type, Slot value) {
  if (is_varint(type)) return wire::write_varint(at, value);
  store_little(at, value);
  return at + element_size(type);
}

/// The elements of a list, without tags.
std::uint64_t measure_numbers(FieldType type, Slot list);

/// Writes each element with `tag` in front, unless that is zero.
char* write_numbers(Output& output, char* at, FieldType type, std::uint32_t tag, Slot list);

}  // namespace onnxwire::detail
