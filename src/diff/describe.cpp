#include "diff/describe.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/float_text.hpp"
#include "base/utf8.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"

namespace onnxwire::detail {
namespace {

constexpr std::size_t longest_shown_text = 200;
constexpr std::size_t shown_before_difference = 40;

std::string hexadecimal(std::uint64_t number) {
  char digits[16];
  return concat(
      {"0x", std::string(digits, std::to_chars(digits, std::end(digits), number, 16).ptr)});
}

/// The text from byte `first` on. A backslash of its own is doubled, to tell it from an escape.
std::string excerpt(std::string_view text, std::size_t first = 0) {
  const std::string_view shown = whole_characters(text.substr(first), longest_shown_text);
  std::string doubled;
  for (const char c : shown) doubled.append(c == '\\' ? 2 : 1, c);
  return concat({first > 0 ? "'..." : "'", escape_for_terminal(doubled),
                 first + shown.size() < text.size() ? "...'" : "'"});
}

std::string first_character(std::string_view text) {
  return text.empty() ? "the end" : hexadecimal(first_code_point(text).value);
}

std::string describe_texts(std::string_view a, std::string_view b) {
  const auto shared = static_cast<std::size_t>(
      std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
  const std::size_t at =
      std::min(whole_characters(a, shared).size(), whole_characters(b, shared).size());
  const bool is_long = std::max(a.size(), b.size()) > longest_shown_text;
  const std::size_t first = is_long && at > shown_before_difference
                                ? whole_characters(a, at - shown_before_difference).size()
                                : 0;
  std::string both = excerpt(a, first) + " != " + excerpt(b, first);

  // Beyond ASCII, different characters can look the same, or like nothing.
  const auto is_exotic = [&](std::string_view text) {
    return at < text.size() && first_code_point(text.substr(at)).size > 1;
  };
  if (is_exotic(a) || is_exotic(b)) {
    return concat({both, ", first at byte ", at, ": character ", first_character(a.substr(at)),
                   " != ", first_character(b.substr(at))});
  }
  return is_long ? concat({both, ", first at byte ", at}) : both;
}

/// NaNs differ only in their bits.
template <class Float, class Bits>
std::string describe_float(Slot value) {
  const auto number = number_in<Float>(value);
  if (!std::isnan(number)) return shortest_text(number);
  return concat({shortest_text(number), " (", hexadecimal(static_cast<Bits>(value)), ")"});
}

std::string describe_value(const FieldDescriptor& field, std::optional<Slot> value) {
  if (!value) return "absent";
  if (field.type == FieldType::message) return "present";
  if (is_text(field.type)) return excerpt(text_in(*value));
  if (field.type == FieldType::float32) return describe_float<float, std::uint32_t>(*value);
  if (field.type == FieldType::float64) return describe_float<double, std::uint64_t>(*value);
  if (field.type == FieldType::uint64) return concat({*value});
  const auto number = number_in<std::int64_t>(*value);
  return field.enum_type != nullptr ? std::string(field.enum_type->name_of(number))
                                    : concat({number});
}

}  // namespace

std::string describe_difference(const FieldDescriptor& field, std::optional<Slot> a,
                                std::optional<Slot> b) {
  if (a && b && is_text(field.type)) return describe_texts(text_in(*a), text_in(*b));
  return describe_value(field, a) + " != " + describe_value(field, b);
}

}  // namespace onnxwire::detail
