#include "wire/token.hpp"

#include "wire/varint.hpp"

namespace onnxwire::wire {
namespace {

std::uint64_t payload_size(const Token& token) {
  switch (token.type) {
    case WireType::fixed32:
      return 4;
    case WireType::fixed64:
      return 8;
    case WireType::delimited:
      return token.value;
    default:
      return 0;
  }
}

}  // namespace

std::uint64_t Token::missing_bytes() const noexcept {
  return payload.data() == nullptr ? 1 : payload_size(*this) - payload.size();
}

Token read_token(const char* at, const char* end, std::size_t max_length_size,
                 std::size_t longest_tag) noexcept {
  Token token;
  const auto failed = [&](Fault fault) {
    token.fault = fault;
    return token;
  };
  const auto read = [&](std::uint64_t& value, std::size_t max_size, Fault too_long) {
    const char* next = read_varint(at, end, value, max_size);
    if (next == nullptr) {
      token.fault = static_cast<std::size_t>(end - at) < max_size ? Fault::cut_short : too_long;
    }
    at = next;
    return next != nullptr;
  };

  std::uint64_t wide_tag = 0;
  if (!read(wide_tag, longest_tag, Fault::tag_too_long)) return token;
  const auto tag = static_cast<std::uint32_t>(wide_tag);
  if (tag >> 3 == 0) return failed(Fault::field_zero);
  if ((tag & 7) > 5) return failed(Fault::bad_wire_type);
  token.number = tag >> 3;
  token.type = static_cast<WireType>(tag & 7);

  if (token.type == WireType::varint) {
    const char* start = at;
    if (!read(token.value, max_varint_size, Fault::varint_too_long)) return token;
    token.payload = {start, static_cast<std::size_t>(at - start)};
    token.end = at;
    return token;
  }
  if (token.type == WireType::delimited &&
      !read(token.value, max_length_size, Fault::length_too_long)) {
    return token;
  }

  token.payload = {at, static_cast<std::size_t>(end - at)};
  if (payload_size(token) > token.payload.size()) return failed(Fault::cut_short);
  token.payload = {at, static_cast<std::size_t>(payload_size(token))};
  token.end = at + token.payload.size();
  if (token.type == WireType::fixed32) token.value = detail::load_little<std::uint32_t>(at);
  if (token.type == WireType::fixed64) token.value = detail::load_little<std::uint64_t>(at);
  return token;
}

std::string_view describe(Fault fault) noexcept {
  switch (fault) {
    case Fault::cut_short:
      return "a field reaches past the end of its message";
    case Fault::tag_too_long:
      return "a tag is longer than 5 bytes";
    case Fault::field_zero:
      return "a field has the number 0";
    case Fault::bad_wire_type:
      return "a field has the undefined wire type 6 or 7";
    case Fault::varint_too_long:
      return "a varint is longer than 10 bytes";
    case Fault::length_too_long:
      return "a length has too many bytes";
    case Fault::none:
      break;
  }
  return "no fault";
}

}  // namespace onnxwire::wire
