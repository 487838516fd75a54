#include "format/listing/python_repr.hpp"

#include <charconv>
#include <cmath>
#include <iterator>

#include "base/utf8.hpp"
#include "format/text/numbers.hpp"
#include "onnxwire/escape.hpp"

namespace onnxwire::detail {
namespace {

std::string python_literal(std::string_view text, bool is_utf8) {
  const auto has = [text](char c) { return text.find(c) != std::string_view::npos; };
  const char quote = has('\'') && !has('"') ? '"' : '\'';
  std::string out(1, quote);
  while (!text.empty()) {
    const CodePoint c = first_code_point(is_utf8 ? text : text.substr(0, 1));
    const bool invisible_latin1 = (c.value >= 0x80 && c.value <= 0xa0) || c.value == 0xad;
    if (invisible_latin1) {
      out += "\\x";
      append_hex_digits(out, c.value, 2);
    } else {
      if (text[0] == quote || text[0] == '\\') out += '\\';
      out += escape_for_terminal(text.substr(0, c.size));
    }
    text.remove_prefix(c.size);
  }
  out += quote;
  return out;
}

}  // namespace

std::string float_repr(double value) {
  if (std::isnan(value)) return "nan";
  const bool is_fixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  char digits[32];
  std::string text(digits, std::to_chars(digits, std::end(digits), value, format).ptr);
  if (is_fixed && text.find('.') == std::string::npos) text += ".0";
  return text;
}

std::string str_repr(std::string_view text) { return python_literal(text, true); }

std::string bytes_repr(std::string_view bytes) { return 'b' + python_literal(bytes, false); }

}  // namespace onnxwire::detail
