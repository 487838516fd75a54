#include "onnxwire/escape.hpp"

#include "base/plain_text.hpp"
#include "base/utf8.hpp"

namespace onnxwire {
namespace {

struct CharacterRange {
  char32_t first;
  char32_t last;
};

/// What steers a terminal, shows as nothing, or passes for a space, in ascending order. The
/// selectors from U+FE00 are left out, as ordinary emoji end in them.
constexpr CharacterRange hidden_characters[] = {
    {0x00, 0x1f},        // Controls.
    {0x7f, 0xa0},        // Controls, and the no-break space.
    {0xad, 0xad},        // Soft hyphen.
    {0x34f, 0x34f},      // Grapheme joiner.
    {0x61c, 0x61c},      // Arabic letter mark.
    {0x115f, 0x1160},    // Hangul fillers.
    {0x1680, 0x1680},    // Ogham space.
    {0x17b4, 0x17b5},    // Khmer inherent vowels.
    {0x180b, 0x180f},    // Mongolian selectors and separator.
    {0x2000, 0x200f},    // Spaces of set widths, joiners, and direction marks.
    {0x2028, 0x202f},    // Line separators, overrides, and the narrow no-break space.
    {0x205f, 0x206f},    // A space, the word joiner, invisible operators, and isolates.
    {0x2800, 0x2800},    // Blank Braille pattern.
    {0x3000, 0x3000},    // Ideographic space.
    {0x3164, 0x3164},    // Hangul filler.
    {0xfeff, 0xfeff},    // Byte order mark.
    {0xffa0, 0xffa0},    // Half-width Hangul filler.
    {0xfff0, 0xfffb},    // Annotation marks.
    {0x13430, 0x1343f},  // Format controls for hieroglyphs,
    {0x1bca0, 0x1bca3},  // for shorthand,
    {0x1d173, 0x1d17a},  // and for music.
    {0xe0000, 0xe0fff},  // Tags, and more selectors.
};

bool is_hidden(char32_t c) {
  for (const CharacterRange& range : hidden_characters) {
    if (c <= range.last) return c >= range.first;
  }
  return false;
}

void append_hex(std::string& out, std::string_view prefix, char32_t value, int digits) {
  out += prefix;
  while (digits-- > 0) out += "0123456789abcdef"[(value >> (4 * digits)) & 0xf];
}

void append_code(std::string& out, char32_t c, bool json) {
  if (c < 0x80 && !json) return append_hex(out, "\\x", c, 2);
  if (c <= 0xffff) return append_hex(out, "\\u", c, 4);
  if (!json) return append_hex(out, "\\U", c, 8);
  append_hex(out, "\\u", 0xd800 + ((c - 0x10000) >> 10), 4);
  append_hex(out, "\\u", 0xdc00 + (c & 0x3ff), 4);
}

void append_escaped(std::string& out, std::string_view text, bool json) {
  while (true) {
    const std::size_t plain = detail::plain_size_of(text);
    out.append(text.data(), plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    const detail::CodePoint c = detail::first_code_point(text);
    if (!c.valid) {
      append_hex(out, json ? "\\\\x" : "\\x", c.value, 2);
    } else if (c.value == '\n' || c.value == '\r' || c.value == '\t') {
      out += c.value == '\n' ? "\\n" : c.value == '\r' ? "\\r" : "\\t";
    } else if (is_hidden(c.value)) {
      append_code(out, c.value, json);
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

std::string_view whole_characters(std::string_view text, std::size_t size) noexcept {
  if (text.size() <= size) return text;
  for (std::size_t back = 1; back <= 3 && back <= size; ++back) {
    if (detail::first_code_point(text.substr(size - back)).size > back)
      return text.substr(0, size - back);
  }
  return text.substr(0, size);
}

}  // namespace onnxwire
