// Putting messages together.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/compiler.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// A string or an integer, as an argument of `concat`.
class Word {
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
  // Two members and no more, as each error site stores them all: a text and its size, or else null
  // or the address of `signed_mark`, and a number.
  static constexpr char signed_mark = 0;
  const char* text_;
  std::uint64_t value_;
};

std::string concat(std::initializer_list<Word> words);

/// An error whose cause is the words joined.
ONNXWIRE_COLD Error failure(ErrorCode code, std::initializer_list<Word> words);

/// `error` with "`subject`: " in front.
ONNXWIRE_COLD Error about(std::string_view subject, const Error& error);

/// A name from a model, in quotes, escaped, and cut short if it is long.
std::string quoted_name(std::string_view name);

}  // namespace onnxwire::detail
