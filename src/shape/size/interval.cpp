#include "shape/size/interval.hpp"

#include <algorithm>

namespace onnxwire::detail::inference {
namespace {

bool is_unbounded(std::int64_t end) { return end == highest_integer || end == lowest_integer; }

}  // namespace

Interval sum_of_intervals(const Interval& a, const Interval& b) {
  const auto end = [](std::int64_t x, std::int64_t y, std::int64_t none) {
    return x == none || y == none ? none : checked_sum(x, y).value_or(none);
  };
  return {end(a.low, b.low, lowest_integer), end(a.high, b.high, highest_integer)};
}

Interval product_of_intervals(const Interval& a, const Interval& b) {
  const auto corner = [](std::int64_t x, std::int64_t y) -> std::int64_t {
    if (x == 0 || y == 0) return 0;
    const std::int64_t none = (x < 0) == (y < 0) ? highest_integer : lowest_integer;
    return is_unbounded(x) || is_unbounded(y) ? none : checked_product(x, y).value_or(none);
  };
  const auto [low, high] = std::minmax(
      {corner(a.low, b.low), corner(a.low, b.high), corner(a.high, b.low), corner(a.high, b.high)});
  return {low, high};
}

Interval quotient_of_intervals(const Interval& a, const Interval& b) {
  if (b.low != b.high || b.low <= 0)
    return a.low >= 0 && b.low >= 0 ? Interval{0, a.high} : Interval{};
  return {a.low == lowest_integer ? a.low : floor_of(a.low, b.low),
          a.high == highest_integer ? a.high : floor_of(a.high, b.low)};
}

}  // namespace onnxwire::detail::inference
