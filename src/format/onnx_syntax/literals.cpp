#include "format/onnx_syntax/literals.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "format/onnx_syntax/vocabulary.hpp"
#include "format/text/numbers.hpp"
#include "onnxwire/detail/float_text.hpp"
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

/// All the digits of `mantissa` over two to the `power`, which are those of `mantissa` times five
/// to the `power`. onnx.parser refuses a subnormal number that it would have to round.
void append_every_digit(std::string& out, std::uint64_t mantissa, int power) {
  constexpr std::uint64_t base = 1'000'000'000;
  constexpr std::size_t digits_in_limb = 9;
  constexpr int fives_at_once = 12;  // Their product is below `base`.
  std::vector<std::uint64_t> limbs = {mantissa % base, mantissa / base};  // Lowest first.
  for (int left = power; left > 0; left -= fives_at_once) {
    std::uint64_t factor = 1;
    for (int i = std::min(left, fives_at_once); i > 0; --i) factor *= 5;
    std::uint64_t carry = 0;
    for (std::uint64_t& limb : limbs) {
      carry += limb * factor;
      limb = carry % base;
      carry /= base;
    }
    if (carry != 0) limbs.push_back(carry);
  }
  std::string digits;
  for (auto limb = limbs.rbegin(); limb != limbs.rend(); ++limb) {
    const std::string part = concat({*limb});
    digits.append(digits_in_limb - part.size(), '0').append(part);
  }
  digits.erase(0, digits.find_first_not_of('0'));
  out += concat({digits.substr(0, 1), ".", digits.substr(1), "e",
                 static_cast<int>(digits.size()) - 1 - power});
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
    append_every_digit(out, mantissa, format.bias - 1 + format.mantissa_bits);
  } else if (width == 32) {
    out += shortest_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  } else {
    out += shortest_text(std::bit_cast<double>(bits));
  }
  return true;
}

}  // namespace onnxwire::detail::syntax
