// Writing JSON.
#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>

namespace onnxwire::detail {

/// Appends to `text`, which its owner may empty at any time. It puts in the commas and line breaks.
class JsonWriter {
 public:
  enum class Layout { one_line, indented };

  explicit JsonWriter(Layout layout = Layout::one_line) : layout_(layout) {}

  /// With `{` or `[`, and `}` or `]`.
  void open(char bracket);
  void close(char bracket);

  /// The next value belongs to it.
  void key(std::string_view name);

  /// The same, and quicker, for a name that needs no escapes.
  void plain_key(std::string_view name);

  /// As `quote_for_json` gives it.
  void string(std::string_view value);

  template <std::integral Integer>
  void number(Integer value) {
    char digits[24];
    raw({digits, std::to_chars(digits, digits + sizeof digits, value).ptr});
  }

  /// As Python's protobuf writes it. JSON lacks NaN, Infinity and -Infinity, so they are strings.
  void number(float value);
  void number(double value);

  /// A value that is JSON already, or the start of one whose rest the caller appends.
  void raw(std::string_view json);

  std::string text;

 private:
  char* start_item(std::size_t size);
  char* append_after_break(std::string_view separator, std::size_t size);

  Layout layout_;
  std::size_t depth_ = 0;
  bool is_first_ = true;
  bool has_key_ = false;
};

}  // namespace onnxwire::detail
