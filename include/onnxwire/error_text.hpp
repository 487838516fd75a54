// Wording errors, as the library does.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "onnxwire/result.hpp"

namespace onnxwire {

/// A string or an integer, as an argument of `concat`.
class ONNXWIRE_API Word {
 public:
  Word(const char* text) : Word(std::string_view(text)) {}
  Word(std::string_view text) : text_(text.empty() ? "" : text.data()), value_(text.size()) {}
  Word(const std::string& text) : text_(text.data()), value_(text.size()) {}
  template <std::integral Integer>
  Word(Integer number)
      : text_(std::signed_integral<Integer> ? &signed_mark : nullptr),
        value_(static_cast<std::uint64_t>(number)) {}
  Word(char) = delete;

  void append_to(std::string& out) const;

 private:
  // A text and its size, or else a number with null if it is unsigned and `&signed_mark` if not.
  static const char signed_mark;
  const char* text_;
  std::uint64_t value_;
};

ONNXWIRE_API std::string concat(std::initializer_list<Word> words);

/// An error whose cause is the words joined.
ONNXWIRE_API Error failure(ErrorCode code, std::initializer_list<Word> words);

/// `error` with "`subject`: " in front.
ONNXWIRE_API Error about(std::string_view subject, const Error& error);

/// A name from a model, in quotes, escaped, and cut short if it is long.
ONNXWIRE_API std::string quoted_name(std::string_view name);

}  // namespace onnxwire
