// The parsers are not used, as they need the whole file in memory, and a program that only saves
// does not link them. The three formats spell a location alike enough for one scanner:
//
//   external_data { key: "location" value: "w.data" }
//   "external_data": [{"key": "location", "value": "w.data"}]
//   w = ["location": "w.data"]
#include "data/skim_text.hpp"

#include <charconv>
#include <optional>
#include <utility>

#include "base/blanks.hpp"
#include "base/utf8.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail {
namespace {

/// Takes the number of up to `most_digits` that `text` starts with. Nothing if there is none.
std::optional<std::uint32_t> take_code(std::string_view& text, std::size_t most_digits, int base) {
  const std::string_view digits = text.substr(0, most_digits);
  std::uint32_t code = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr;
  if (end == digits.data()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - digits.data()));
  return code;
}

/// Undoes the escapes that the printers put into a file's name.
std::string unescaped_location(std::string_view text) {
  std::string bytes;
  const auto put = [&](std::uint32_t byte) { bytes += static_cast<char>(byte); };
  const auto take = [&](std::string_view start) {
    const bool found = text.starts_with(start);
    if (found) text.remove_prefix(start.size());
    return found;
  };
  while (!text.empty()) {
    if (take("\\u")) {
      std::uint32_t code = take_code(text, 4, 16).value_or(0);
      if (code >> 10 == 0xd800 >> 10 && take("\\u"))
        code = 0x10000 + ((code & 0x3ff) << 10) + (take_code(text, 4, 16).value_or(0) & 0x3ff);
      put_as_utf8(code, put);
    } else if (const auto code = take("\\x")  ? take_code(text, 2, 16)
                                 : take("\\") ? take_code(text, 3, 8)
                                              : std::nullopt) {
      put(*code);
    } else if (!text.empty()) {
      bytes += text[0];
      text.remove_prefix(1);
    }
  }
  return bytes;
}

class TextSkimmer {
 public:
  TextSkimmer(const Descriptor& type, const LocationVisitor& visit) : type_(type), visit_(visit) {}

  /// False once the file is seen to be no message, or a visit has failed.
  bool read(std::string_view piece) {
    for (const char c : piece) {
      if (!read(c)) return false;
    }
    return true;
  }

  Result<void> outcome;

 private:
  static constexpr std::size_t longest_token = 16 << 10;

  bool read(char c) {
    if (quote_ != 0) return read_in_string(c);
    if (in_comment_ || c == '#') {
      in_comment_ = c != '\n' && c != '\r';
      return c != 0;
    }
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    if (is_letter) {
      if (!std::exchange(in_word_, true)) token_.clear();
      return append(c);
    }
    if (std::exchange(in_word_, false) && !end_token()) return false;
    if (c == ' ' || (c >= '\t' && c <= '\r')) return true;
    return read_mark(c);
  }

  bool read_in_string(char c) {
    const bool ends = c == quote_ && !is_escaped_;
    is_escaped_ = c == '\\' && !is_escaped_;
    if (!ends) return append(c);
    quote_ = 0;
    return end_token();
  }

  bool read_mark(char c) {
    const char before = std::exchange(last_mark_, c);
    if (c == '"' || c == '\'') {
      quote_ = c;
      token_.clear();
      return true;
    }
    if (c == '[' && before == '=') list_ = List::pairs;
    if (c == ']') list_ = List::none;
    if (c == ':' || c == '{' || c == '<') end_name();
    return has_started_ || c == '{' || c == '<';
  }

  bool append(char c) {
    if (token_.size() == longest_token) return has_started_;
    token_ += c;
    return true;
  }

  /// The token before, if there is one, was the name of a field or the key of a pair.
  void end_name() {
    if (token_.empty()) return;
    if (list_ == List::pairs) {
      key_ = token_;
      wanted_ = &value_;
    } else if (token_ == "key" || token_ == "value") {
      if (list_ == List::entries) wanted_ = token_ == "key" ? &key_ : &value_;
    } else {
      list_ = token_ == "external_data" || token_ == "externalData" ? List::entries : List::none;
    }
    token_.clear();
  }

  bool end_token() {
    if (!std::exchange(has_started_, true))
      return token_ == "irVersion" || type_.find_field(token_) != nullptr;
    if (wanted_ == nullptr) return true;
    *std::exchange(wanted_, nullptr) = std::exchange(token_, {});
    if (!key_ || !value_) return true;
    if (key_ == "location") outcome = visit_(unescaped_location(*value_));
    key_ = value_ = std::nullopt;
    return outcome.has_value();
  }

  /// What the scanner is inside of: external_data, or its form in ONNX's syntax.
  enum class List { none, entries, pairs };

  const Descriptor& type_;
  const LocationVisitor& visit_;
  std::string token_;  // The last word or string.
  std::optional<std::string> key_, value_;
  std::optional<std::string>* wanted_ = nullptr;  // Which of the two the next token is.
  List list_ = List::none;
  char quote_ = 0;  // That of the open string.
  char last_mark_ = 0;
  bool is_escaped_ = false;
  bool in_comment_ = false;
  bool in_word_ = false;
  bool has_started_ = false;
};

}  // namespace

Result<void> skim_text(const os::File& file, const Descriptor& type, const LocationVisitor& visit) {
  TextSkimmer skimmer(type, visit);
  char buffer[4096];
  for (std::uint64_t offset = 0;; offset += sizeof buffer) {
    ONNXWIRE_TRY_VALUE(const std::size_t size, file.read(buffer, sizeof buffer, offset));
    const std::string_view piece(buffer, size);
    if (!skimmer.read(offset == 0 ? after_byte_order_mark(piece) : piece) || size < sizeof buffer)
      return skimmer.outcome;
  }
}

}  // namespace onnxwire::detail
