// Reading JSON a value at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxwire/result.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail {

/// A position in a text, always past any blanks. A function that fails leaves it at the fault, for
/// `located`. Nothing in it recurses.
class JsonReader {
 public:
  /// Skips a byte-order mark.
  explicit JsonReader(std::string_view text) noexcept;

  bool at(char mark) const noexcept { return at_ != text_.size() && text_[at_] == mark; }
  bool take(char mark) noexcept;
  bool take_null() noexcept;

  /// Its UTF-8, valid until the next string is read. `position()` before the call is its place.
  Result<std::string_view> take_string();

  /// A number as it is spelled, with or without quotes around it. Only one without is checked.
  Result<std::string_view> take_number();

  /// The 64 bits of a whole number in this range, however it is spelled: `12`, `"12"` or `1.2e1`.
  Result<std::uint64_t> take_integer(std::int64_t least, std::uint64_t most);

  /// Calls `read_value(key)`, which returns a `Result<void>`, for each member of an object. The key
  /// is valid until a string is read.
  template <class ReadValue>
  Result<void> take_object(ReadValue read_value) {
    return take_items('{', '}', [&]() -> Result<void> {
      key_position_ = at_;
      ONNXWIRE_TRY_VALUE(const std::string_view key, take_string());
      return take(':') ? read_value(key) : expected("':'");
    });
  }

  template <class ReadElement>
  Result<void> take_list(ReadElement read_element) {
    return take_items('[', ']', read_element);
  }

  /// Passes over any value.
  Result<void> skip_value();

  Result<void> take_end() const;

  std::size_t position() const noexcept { return at_; }

  /// For blaming what was just read.
  void go_back_to(std::size_t position) noexcept { at_ = position; }
  void go_back_to_key() noexcept { at_ = key_position_; }

  /// An error that says what is next instead.
  Error expected(std::string_view what) const;

  /// With the line, the column and the offset.
  Error located(const Error& error, std::string_view field_path = {}) const;

 private:
  template <class ReadItem>
  Result<void> take_items(char opener, char closer, ReadItem read_item) {
    if (!take(opener)) return expected(opener == '{' ? "'{'" : "'['");
    if (take(closer)) return {};
    do {
      ONNXWIRE_TRY(read_item());
    } while (take(','));
    return take(closer) ? Result<void>() : expected(opener == '{' ? "',' or '}'" : "',' or ']'");
  }

  void advance(std::size_t size) noexcept;
  bool take_word(std::string_view word) noexcept;
  Result<void> take_escape();
  Result<std::uint32_t> take_code_unit();

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t key_position_ = 0;
  std::string unescaped_;
};

}  // namespace onnxwire::detail
