// Reading the parts of ONNX's syntax that hold no graph: lists, types and tensors.
#pragma once

#include <optional>
#include <string_view>

#include "format/onnx_syntax/scanner.hpp"
#include "format/onnx_syntax/target.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail::syntax {

/// Calls `read_item()` for each item between the two `brackets`. There may be none.
template <class ReadItem>
Result<void> read_list(Scanner& in, std::string_view brackets, ReadItem read_item) {
  ONNXWIRE_TRY(in.expect(brackets.substr(0, 1)));
  if (in.take(brackets[1])) return {};
  do {
    ONNXWIRE_TRY(read_item());
  } while (in.take(','));
  if (in.take(brackets[1])) return {};
  return in.expected(concat({"',' or '", brackets.substr(1), "'"}));
}

/// One number or string, as `field` holds.
Result<void> read_scalar(Scanner& in, const Target& target, const FieldDescriptor& field);

/// An identifier or a string. `what` is for the error.
Result<void> read_name(Scanner& in, const Target& target, std::string_view field,
                       std::string_view what);

/// Such as `["a": "b"]` or `["": 21]`, for a list of messages that have two fields.
Result<void> read_pairs(Scanner& in, const Target& target, std::string_view field);

Result<void> read_type(Scanner& in, const Target& type);

/// A name, perhaps after a type. Returns the name.
Result<std::string> read_value_info(Scanner& in, const Target& value);

/// Such as `float[2] w = {1, 2}`. The name and `=` are optional.
Result<void> read_tensor(Scanner& in, const Target& tensor);

/// Where a value is declared: whether a type is next, or a word that is used as one.
bool at_type(Scanner in);

/// The position after the type of a dense tensor, if one is next.
std::optional<Scanner> after_tensor_type(Scanner in);

}  // namespace onnxwire::detail::syntax
