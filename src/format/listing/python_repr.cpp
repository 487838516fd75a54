#include "format/listing/python_repr.hpp"

#include <cmath>

#include "base/decimal.hpp"
#include "base/utf8.hpp"
#include "format/text/numbers.hpp"
#include "onnxwire/detail/float_text.hpp"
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
  if (!std::isfinite(value)) return std::isnan(value) ? "nan" : shortest_text(value);
  const Decimal decimal = shortest_decimal(value);
  std::string text;
  if (decimal.exponent >= -4 && decimal.exponent < 16) {
    decimal.append_fixed(text);
    if (text.find('.') == std::string::npos) text += ".0";
  } else {
    decimal.append_scientific(text);
  }
  return text;
}

std::string str_repr(std::string_view text) { return python_literal(text, true); }

std::string bytes_repr(std::string_view bytes) { return 'b' + python_literal(bytes, false); }

}  // namespace onnxwire::detail
