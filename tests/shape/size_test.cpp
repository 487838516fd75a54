#include "shape/size/size.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

namespace sizes = detail::inference;

struct NamedSizes {
  sizes::Store store;
  sizes::SizePool pool{store};
  SymbolicSize a = pool.symbol(sizes::named_input, "a");
  SymbolicSize b = pool.symbol(sizes::named_input, "b");
};

SymbolicSize read_size(std::string_view text, const SymbolicSize& a, const SymbolicSize& b) {
  return sizes::parse_size(text, [&](std::string_view name) {
    return name == "a" ? a : name == "b" ? b : SymbolicSize();
  });
}

TEST_CASE("sizes are kept simplified") {
  const NamedSizes named;
  const std::pair<const char*, const char*> cases[] = {
      {"b + a - 1 + 1", "a + b"},
      {"(a - 1) // 2 + 1", "(a + 1) // 2"},
      {"((a + 1) // 2 + 1) // 2", "(a + 3) // 4"},
      {"(4 * a + 6 * b) // 4", "(3 * b) // 2 + a"},
      {"(a + b) * (a + 2) * 6 // (2 * a + 4)", "3 * a + 3 * b"},
      {"a + (7 - a % 7) % 7", "7 * ((a + 6) // 7)"},
      {"min(min(a, 512), 64)", "min(a, 64)"},
      {"max(a - min(a, 3), 0)", "a - min(a, 3)"},
      {"min(a // 2, a)", "a // 2"},
      {"-(a // 2)", "-(a // 2)"},
      {"a // 0", "?"},
      {"9223372036854775807 * a + a", "?"},
      {"a * a * a * a * a * a * a", "?"},
      {"a +", "?"},
      {"c", "?"},
  };
  for (const auto& [text, simplified] : cases)
    CHECK(read_size(text, named.a, named.b).string() == simplified);
  CHECK_FALSE(read_size(std::string(100'000, '(') + "a", named.a, named.b).is_known());
}

TEST_CASE("a size has the value that the same arithmetic on numbers gives") {
  constexpr std::int64_t values[] = {0, 1, 2, 3, 7, 12};
  struct Traced {
    SymbolicSize size;
    std::array<std::int64_t, 36> at;
  };
  const auto floored = [](std::int64_t x, std::int64_t y) {
    return x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0);
  };
  std::minstd_rand random(16);
  int known = 0;
  for (int round = 0; round < 300; ++round) {
    const NamedSizes named;
    std::vector<Traced> made = {{named.a, {}}, {named.b, {}}};
    for (std::size_t i = 0; i < 36; ++i) {
      made[0].at[i] = values[i / 6];
      made[1].at[i] = values[i % 6];
    }
    for (int step = 0; step < 5; ++step) {
      const auto kind = random() % 7;
      const Traced x = made[made.size() - 1 - random() % 2];
      Traced y = made[random() % made.size()];
      if (random() % 2 == 0 || (kind >= 5 && std::count(y.at.begin(), y.at.end(), 0) != 0)) {
        y.at.fill(static_cast<std::int64_t>(random() % 6 + 1) * (random() % 4 == 0 ? -1 : 1));
        y.size = y.at[0];
      }
      Traced next = {
          std::array{x.size + y.size, x.size - y.size, x.size * y.size, smaller_of(x.size, y.size),
                     larger_of(x.size, y.size), floor_divide(x.size, y.size),
                     sizes::truncated_divide(x.size, y.size)}[kind],
          {}};
      if (!next.size.is_known()) continue;
      ++known;
      const std::string text = next.size.string();
      const bool is_ordered = sizes::is_at_least(x.size, y.size);
      bool holds = true;
      for (std::size_t i = 0; i < 36; ++i) {
        const std::int64_t p = x.at[i];
        const std::int64_t q = y.at[i];
        next.at[i] = kind == 6 ? p / q
                     : kind == 5
                         ? floored(p, q)
                         : std::array{p + q, p - q, p * q, std::min(p, q), std::max(p, q)}[kind];
        holds = holds && read_size(text, values[i / 6], values[i % 6]).is(next.at[i]) &&
                (!is_ordered || p >= q);
      }
      INFO(x.size.string() << " and " << y.size.string() << " give " << text);
      REQUIRE(holds);
      made.push_back(next);
    }
  }
  CHECK(known > 1400);
}

}  // namespace
}  // namespace onnxwire::test
