#include "base/json_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/blanks.hpp"
#include "base/decimal.hpp"
#include "base/endian.hpp"
#include "base/line_and_column.hpp"
#include "base/plain_text.hpp"
#include "base/utf8.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {
namespace {

/// The size of the number that `text` starts with, or zero.
std::size_t json_number_size(std::string_view text) {
  std::size_t size = 0;
  const auto take_one_of = [&](std::string_view marks) {
    const bool found = size < text.size() && marks.find(text[size]) != std::string_view::npos;
    size += found ? 1 : 0;
    return found;
  };
  const auto take_digits = [&] {
    const std::size_t start = size;
    while (size < text.size() && text[size] >= '0' && text[size] <= '9') ++size;
    return size > start;
  };
  take_one_of("-");
  if (!take_one_of("0") && !take_digits()) return 0;
  if (take_one_of(".") && !take_digits()) return 0;
  if (!take_one_of("eE")) return size;
  take_one_of("+-");
  return take_digits() ? size : 0;
}

/// Of a number without a sign. One with a point or an exponent counts only while a double is exact.
std::optional<std::uint64_t> whole_number_in(std::string_view text) {
  std::uint64_t value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault == std::errc() && end == text.data() + text.size()) return value;
  const double real = json_number_size(text) == text.size() ? parse_real(text).value_or(-1) : -1;
  if (!(real >= 0 && real < 0x1p53 && real == std::floor(real))) return std::nullopt;
  return static_cast<std::uint64_t>(real);
}

}  // namespace

JsonReader::JsonReader(std::string_view text) noexcept : text_(text) {
  advance(text.size() - after_byte_order_mark(text).size());
}

void JsonReader::advance(std::size_t size) noexcept {
  for (at_ += size; at_ != text_.size(); ++at_) {
    while (text_.size() - at_ > 8 &&
           load_little<std::uint64_t>(text_.data() + at_) == in_each_byte * ' ')
      at_ += 8;
    const char c = text_[at_];
    if (c != ' ' && c != '\n' && c != '\r' && c != '\t') return;
  }
}

bool JsonReader::take(char mark) noexcept {
  if (!at(mark)) return false;
  advance(1);
  return true;
}

bool JsonReader::take_word(std::string_view word) noexcept {
  if (!text_.substr(at_).starts_with(word)) return false;
  advance(word.size());
  return true;
}

bool JsonReader::take_null() noexcept { return at('n') && take_word("null"); }

Result<std::string_view> JsonReader::take_string() {
  if (!at('"')) return expected("a string");
  const std::size_t start = at_++;
  std::size_t copied_to = at_;
  for (unescaped_.clear();;) {
    at_ += plain_size_of(text_.substr(at_));
    if (at('"')) break;
    if (at_ == text_.size()) {
      at_ = start;
      return Error(ErrorCode::truncated, "the text ends inside this string");
    }
    if (at('\\')) {
      unescaped_ += text_.substr(copied_to, at_ - copied_to);
      ONNXWIRE_TRY(take_escape());
      copied_to = at_;
      continue;
    }
    const CodePoint c = first_code_point(text_.substr(at_));
    if (!c.valid) return Error(ErrorCode::malformed, "a string is not UTF-8");
    if (c.value < ' ')
      return Error(ErrorCode::malformed, "a string has a line break or a control character");
    at_ += c.size;
  }
  std::string_view value = text_.substr(copied_to, at_ - copied_to);
  if (copied_to != start + 1) value = unescaped_.append(value);
  advance(1);
  return value;
}

Result<void> JsonReader::take_escape() {
  constexpr std::string_view letters = "\"\\/bfnrt", meanings = "\"\\/\b\f\n\r\t";
  const std::size_t start = at_;
  if (const std::size_t found = letters.find(text_.substr(at_ + 1, 1));
      at_ + 1 < text_.size() && found != std::string_view::npos) {
    unescaped_ += meanings[found];
    at_ += 2;
    return {};
  }
  constexpr std::uint32_t high = 0xd800, low = 0xdc00, each = 0x400;
  ONNXWIRE_TRY_VALUE(std::uint32_t code, take_code_unit());
  if (code - high < 2 * each) {
    const std::uint32_t second = code < low ? take_code_unit().value_or(0) : 0;
    if (second - low >= each) {
      at_ = start;
      return Error(ErrorCode::malformed, "half of a surrogate pair stands alone");
    }
    code = 0x10000 + (code - high) * each + (second - low);
  }
  put_as_utf8(code, [&](std::uint32_t byte) { unescaped_ += static_cast<char>(byte); });
  return {};
}

Result<std::uint32_t> JsonReader::take_code_unit() {
  const std::string_view escape = text_.substr(at_, 6);
  std::uint32_t code = 0;
  if (escape.size() < 6 || !escape.starts_with("\\u") ||
      std::from_chars(escape.data() + 2, escape.data() + 6, code, 16).ptr != escape.data() + 6) {
    return failure(ErrorCode::malformed,
                   {"JSON has no escape that starts as ", quoted_name(escape)});
  }
  at_ += 6;
  return code;
}

Result<std::string_view> JsonReader::take_number() {
  if (at('"')) return take_string();
  const std::string_view number = text_.substr(at_, json_number_size(text_.substr(at_)));
  if (number.empty()) return expected("a number");
  advance(number.size());
  return number;
}

Result<std::uint64_t> JsonReader::take_integer(std::int64_t least, std::uint64_t most) {
  const std::size_t start = at_;
  ONNXWIRE_TRY_VALUE(const std::string_view number, take_number());
  const bool is_negative = number.starts_with('-');
  const auto size = whole_number_in(number.substr(is_negative ? 1 : 0));
  if (size && *size <= (is_negative ? 0 - static_cast<std::uint64_t>(least) : most)) {
    return is_negative ? 0 - *size : *size;
  }
  at_ = start;
  return failure(ErrorCode::malformed,
                 {"expected an integer from ", least, " to ", most, ", not ", quoted_name(number)});
}

Result<void> JsonReader::skip_value() {
  std::string closers;
  for (;;) {
    if (!closers.empty() && closers.back() == '}') {
      ONNXWIRE_TRY(take_string());
      if (!take(':')) return expected("':'");
    }
    if (const char closer = take('{') ? '}' : take('[') ? ']' : '\0'; closer != '\0') {
      closers += closer;
      if (!at(closer)) continue;
    } else if (!take_null() && !take_word("true") && !take_word("false")) {
      ONNXWIRE_TRY(take_number());
    }
    while (!closers.empty() && take(closers.back())) closers.pop_back();
    if (closers.empty()) return {};
    if (!take(',')) return expected("','");
  }
}

Result<void> JsonReader::take_end() const {
  return at_ == text_.size() ? Result<void>() : expected("the end of the text");
}

Error JsonReader::expected(std::string_view what) const {
  if (at_ == text_.size())
    return failure(ErrorCode::truncated, {"expected ", what, ", but the text ends"});
  const std::string_view rest = text_.substr(at_, 24);
  const auto ends_word = [](char c) { return (c | 0x20) < 'a' || (c | 0x20) > 'z'; };
  const auto letters =
      static_cast<std::size_t>(std::find_if(rest.begin(), rest.end(), ends_word) - rest.begin());
  const std::string_view next = rest.substr(0, std::max(letters, first_code_point(rest).size));
  return failure(ErrorCode::malformed,
                 {"expected ", what, ", not ", at('"') ? "a string" : quoted_name(next)});
}

Error JsonReader::located(const Error& error, std::string_view field_path) const {
  return about(line_and_column(text_, at_), error).at(at_, field_path);
}

}  // namespace onnxwire::detail
