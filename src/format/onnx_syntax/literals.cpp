#include "format/onnx_syntax/literals.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <iterator>

#include "base/float_text.hpp"
#include "base/utf8.hpp"
#include "format/onnx_syntax/vocabulary.hpp"
#include "format/text/numbers.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "tensor/bit_stream.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire::detail::syntax {
namespace {

/// Fewer characters than `escape_for_terminal` escapes: tabs, line ends and those that are only
/// invisible are common in notes and vocabularies, and must stay readable to onnx.parser.
bool could_steer_terminal(std::string_view text) {
  while (!text.empty()) {
    const CodePoint c = first_code_point(text);
    const bool layout = c.value == '\t' || c.value == '\n' || text.starts_with("\r\n");
    const bool control = c.value < 0x20 || (c.value >= 0x7f && c.value < 0xa0);
    const bool reorders =
        (c.value >= 0x2028 && c.value <= 0x202e) || (c.value >= 0x2066 && c.value <= 0x2069);
    if (!c.valid || (control && !layout) || reorders) return true;
    text.remove_prefix(c.size);
  }
  return false;
}

/// onnx.parser refuses a subnormal number that it would have to round.
void append_every_digit(std::string& out, double value) {
  constexpr int most_digits = 767;  // Of any double.
  char buffer[most_digits + 8];
  const char* end =
      std::to_chars(buffer, std::end(buffer), value, std::chars_format::scientific, most_digits)
          .ptr;
  const std::string_view text(buffer, static_cast<std::size_t>(end - buffer));
  const std::size_t exponent = text.find('e');
  out.append(text.substr(0, text.find_last_not_of('0', exponent - 1) + 1));
  out.append(text.substr(exponent));
}

}  // namespace

void append_string(std::string& out, std::string_view text, bool verbatim) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  quoted += '"';
  if (verbatim || !could_steer_terminal(text)) {
    out += quoted;
  } else {
    out.append("$").append(escape_for_terminal(quoted));
  }
}

void append_name(std::string& out, std::string_view name, bool verbatim) {
  if (!is_identifier(name) || starts_type(name)) return append_string(out, name, verbatim);
  out += name;
}

std::string subgraph_name(std::string_view name) {
  std::string plain(name);
  std::replace_if(
      plain.begin(), plain.end(), [](char c) { return !is_identifier_character(c); }, '_');
  // onnx.parser takes even `inf_loop` for a number.
  const bool reserved = starts_type(plain) || parse_real(plain.substr(0, plain.find('_')));
  return reserved || !is_identifier(plain) ? concat({"_", plain}) : plain;
}

bool append_real(std::string& out, std::uint64_t bits, int width) {
  const FloatFormat& format =
      element_type(width == 32 ? TensorProto::FLOAT : TensorProto::DOUBLE).format;
  const std::uint64_t mantissa = bits & low_bits(format.mantissa_bits);
  const std::uint64_t exponent = (bits >> format.mantissa_bits) & low_bits(format.exponent_bits);
  const std::uint64_t quiet_bit = std::uint64_t{1} << (format.mantissa_bits - 1);
  if (exponent == low_bits(format.exponent_bits) && (mantissa & ~quiet_bit) != 0) return false;

  if (exponent == 0 && mantissa != 0) {
    if (((bits >> (width - 1)) & 1) != 0) out += '-';
    const int power = 1 - format.bias - format.mantissa_bits;
    append_every_digit(out, width == 32 ? std::ldexp(static_cast<double>(mantissa), power)
                                        : std::bit_cast<double>(mantissa));
  } else if (width == 32) {
    out += shortest_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  } else {
    out += shortest_text(std::bit_cast<double>(bits));
  }
  return true;
}

}  // namespace onnxwire::detail::syntax
