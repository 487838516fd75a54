// Putting messages together.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// A string or an integer, as an argument of `concat`.
class Word {
 public:
  Word(const char* text) : text_(text) {}
  Word(std::string_view text) : text_(text) {}
  Word(const std::string& text) : text_(text) {}
  template <std::integral Integer>
  Word(Integer number)
      : number_(static_cast<std::uint64_t>(number)),
        kind_(std::signed_integral<Integer> ? Kind::signed_number : Kind::unsigned_number) {}
  Word(char) = delete;

  void append_to(std::string& out) const;

 private:
  enum class Kind : char { text, signed_number, unsigned_number };

  std::string_view text_;
  std::uint64_t number_ = 0;
  Kind kind_ = Kind::text;
};

std::string concat(std::initializer_list<Word> words);

/// An error whose cause is the words joined.
Error failure(ErrorCode code, std::initializer_list<Word> words);

/// `error` with "`subject`: " in front.
Error about(std::string_view subject, const Error& error);

/// A name from a model, in quotes, escaped, and cut short if it is long.
std::string quoted_name(std::string_view name);

}  // namespace onnxwire::detail
