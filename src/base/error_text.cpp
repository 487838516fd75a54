#include "onnxwire/error_text.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <iterator>

#include "onnxwire/escape.hpp"

namespace onnxwire {

const char Word::marks[3] = {};

const Error* Word::error() const {
  if (text_ != &marks[error_mark]) return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a Word is kept as small as a string_view.
  return reinterpret_cast<const Error*>(static_cast<std::uintptr_t>(value_));
}

void Word::append_to(std::string& out) const {
  if (text_ == &marks[advice_mark]) return;
  if (const Error* inner = error()) {
    out += inner->cause();
    return;
  }
  if (text_ != nullptr && text_ != &marks[signed_mark]) {
    out.append(text_, static_cast<std::size_t>(value_));
    return;
  }
  const bool negative = text_ != nullptr && static_cast<std::int64_t>(value_) < 0;
  char digits[21] = {'-'};
  const char* end =
      std::to_chars(digits + (negative ? 1 : 0), std::end(digits), negative ? 0 - value_ : value_)
          .ptr;
  out += std::string_view(digits, static_cast<std::size_t>(end - digits));
}

std::string concat(std::initializer_list<Word> words) {
  std::string out;
  for (const Word& word : words) word.append_to(out);
  return out;
}

Error failure(ErrorCode code, std::initializer_list<Word> words) {
  Advice advice = Advice::none;
  int error_number = 0;
  for (const Word& word : words) {
    const Error* inner = word.error();
    if (inner != nullptr && inner->error_number() != 0) error_number = inner->error_number();
    if (inner != nullptr && inner->advice() != Advice::none) advice = inner->advice();
    if (word.text_ == &Word::marks[Word::advice_mark] && word.value_ != 0)
      advice = static_cast<Advice>(word.value_);
  }
  return {code, concat(words), {}, {}, advice, error_number};
}

Error system_failure(int error_number) {
  const ErrorCode code = error_number == ENOMEM ? ErrorCode::out_of_memory : ErrorCode::io;
  return {code, std::strerror(error_number), {}, {}, Advice::none, error_number};
}

Error about(std::string_view subject, const Error& error) {
  if (subject.empty()) return error;
  return failure(error.code(), {escape_for_terminal(subject), ": ", error})
      .at(error.offset(), error.field_path());
}

std::string quoted_name(std::string_view name) {
  const std::string_view shown = whole_characters(name, 200);
  return concat({"'", escape_for_terminal(shown), shown.size() < name.size() ? "...'" : "'"});
}

}  // namespace onnxwire
