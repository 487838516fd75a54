// The words, marks and quoted strings of text format.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/line_and_column.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// A position in a text, always past any blanks and comments. Copy it to come back to a place.
class TextScanner {
 public:
  /// Skips a byte-order mark.
  explicit TextScanner(std::string_view text) noexcept;

  std::size_t offset() const noexcept { return at_; }
  std::string_view rest() const noexcept { return text_.substr(at_); }
  bool at_end() const noexcept { return at_ == text_.size(); }
  bool at(char mark) const noexcept { return !at_end() && text_[at_] == mark; }
  bool at_quote() const noexcept { return at('"') || at('\''); }

  /// Moves past `mark` if it is next.
  bool take(char mark) noexcept;

  /// The name or unsigned number that is next, or empty.
  std::string_view word() const noexcept;
  void skip(std::string_view next_word) noexcept;

  /// Moves past quoted strings that follow one another, and returns how many bytes they stand for.
  /// Writes the first `capacity` of those to `out`. On failure the position is that of the fault.
  Result<std::size_t> take_quoted(char* out = nullptr, std::size_t capacity = 0);

  /// An error that says what is next instead.
  Error expected(std::string_view what) const;

  std::string place() const { return line_and_column(text_, at_); }

 private:
  void skip_blanks() noexcept;

  std::string_view text_;
  std::size_t at_;
};

}  // namespace onnxwire::detail
