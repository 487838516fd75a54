#include "onnxwire/error_text.hpp"

#include <charconv>
#include <iterator>

#include "onnxwire/escape.hpp"

namespace onnxwire {

const char Word::signed_mark = 0;

void Word::append_to(std::string& out) const {
  if (text_ != nullptr && text_ != &signed_mark) {
    out.append(text_, static_cast<std::size_t>(value_));
    return;
  }
  const bool negative = text_ != nullptr && static_cast<std::int64_t>(value_) < 0;
  if (negative) out += '-';
  char digits[20];
  out.append(digits, std::to_chars(digits, std::end(digits), negative ? 0 - value_ : value_).ptr);
}

std::string concat(std::initializer_list<Word> words) {
  std::string out;
  for (const Word& word : words) word.append_to(out);
  return out;
}

Error failure(ErrorCode code, std::initializer_list<Word> words) { return {code, concat(words)}; }

Error about(std::string_view subject, const Error& error) {
  if (subject.empty()) return error;
  return {error.code(), concat({escape_for_terminal(subject), ": ", error.cause()}), error.offset(),
          error.field_path()};
}

std::string quoted_name(std::string_view name) {
  const std::string_view shown = detail::whole_characters(name, 200);
  return concat({"'", escape_for_terminal(shown), shown.size() < name.size() ? "...'" : "'"});
}

}  // namespace onnxwire
