#include "format/text/scanner.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "base/blanks.hpp"
#include "base/utf8.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {
namespace {

bool is_word_character(char c) {
  const int lower = c | 0x20;
  return (lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
}

/// What a backslash and the characters after it stand for.
struct EscapeSequence {
  std::uint32_t value;
  std::size_t size;
  bool is_code_point;  ///< Otherwise it is one byte.
};

/// The digits that follow the first `skipped` characters of `text`.
std::optional<EscapeSequence> numeric_escape(std::string_view text, std::size_t skipped, int base,
                                             std::size_t most_digits, bool is_code_point) {
  const std::string_view digits = text.substr(skipped, most_digits);
  std::uint32_t value = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ptr;
  const auto count = static_cast<std::size_t>(end - digits.data());
  const bool valid =
      is_code_point ? count == most_digits && value <= 0x10ffff : count != 0 && value <= 0xff;
  if (!valid) return std::nullopt;
  return EscapeSequence{value, skipped + count, is_code_point};
}

/// `text` starts with a backslash.
std::optional<EscapeSequence> read_escape(std::string_view text) {
  constexpr std::string_view letters = "abfnrtv\\?'\"";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\?'\"";
  const char kind = text.size() > 1 ? text[1] : '\0';
  if (kind >= '0' && kind <= '7') return numeric_escape(text, 1, 8, 3, false);
  if (kind == 'x' || kind == 'X') return numeric_escape(text, 2, 16, 2, false);
  if (kind == 'u' || kind == 'U') return numeric_escape(text, 2, 16, kind == 'u' ? 4 : 8, true);
  const std::size_t index = letters.find(kind);
  if (index == std::string_view::npos) return std::nullopt;
  return EscapeSequence{static_cast<unsigned char>(meanings[index]), 2, false};
}

/// Makes one code point of two UTF-16 halves, if `first` and the start of `rest` are such a pair.
EscapeSequence join_surrogates(EscapeSequence first, std::string_view rest) {
  constexpr std::uint32_t high = 0xd800;
  constexpr std::uint32_t low = 0xdc00;
  constexpr std::uint32_t each = 0x400;
  if (first.value - high >= each || !rest.starts_with("\\u")) return first;
  const std::optional<EscapeSequence> second = read_escape(rest);
  if (!second || second->value - low >= each) return first;
  return {0x10000 + (first.value - high) * each + (second->value - low), first.size + second->size,
          true};
}

}  // namespace

TextScanner::TextScanner(std::string_view text) noexcept
    : text_(text), at_(text.size() - after_byte_order_mark(text).size()) {
  skip_blanks();
}

void TextScanner::skip_blanks() noexcept {
  at_ = text_.size() - after_blanks_and_comments(rest()).size();
}

bool TextScanner::take(char mark) noexcept {
  if (!at(mark)) return false;
  ++at_;
  skip_blanks();
  return true;
}

std::string_view TextScanner::word() const noexcept {
  std::size_t end = at_;
  const auto at_sign_of_exponent = [&] {
    return end != at_ && text_[at_] <= '9' && (text_[end - 1] | 0x20) == 'e' &&
           (text_[end] == '-' || text_[end] == '+');
  };
  while (end != text_.size() && (is_word_character(text_[end]) || at_sign_of_exponent())) ++end;
  return text_.substr(at_, end - at_);
}

void TextScanner::skip(std::string_view next_word) noexcept {
  at_ += next_word.size();
  skip_blanks();
}

Result<std::size_t> TextScanner::take_quoted(char* out, std::size_t capacity) {
  if (!at_quote()) return expected("a quoted string");
  std::size_t size = 0;
  const auto put = [&](std::uint32_t byte) {
    if (size < capacity) out[size] = static_cast<char>(byte);
    ++size;
  };

  while (at_quote()) {
    const std::size_t opening = at_++;
    const char quote = text_[opening];
    while (!take(quote)) {
      if (at_end() || at('\n')) {
        const ErrorCode code = at_end() ? ErrorCode::truncated : ErrorCode::malformed;
        at_ = opening;
        return Error(code, "this string has no closing quote on its line");
      }
      if (at('\0')) return Error(ErrorCode::malformed, "a string has a zero byte; write \\000");
      if (!at('\\')) {
        put(static_cast<unsigned char>(text_[at_++]));
        continue;
      }
      std::optional<EscapeSequence> escape = read_escape(rest());
      if (!escape) {
        return Error(ErrorCode::malformed, "invalid escape sequence; a backslash itself is \\\\");
      }
      if (escape->is_code_point) {
        escape = join_surrogates(*escape, rest().substr(escape->size));
        put_as_utf8(escape->value, put);
      } else {
        put(escape->value);
      }
      at_ += escape->size;
    }
  }
  return size;
}

Error TextScanner::expected(std::string_view what) const {
  if (at_end()) return failure(ErrorCode::truncated, {"expected ", what, ", but the text ends"});
  if (rest().starts_with("...")) {
    return failure(ErrorCode::malformed, {"data was left out here", Advice::print_in_full});
  }
  const std::string_view next =
      word().empty() ? rest().substr(0, first_code_point(rest()).size) : word();
  return failure(ErrorCode::malformed,
                 {"expected ", what, ", not ", at_quote() ? "a string" : quoted_name(next)});
}

}  // namespace onnxwire::detail
