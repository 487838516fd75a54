#include "onnxwire/detail/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/decimal.hpp"
#include "format/listing/python_repr.hpp"
#include "format/text/numbers.hpp"
#include "onnxwire/escape.hpp"

namespace onnxwire::detail {
namespace {

/// The double of the fewest digits, from 6 up, that rounds to `value`. Readers go by way of a
/// double.
double short_double_for(float value) {
  // Rounding twice can make do with one digit less than rounding once.
  for (int digits = std::max(6, shortest_decimal(value).count - 1);; ++digits) {
    std::string text;
    rounded_decimal(std::fabs(value), digits).append_scientific(text);
    const double read_back = std::copysign(parse_real(text).value_or(0), value);
    if (digits >= std::numeric_limits<float>::max_digits10 || round_to_float(read_back) == value)
      return read_back;
  }
}

}  // namespace

void JsonWriter::start_item() {
  if (std::exchange(has_key_, false)) return;
  const bool is_first = std::exchange(is_first_, false);
  if (!is_first) text += layout_ == Layout::indented ? "," : ", ";
  if (depth_ > 0) break_line();
}

void JsonWriter::break_line() {
  if (layout_ != Layout::indented) return;
  text += '\n';
  text.append(2 * depth_, ' ');
}

void JsonWriter::open(char bracket) {
  start_item();
  text += bracket;
  ++depth_;
  is_first_ = true;
}

void JsonWriter::close(char bracket) {
  --depth_;
  if (!std::exchange(is_first_, false)) break_line();
  text += bracket;
}

void JsonWriter::key(std::string_view name) {
  string(name);
  text += ": ";
  has_key_ = true;
}

void JsonWriter::string(std::string_view value) {
  unsigned needs_care = 0;
  for (const char c : value) needs_care |= c < ' ' || c > '~' || c == '"' || c == '\\' ? 1U : 0U;
  if (needs_care != 0) return raw(quote_for_json(value));
  start_item();
  text += '"';
  text += value;
  text += '"';
}

void JsonWriter::number(float value) {
  number(std::isfinite(value) ? short_double_for(value) : static_cast<double>(value));
}

void JsonWriter::number(double value) {
  if (std::isfinite(value)) return raw(float_repr(value));
  string(std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
}

void JsonWriter::raw(std::string_view json) {
  start_item();
  text += json;
}

}  // namespace onnxwire::detail
