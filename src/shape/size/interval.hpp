// Arithmetic on integers and on their bounds, which never overflows.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

namespace onnxwire::detail::inference {

inline constexpr std::int64_t highest_integer = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t lowest_integer = std::numeric_limits<std::int64_t>::min();

/// Both ends belong to it. The highest and lowest integers stand for no bound.
struct Interval {
  std::int64_t low = lowest_integer;
  std::int64_t high = highest_integer;
};

// Nothing on overflow.
inline std::optional<std::int64_t> checked_sum(std::int64_t a, std::int64_t b) {
  if (b > 0 ? a > highest_integer - b : a < lowest_integer - b) return std::nullopt;
  return a + b;
}

inline std::optional<std::int64_t> checked_product(std::int64_t a, std::int64_t b) {
  const auto magnitude = [](std::int64_t x) {
    return x < 0 ? 0 - static_cast<std::uint64_t>(x) : static_cast<std::uint64_t>(x);
  };
  const bool is_small = (magnitude(a) | magnitude(b)) >> 31 == 0;
  if (!is_small && a != 0 && magnitude(b) > std::uint64_t{highest_integer} / magnitude(a))
    return std::nullopt;
  return a * b;
}

/// Python's `a // b`, for a positive `b`.
inline std::int64_t floor_of(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

Interval sum_of_intervals(const Interval& a, const Interval& b);
Interval product_of_intervals(const Interval& a, const Interval& b);
Interval quotient_of_intervals(const Interval& a, const Interval& b);

}  // namespace onnxwire::detail::inference
