// Wording errors, as the library does.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "onnxwire/result.hpp"

namespace onnxwire {

class Word;

/// An error whose cause is the words joined. It has the last advice among them, and the errno of an
/// Error among them, so `failure(code, {"cannot save: ", error})` loses neither.
ONNXWIRE_API Error failure(ErrorCode code, std::initializer_list<Word> words);

/// An argument of `concat` or `failure`: a string, an integer, an Error, which stands for its
/// cause, or Advice, which adds no text.
class ONNXWIRE_API Word {
 public:
  Word(const char* text) : Word(std::string_view(text)) {}
  Word(std::string_view text) : text_(text.empty() ? "" : text.data()), value_(text.size()) {}
  Word(const std::string& text) : text_(text.data()), value_(text.size()) {}
  template <std::integral Integer>
  Word(Integer number)
      : text_(std::signed_integral<Integer> ? &marks[signed_mark] : nullptr),
        value_(static_cast<std::uint64_t>(number)) {}
  Word(char) = delete;
  Word(const Error& error)
      : text_(&marks[error_mark]), value_(reinterpret_cast<std::uintptr_t>(&error)) {}
  Word(Advice advice) : text_(&marks[advice_mark]), value_(static_cast<std::uint64_t>(advice)) {}

  void append_to(std::string& out) const;

 private:
  friend Error failure(ErrorCode code, std::initializer_list<Word> words);

  const Error* error() const;

  // A text and its size, or null and an unsigned number, or a mark that says what `value_` is.
  enum Mark { signed_mark, error_mark, advice_mark };
  static const char marks[3];
  const char* text_;
  std::uint64_t value_;
};

ONNXWIRE_API std::string concat(std::initializer_list<Word> words);

/// The error for an `errno`, in the system's words.
ONNXWIRE_API Error system_failure(int error_number);

/// `error` with "`subject`: " in front.
ONNXWIRE_API Error about(std::string_view subject, const Error& error);

/// A name from a model, in quotes, escaped, and cut short if it is long.
ONNXWIRE_API std::string quoted_name(std::string_view name);

}  // namespace onnxwire
