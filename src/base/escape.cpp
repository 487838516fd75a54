#include "onnxwire/escape.hpp"

#include "base/utf8.hpp"

namespace onnxwire {
namespace {

bool steers_terminal(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7f && c <= 0x9f);
  const bool separator_or_override = c >= 0x2028 && c <= 0x202e;
  const bool isolate = c >= 0x2066 && c <= 0x2069;
  const bool direction_mark = c == 0x200e || c == 0x200f || c == 0x61c;
  return control || separator_or_override || isolate || direction_mark;
}

void append_hex(std::string& out, std::string_view prefix, char32_t value, int digits) {
  out += prefix;
  while (digits-- > 0) out += "0123456789abcdef"[(value >> (4 * digits)) & 0xf];
}

void append_escaped(std::string& out, std::string_view text, bool json) {
  while (!text.empty()) {
    const detail::CodePoint c = detail::first_code_point(text);
    if (!c.valid) {
      append_hex(out, json ? "\\\\x" : "\\x", c.value, 2);
    } else if (c.value == '\n' || c.value == '\r' || c.value == '\t') {
      out += c.value == '\n' ? "\\n" : c.value == '\r' ? "\\r" : "\\t";
    } else if (steers_terminal(c.value)) {
      const bool one_byte = !json && c.size == 1;
      append_hex(out, one_byte ? "\\x" : "\\u", c.value, one_byte ? 2 : 4);
    } else {
      if (json && (c.value == '"' || c.value == '\\')) out += '\\';
      out.append(text.data(), c.size);
    }
    text.remove_prefix(c.size);
  }
}

}  // namespace

std::string escape_for_terminal(std::string_view text) {
  std::string out;
  append_escaped(out, text, false);
  return out;
}

std::string quote_for_json(std::string_view text) {
  std::string out = "\"";
  append_escaped(out, text, true);
  out += '"';
  return out;
}

}  // namespace onnxwire
