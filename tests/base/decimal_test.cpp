#include "base/decimal.hpp"

#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>
#include <vector>

#include "base/float_text.hpp"
#include "format/text/numbers.hpp"
#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

/// Every power of two and of ten with its neighbours, and a seeded sample of all finite numbers.
template <class Float, class Bits>
std::vector<Float> awkward_floats() {
  using Limits = std::numeric_limits<Float>;
  std::vector<Float> values = {0, -Float{0}, Limits::max()};
  const auto add_around = [&values](Float value) {
    values.insert(values.end(), {std::nextafter(value, Float{0}), value, -value,
                                 std::nextafter(value, Limits::max())});
  };
  for (Float value = Limits::denorm_min(); std::isfinite(value); value *= 2) add_around(value);
  for (int power = -30; power <= 30; ++power) add_around(static_cast<Float>(std::pow(10, power)));
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto value = std::bit_cast<Float>(static_cast<Bits>(random()));
    if (std::isfinite(value)) values.push_back(value);
    values.push_back(static_cast<Float>(random() % 100'000) / 1000);
  }
  return values;
}

template <class Float>
void check_digits_of(const std::vector<Float>& values) {
  char printed[64];
  for (const Float value : values) {
    const std::string text = detail::shortest_text(std::abs(value));
    if (detail::parse_real<Float>(text) != std::abs(value)) FAIL(text << " reads back otherwise");
    for (const int digits : {6, 9, 15, 17}) {
      std::string rounded;
      detail::append_rounded(rounded, value, digits);
      static_cast<void>(std::snprintf(printed, sizeof printed, "%.*g", digits, double{value}));
      if (rounded != printed) FAIL(digits << " digits of " << text);
    }
  }
}

TEST_CASE("floats have the digits that printf gives, and the shortest read back") {
  check_digits_of(awkward_floats<float, std::uint32_t>());
  check_digits_of(awkward_floats<double, std::uint64_t>());
  CHECK(detail::shortest_digit_count(-0.125F) == 3);
  CHECK(detail::shortest_digit_count(1e23) == 1);
  CHECK(detail::shortest_text(-std::numeric_limits<float>::infinity()) == "-inf");
  CHECK(detail::shortest_text(std::numeric_limits<double>::quiet_NaN()) == "nan");
}

TEST_CASE("a number next to a tie is rounded once") {
  CHECK(detail::parse_real("3.839223843572815e-239") == 0x1.fffffffffffffp-793);
}

}  // namespace
}  // namespace onnxwire::test
