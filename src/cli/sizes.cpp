#include "sizes.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "arguments.hpp"
#include "format.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/helper/type.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::cli {
namespace {

std::optional<std::uint64_t> bytes_in_unit(std::string_view typed) {
  const std::string unit = simplified(typed);
  if (unit.empty() || unit == "b" || unit == "byte" || unit == "bytes") return 1;
  const std::size_t power = std::string_view("kmgt").find(unit[0]);
  const std::string_view rest = std::string_view(unit).substr(1);
  const bool known = rest.empty() || rest == "b" || rest == "i" || rest == "ib";
  if (power == std::string_view::npos || !known) return std::nullopt;
  return std::uint64_t{1024} << (10 * power);
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

Result<std::uint64_t> parse_size(std::string_view typed) {
  const std::string text = simplified(typed);
  std::string_view rest = text;
  const std::string_view whole = take_digits(rest);
  const bool has_point = rest.starts_with('.');
  if (has_point) rest.remove_prefix(1);
  const std::string_view fraction = take_digits(rest);

  if (rest.starts_with(',')) {
    return usage_error("a comma may mark thousands or a fraction, so leave it out or use a point");
  }
  if (whole.empty() && fraction.empty()) {
    return usage_error(text.starts_with('-') ? "it is negative" : "it does not start with a digit");
  }
  const std::optional<std::uint64_t> unit = bytes_in_unit(rest);
  if (!unit) {
    return usage_error(quote(simplified(rest)) + " is not a unit; use K, M, G or T");
  }
  if (has_point && *unit == 1) return usage_error("a fraction needs a unit: K, M, G or T");

  std::uint64_t units = 0;
  const std::errc fault = std::from_chars(whole.data(), whole.data() + whole.size(), units).ec;
  if (fault == std::errc::result_out_of_range || units > ~std::uint64_t{0} / *unit) {
    return usage_error("it is too large");
  }
  std::uint64_t part = 0;  // Exact for any number of digits, unlike a double.
  std::for_each(fraction.rbegin(), fraction.rend(), [&](char digit) {
    part = (static_cast<unsigned>(digit - '0') * *unit + part) / 10;
  });
  return units * *unit + part;
}

bool is_size_unit(std::string_view typed) {
  return !typed.empty() && bytes_in_unit(typed).has_value();
}

Result<std::int64_t> parse_dimension(std::string_view typed) {
  const std::string text = simplified(typed);
  const char* const end = text.data() + text.size();
  std::int64_t size = 0;
  const auto [stop, fault] = std::from_chars(text.data(), end, size);
  if (fault == std::errc() && stop == end && size >= 0) return size;
  return Error(ErrorCode::invalid_argument,
               "a dimension is a whole number from 0 to 2^63 - 1, not " + quote(typed));
}

Result<std::vector<Dim>> parse_shape(std::string_view typed) {
  std::string text = trimmed(typed);
  if (text.empty())
    return Error(ErrorCode::invalid_argument, "the shape is empty; write [] for a scalar");
  if (text.size() >= 2 && ((text.front() == '[' && text.back() == ']') ||
                           (text.front() == '(' && text.back() == ')'))) {
    text = trimmed(text.substr(1, text.size() - 2));
  }
  std::vector<Dim> dims;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string word = trimmed(text.substr(start, end - start));
    start = end + 1;
    if (word == "?" || word == "-1" || simplified(word) == "none") {
      dims.emplace_back(unknown_dim);
    } else if (word.find_first_of("0123456789+-.") != 0 &&
               word.find_first_of("[]()'\" ") == std::string::npos && !word.empty()) {
      dims.emplace_back(word);
    } else if (const Result<std::int64_t> size = parse_dimension(word)) {
      dims.emplace_back(*size);
    } else {
      return Error(
          ErrorCode::invalid_argument,
          quote(word) +
              " is neither a size nor a name; write a shape with commas, as in 1,3,height,224");
    }
  }
  return dims;
}

Result<Document<TypeProto>> parse_type(std::string_view typed) {
  const std::size_t bracket = std::min(typed.find('['), typed.size());
  const std::string name = simplified(typed.substr(0, bracket));
  std::int32_t data_type = np_dtype_to_tensor_dtype(name);
  for (const TensorProto::DataType type : get_all_tensor_dtypes()) {
    if (simplified(enum_name(type)) == name) data_type = type;
  }
  if (data_type == TensorProto::UNDEFINED) {
    return Error(ErrorCode::invalid_argument,
                 quote(name) + " is no element type; write a type as in FLOAT[batch,3]");
  }
  if (bracket == typed.size()) return make_tensor_type_proto(data_type, unknown_rank);
  ONNXWIRE_TRY_VALUE(const std::vector<Dim>& dims, parse_shape(typed.substr(bracket)));
  return make_tensor_type_proto(data_type, dims);
}

}  // namespace onnxwire::cli
