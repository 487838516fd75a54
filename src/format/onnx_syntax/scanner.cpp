#include "format/onnx_syntax/scanner.hpp"

#include <charconv>
#include <cmath>
#include <limits>

#include "format/text/numbers.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail::syntax {
namespace {

bool all_lines_end_in_crlf(std::string_view text) {
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    if (at == 0 || text[at - 1] != '\r') return false;
  }
  return true;
}

/// In text format they would make the number octal.
std::string_view without_leading_zeros(std::string_view word) {
  while (word.size() > 1 && word[0] == '0' && word[1] >= '0' && word[1] <= '9') {
    word.remove_prefix(1);
  }
  return word;
}

}  // namespace

Scanner::Scanner(std::string_view text) noexcept
    : TextScanner(text), crlf_(all_lines_end_in_crlf(text)) {}

Result<void> Scanner::expect(std::string_view marks) {
  if (!rest().starts_with(marks)) return expected(concat({"'", marks, "'"}));
  skip(marks);
  return {};
}

Result<std::string_view> Scanner::take_identifier(std::string_view what) {
  const std::string_view name = identifier();
  if (name.empty()) return expected(what);
  skip(name);
  return name;
}

Result<std::string> Scanner::take_dotted_name(std::string_view what) {
  std::string name;
  do {
    ONNXWIRE_TRY_VALUE(const std::string_view part, take_identifier(what));
    name.append(name.empty() ? "" : ".").append(part);
  } while (take('.'));
  return name;
}

Result<std::string> Scanner::take_name(std::string_view what) {
  if (at_string()) return take_string();
  ONNXWIRE_TRY_VALUE(const std::string_view name, take_identifier(what));
  return std::string(name);
}

Result<std::string> Scanner::take_string() {
  if (at('\'')) return Error(ErrorCode::malformed, "a string takes double quotes");
  if (!at_string()) return expected("a quoted string");
  if (take('$')) return take_escaped_string();

  const std::string_view text = rest();
  std::string value;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') {
      skip(text.substr(0, i + 1));
      return value;
    }
    // A backslash stands for the character after it, so `\n` is the letter.
    if (text[i] == '\\' && ++i == text.size()) break;
    if (crlf_ && text.substr(i).starts_with("\r\n")) ++i;
    value += text[i];
  }
  return Error(ErrorCode::truncated, "this string has no closing quote");
}

Result<std::string> Scanner::take_escaped_string() {
  TextScanner second_pass = *this;
  ONNXWIRE_TRY_VALUE(const std::size_t size, take_quoted());
  std::string value(size, '\0');
  ONNXWIRE_TRY(second_pass.take_quoted(value.data(), size));
  return value;
}

template <class Integer>
Result<Slot> Scanner::take_integer() {
  using Limits = std::numeric_limits<Integer>;
  const bool negative = Limits::is_signed && take('-');
  const std::string_view digits = word();
  const char* end = digits.data() + digits.size();
  std::uint64_t size = 0;
  const std::from_chars_result read = std::from_chars(digits.data(), end, size);
  if (read.ec != std::errc() || read.ptr != end ||
      size > slot_from(Limits::max()) + (negative ? 1 : 0)) {
    return expected(concat({"an integer from ", Limits::min(), " to ", Limits::max()}));
  }
  skip(digits);
  return negative ? 0 - size : size;
}

template <class Float>
Result<Slot> Scanner::take_real() {
  const bool negative = take('-');
  const std::string_view digits = word();
  const std::optional<Float> size = parse_real<Float>(without_leading_zeros(digits));
  if (!size) return expected("a number");
  const std::size_t first_not_zero = digits.find_first_not_of("0.");
  const bool vanishes = *size == 0 && digits.find_first_of("123456789") == first_not_zero &&
                        first_not_zero != std::string_view::npos;
  if (vanishes || (std::isinf(*size) && identifier().empty())) {
    return expected(concat({"a number that fits a ", sizeof(Float) == 4 ? "float" : "double"}));
  }
  skip(digits);
  return slot_from(negative ? -*size : *size);
}

Result<Slot> Scanner::take_number(FieldType type) {
  switch (type) {
    case FieldType::float32:
      return take_real<float>();
    case FieldType::float64:
      return take_real<double>();
    case FieldType::int32:
      return take_integer<std::int32_t>();
    case FieldType::uint64:
      return take_integer<std::uint64_t>();
    default:
      return take_integer<std::int64_t>();
  }
}

}  // namespace onnxwire::detail::syntax
