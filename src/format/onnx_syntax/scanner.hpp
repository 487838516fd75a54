// The names, strings and numbers of ONNX's syntax. Blanks, comments and marks are text format's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "format/onnx_syntax/vocabulary.hpp"
#include "format/text/scanner.hpp"
#include "message/slots.hpp"

namespace onnxwire::detail::syntax {

/// Copy it to look ahead. A function that fails leaves the position at the fault.
class Scanner : public TextScanner {
 public:
  explicit Scanner(std::string_view text) noexcept;

  /// The identifier that is next, or empty.
  std::string_view identifier() const noexcept { return leading_identifier(rest()); }
  bool at_string() const noexcept { return at('"') || rest().starts_with("$\""); }
  bool at_name() const noexcept { return at_string() || !identifier().empty(); }

  /// Moves past `marks`, which must be next.
  Result<void> expect(std::string_view marks);

  /// `what` is for the error, as in `expected`.
  Result<std::string_view> take_identifier(std::string_view what);
  /// Identifiers with dots between them.
  Result<std::string> take_dotted_name(std::string_view what);
  Result<std::string> take_string();
  /// An identifier or a string.
  Result<std::string> take_name(std::string_view what);
  /// A number that a field of `type` can hold, as that field's slot.
  Result<Slot> take_number(FieldType type);

 private:
  template <class Integer>
  Result<Slot> take_integer();
  template <class Float>
  Result<Slot> take_real();
  Result<std::string> take_escaped_string();

  bool crlf_;  // Every line ends so. Otherwise a CR before LF in a string is part of its value.
};

}  // namespace onnxwire::detail::syntax
