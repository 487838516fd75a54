// What rules can do with sizes, beyond the public arithmetic.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "shape/size/polynomial.hpp"

namespace onnxwire::detail::inference {

using Sizes = std::vector<Size>;
using SizeSpan = std::span<const Size>;

/// The same size, from now on known not to be negative.
inline Size as_length(const Size& size) { return SizeAccess::marked(size, true); }

/// Whether it is not negative on its face. It is quick, where `is_at_least` reasons.
inline bool is_plainly_length(const Size& size) {
  return SizeAccess::is_length(size) || interval_of(size).low >= 0;
}

inline std::uint8_t origins_of(const Size& size) {
  const Polynomial* polynomial = SizeAccess::polynomial(size);
  return polynomial == nullptr ? 0 : polynomial->origins;
}

/// Whether it is a number, or an expression over the inputs' named dimensions.
inline bool is_determined(const Size& size) {
  return size.is_known() && (origins_of(size) & ~named_input) == 0;
}

// Each is true only if it holds whatever the symbols stand for.
bool is_at_least(const Size& a, const Size& b);
bool is_above(const Size& a, const Size& b);
bool differ(const Size& a, const Size& b);

/// Of two sizes that must be equal, the one that says more.
Size better_of(const Size& a, const Size& b);

/// What two lengths broadcast to, given that they do.
Size broadcast_of(const Size& a, const Size& b);

/// `a + b`, where a `min` in one and a `max` in the other may cancel, as when an axis is cut in two
/// and joined again.
Size joined_length(const Size& a, const Size& b);

Size sum_of(SizeSpan sizes);
Size product_of(SizeSpan sizes);
Size ceil_divide(const Size& a, const Size& b);
/// Rounds toward zero, as C does.
Size truncated_divide(const Size& a, const Size& b);
/// Python's `a % b`.
Size floor_remainder(const Size& a, const Size& b);

/// Reads what `Size::string` writes. Unknown if it is no expression, or `size_of_name` gives that.
Size parse_size(std::string_view text, const std::function<Size(std::string_view)>& size_of_name);

}  // namespace onnxwire::detail::inference
