#include "format/npy/npy_header.hpp"

#include <charconv>
#include <optional>

#include "base/endian.hpp"
#include "load/recognize.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail {
namespace {

/// Takes digits off the front of `text`.
template <class Number>
std::optional<Number> take_natural(std::string_view& text) {
  Number number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || text.starts_with('-')) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

std::string numpy_name(char kind, std::size_t size) {
  if (kind == 'b') return size == 1 ? "bool" : "";
  const char* family = kind == 'i'   ? "int"
                       : kind == 'u' ? "uint"
                       : kind == 'f' ? "float"
                       : kind == 'c' ? "complex"
                                     : "";
  return concat({family, 8 * size});
}

/// `descr` is such as "<f4".
Result<void> read_descr(std::string_view descr, NpyHeader& header) {
  std::string_view rest = descr;
  header.is_big_endian = rest.starts_with('>') || (rest.starts_with('=') && !little_endian_host);
  if (rest.find_first_of("<>|=") == 0) rest.remove_prefix(1);
  const char kind = rest.empty() ? '\0' : rest[0];
  if (kind == 'O') {
    return failure(ErrorCode::invalid_tensor,
                   {"it holds pickled Python objects, which are not read"});
  }
  rest.remove_prefix(rest.empty() ? 0 : 1);
  const std::size_t size = take_natural<std::uint32_t>(rest).value_or(0);
  if ((kind == 'S' || kind == 'U') && size > 0 && size < 1 << 28) {
    header.data_type = TensorProto::STRING;
    header.unit_size = kind == 'U' ? 4 : 1;
    header.item_size = size * header.unit_size;
  } else if (size <= 16) {
    header.data_type = np_dtype_to_tensor_dtype(numpy_name(kind, size));
    header.unit_size = kind == 'c' ? size / 2 : size;
    header.item_size = size;
  }
  if (header.data_type != TensorProto::UNDEFINED && rest.empty()) return {};
  return failure(ErrorCode::invalid_tensor,
                 {"its type ", quoted_name(descr), " is none that ONNX has",
                  kind == 'V' || kind == 'f' ? "; save the array as float32" : ""});
}

/// Reads the Python dictionary, of strings, booleans and a tuple of numbers, that describes an
/// array.
class NpyDictionary {
 public:
  NpyDictionary(std::string_view text, NpyHeader& header)
      : rest_(text), end_offset_(header.data_offset), header_(header) {}

  Result<void> read() {
    if (!take("{")) return expected("'{'");
    bool has_order = false, has_shape = false;
    while (!take("}")) {
      ONNXWIRE_TRY_VALUE(const std::string_view key, take_string());
      if (!take(":")) return expected("':'");
      if (key == "descr" && header_.item_size == 0) {
        if (take("[")) return failure(ErrorCode::invalid_tensor, {"it holds records, not numbers"});
        ONNXWIRE_TRY_VALUE(const std::string_view descr, take_string());
        ONNXWIRE_TRY(read_descr(descr, header_));
      } else if (key == "fortran_order" && !std::exchange(has_order, true)) {
        header_.is_fortran_order = take("True");
        if (!header_.is_fortran_order && !take("False")) return expected("True or False");
      } else if (key == "shape" && !std::exchange(has_shape, true)) {
        ONNXWIRE_TRY(take_shape());
      } else {
        return failure(ErrorCode::malformed,
                       {"its header has an unknown or repeated key ", quoted_name(key)});
      }
      if (!take(",") && !rest_.starts_with('}')) return expected("',' or '}'");
    }
    if (header_.item_size != 0 && has_order && has_shape) return {};
    return failure(ErrorCode::malformed,
                   {"its header lacks one of descr, fortran_order and shape"});
  }

 private:
  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Result<std::string_view> take_string() {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t size = rest_.find(quote);
    if (quote == '\0' || size == std::string_view::npos) return expected("a string");
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size + 1);
    return text;
  }

  Result<void> take_shape() {
    constexpr std::size_t highest_rank = 64;  // NumPy's own limit.
    if (!take("(")) return expected("'('");
    while (!take(")")) {
      const auto size = take_natural<std::int64_t>(rest_);
      if (!size || header_.dims.size() == highest_rank)
        return expected("')' or one of up to 64 sizes");
      header_.dims.push_back(*size);
      take("L");  // As Python 2 wrote long numbers.
      if (!take(",") && !rest_.starts_with(')')) return expected("',' or ')'");
    }
    return {};
  }

  Error expected(std::string_view what) const {
    return failure(ErrorCode::malformed, {"its header is damaged: expected ", what, " at byte ",
                                          end_offset_ - rest_.size()});
  }

  std::string_view rest_;
  std::size_t end_offset_;
  NpyHeader& header_;
};

}  // namespace

Result<NpyHeader> parse_npy_header(std::string_view file) {
  if (!file.starts_with("\x93NUMPY")) {
    if (is_safetensors(file))
      return failure(ErrorCode::malformed,
                     {"it is a safetensors file", Advice::read_as_safetensors});
    return Error(ErrorCode::malformed,
                 file.starts_with("PK")
                     ? "it is a zip archive, as .npz files are; save one array with numpy.save"
                     : "it is not a .npy file");
  }
  const Error cut_short(ErrorCode::truncated, "it ends inside its header");
  if (file.size() < 12) return cut_short;
  const int version = static_cast<unsigned char>(file[6]);
  if (version < 1 || version > 3) {
    return failure(ErrorCode::malformed,
                   {"it has version ", version, " of the .npy format, and 1 to 3 are known"});
  }
  const std::size_t start = version == 1 ? 10 : 12;
  const std::uint32_t length = version == 1 ? load_little<std::uint16_t>(file.data() + 8)
                                            : load_little<std::uint32_t>(file.data() + 8);
  if (length > file.size() - start) return cut_short;
  NpyHeader header;
  header.data_offset = start + length;
  ONNXWIRE_TRY(NpyDictionary(file.substr(start, length), header).read());
  return header;
}

}  // namespace onnxwire::detail
