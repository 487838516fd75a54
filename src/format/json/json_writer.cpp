#include "format/json/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/decimal.hpp"
#include "base/plain_text.hpp"
#include "format/listing/python_repr.hpp"
#include "format/text/numbers.hpp"
#include "onnxwire/escape.hpp"

namespace onnxwire::detail {
namespace {

using namespace std::string_view_literals;

/// The double of the fewest digits, from 6 up, that rounds to `value`. Readers go by way of a
/// double.
double short_double_for(float value) {
  // Rounding twice can make do with one digit less than rounding once.
  for (int digits = std::max(6, shortest_digit_count(value) - 1);; ++digits) {
    std::string text;
    append_rounded(text, std::fabs(value), digits);
    const double read_back = std::copysign(parse_real(text).value_or(0), value);
    if (digits >= std::numeric_limits<float>::max_digits10 || round_to_float(read_back) == value)
      return read_back;
  }
}

}  // namespace

/// Gives room for `size` bytes. The text grows once for all, since that is most of the cost.
char* JsonWriter::append_after_break(std::string_view separator, std::size_t size) {
  const std::size_t start = text.size();
  const std::size_t indent = separator.ends_with('\n') ? 2 * depth_ : 0;
  text.append(separator.size() + indent + size, ' ');
  for (std::size_t i = 0; i < separator.size(); ++i) text[start + i] = separator[i];
  return text.data() + (text.size() - size);
}

char* JsonWriter::start_item(std::size_t size) {
  if (std::exchange(has_key_, false)) return append_after_break("", size);
  const bool is_first = std::exchange(is_first_, false);
  if (layout_ == Layout::one_line || depth_ == 0)
    return append_after_break(is_first ? ""sv : ", "sv, size);
  return append_after_break(is_first ? "\n"sv : ",\n"sv, size);
}

void JsonWriter::open(char bracket) {
  if (!std::exchange(has_key_, false)) start_item(0);
  text += bracket;
  ++depth_;
  is_first_ = true;
}

void JsonWriter::close(char bracket) {
  --depth_;
  const bool is_empty = std::exchange(is_first_, false);
  if (!is_empty && layout_ == Layout::indented) append_after_break("\n", 0);
  text += bracket;
}

void JsonWriter::key(std::string_view name) {
  string(name);
  text += ": ";
  has_key_ = true;
}

void JsonWriter::plain_key(std::string_view name) {
  char* at = start_item(name.size() + 4);
  *at++ = '"';
  at += name.copy(at, name.size());
  at[0] = '"';
  at[1] = ':';
  has_key_ = true;
}

void JsonWriter::string(std::string_view value) {
  if (plain_size_of(value) != value.size()) return raw(quote_for_json(value));
  char* at = start_item(value.size() + 2);
  *at++ = '"';
  at[value.copy(at, value.size())] = '"';
}

void JsonWriter::number(float value) {
  number(std::isfinite(value) ? short_double_for(value) : static_cast<double>(value));
}

void JsonWriter::number(double value) {
  if (std::isfinite(value)) return raw(float_repr(value));
  string(std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
}

void JsonWriter::raw(std::string_view json) { json.copy(start_item(json.size()), json.size()); }

}  // namespace onnxwire::detail
