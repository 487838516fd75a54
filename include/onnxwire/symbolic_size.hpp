// Sizes that are expressions, such as `past + sequence`.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {
namespace detail::inference {
struct Polynomial;
struct SizeAccess;
}  // namespace detail::inference

/// A number, an integer expression over named dimensions, or unknown. It is kept simplified.
/// Arithmetic gives unknown if an operand is, on overflow, and beyond the limits on expressions.
/// An expression is valid only during the run of inference that it came from.
class ONNXWIRE_API SymbolicSize {
 public:
  /// Unknown.
  constexpr SymbolicSize() = default;
  constexpr SymbolicSize(std::int64_t number) : constant_(number), is_known_(true) {}
  /// A fraction would be cut off unseen, as in `size * 0.5`.
  template <std::floating_point Fraction>
  SymbolicSize(Fraction number) = delete;

  bool is_known() const noexcept { return is_known_; }

  std::optional<std::int64_t> number() const noexcept {
    return is_known_ && terms_ == nullptr ? std::optional(constant_) : std::nullopt;
  }

  /// True if both are known, and are the same number or expression.
  bool is(const SymbolicSize& other) const noexcept {
    return is_known_ && other.is_known_ && terms_ == other.terms_ && constant_ == other.constant_;
  }

  /// As Python reads it, or "?". Names are not escaped.
  std::string string() const;

 private:
  friend struct detail::inference::SizeAccess;

  const detail::inference::Polynomial* terms_ = nullptr;
  std::int64_t constant_ = 0;
  bool is_known_ = false;
  bool is_length_ = false;  // It comes from the shape of a tensor, and so is not negative.
};

ONNXWIRE_API SymbolicSize operator+(const SymbolicSize& a, const SymbolicSize& b);
ONNXWIRE_API SymbolicSize operator-(const SymbolicSize& a, const SymbolicSize& b);
ONNXWIRE_API SymbolicSize operator*(const SymbolicSize& a, const SymbolicSize& b);

/// Python's `a // b`.
ONNXWIRE_API SymbolicSize floor_divide(const SymbolicSize& a, const SymbolicSize& b);

ONNXWIRE_API SymbolicSize smaller_of(const SymbolicSize& a, const SymbolicSize& b);
ONNXWIRE_API SymbolicSize larger_of(const SymbolicSize& a, const SymbolicSize& b);

}  // namespace onnxwire
