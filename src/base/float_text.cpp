#include "onnxwire/detail/float_text.hpp"

#include <cmath>

#include "base/decimal.hpp"

namespace onnxwire::detail {
namespace {

template <class Float>
std::string shortest_text_of(Float value) {
  if (std::isnan(value)) return std::signbit(value) ? "-nan" : "nan";
  if (std::isinf(value)) return value < 0 ? "-inf" : "inf";

  const Decimal shortest = shortest_decimal(value);
  std::string scientific;
  shortest.append_scientific(scientific);
  if (shortest.exponent >= Decimal::most_digits) return scientific;

  // A whole number that is written out shows its own digits instead of padding.
  const int whole_digits = shortest.exponent + 1;
  std::string fixed;
  (whole_digits > shortest.count ? rounded_decimal(value, whole_digits) : shortest)
      .append_fixed(fixed);
  return fixed.size() <= scientific.size() ? fixed : scientific;
}

}  // namespace

std::string shortest_text(float value) { return shortest_text_of(value); }
std::string shortest_text(double value) { return shortest_text_of(value); }

}  // namespace onnxwire::detail
