// The shortcuts give the same bits as the rules.
#include "tensor/fast_conversions.hpp"

#include <cfenv>
#include <random>
#include <string>

#include "support/catch.hpp"
#include "support/wire.hpp"
#include "tensor/convert.hpp"

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace onnxwire::test {
namespace {

using detail::element_type;
using detail::Instructions;

/// Each upper half, with lower ones that lie on and beside the ties of both narrow types.
std::string floats_near_ties() {
  std::minstd_rand random(1);
  std::string bytes;
  for (std::uint32_t upper = 0; upper < 0x10000; ++upper) {
    const auto tie = static_cast<std::uint32_t>(random() % 16) << 12;
    for (const std::uint32_t lower : {0U, 0x8000U, tie, tie + 1, tie - 1})
      bytes += little_endian(upper << 16 | (lower & 0xffff), 4);
  }
  return bytes;
}

std::string every_pattern(std::size_t size) {
  std::string bytes;
  for (std::uint32_t bits = 0; bits >> (8 * size) == 0; ++bits) bytes += little_endian(bits, size);
  return bytes;
}

/// What the rules give, but that a widened NaN keeps its payload.
std::string by_the_rules(TensorProto::DataType from, std::string_view source,
                         TensorProto::DataType to, std::size_t count, Overflow overflow) {
  std::string bytes(static_cast<std::size_t>(element_type(to).bytes_for(count)), '\0');
  detail::convert_one_by_one(element_type(from), source.data(), 0, element_type(to), bytes.data(),
                             count, overflow);
  for (std::size_t i = 0; element_bits(from) == 16 && i < count; ++i) {
    const std::uint64_t half = detail::load_code(source.data(), i, 16);
    if (from == TensorProto::BFLOAT16) {
      if ((half & 0x7fff) > 0x7f80) detail::store_code(bytes.data(), i, 32, half << 16);
    } else if ((half & 0x7fff) > 0x7c00) {
      detail::store_code(bytes.data(), i, 32,
                         half >> 15 << 31 | 0x7f80'0000 | (half & 0x3ff) << 13);
    }
  }
  return bytes;
}

/// While it lives, the processor rounds upwards and flushes subnormals to zero.
class OddRounding {
 public:
  OddRounding() {
    std::fegetenv(&before_);
    REQUIRE(std::fesetround(FE_UPWARD) == 0);
#if defined(__SSE2__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(std::uint64_t{1} << 24 | 1 << 22));
#endif
  }
  ~OddRounding() {
    std::fesetenv(&before_);
#if defined(__SSE2__)
    _mm_setcsr(_mm_getcsr() & ~0xe040U);  // MinGW's fesetenv leaves these.
#endif
  }

 private:
  std::fenv_t before_;
};

struct UsualRounding {};

template <class Rounding>
void check_vectors(TensorProto::DataType from, std::string_view source, TensorProto::DataType to,
                   Overflow overflow = Overflow::standard) {
  INFO(enum_name(from) << " to " << enum_name(to));
  // A little more, so that some values are left over after the last block.
  const std::string longer = std::string(source).append(source.substr(source.size() / 4, 44));
  const std::size_t count = longer.size() * 8 / static_cast<std::size_t>(element_bits(from));
  const std::string expected = by_the_rules(from, longer, to, count, overflow);
  const std::string unaligned = ' ' + longer;
  [[maybe_unused]] const Rounding rounding{};
  for (const Instructions instructions : {Instructions::baseline, Instructions::best}) {
    std::string got(expected.size() + 2, ' ');
    REQUIRE(detail::convert_with_vectors(element_type(from), &unaligned[1], element_type(to),
                                         &got[1], count, overflow, instructions));
    CHECK((got == ' ' + expected + ' '));
  }
}

template <class Rounding>
void check_all_vectors() {
  const std::string floats = floats_near_ties();
  for (const auto half : {TensorProto::FLOAT16, TensorProto::BFLOAT16}) {
    check_vectors<Rounding>(TensorProto::FLOAT, floats, half);
    check_vectors<Rounding>(TensorProto::FLOAT, floats, half, Overflow::saturate);
    check_vectors<Rounding>(half, every_pattern(2), TensorProto::FLOAT);
  }
  check_vectors<Rounding>(TensorProto::INT8, every_pattern(1), TensorProto::FLOAT);
  check_vectors<Rounding>(TensorProto::UINT8, every_pattern(1), TensorProto::FLOAT);
}

TEST_CASE("vector instructions convert as the rules do") { check_all_vectors<UsualRounding>(); }

TEST_CASE("they do so too when the processor rounds upwards and flushes to zero") {
  check_all_vectors<OddRounding>();
}

TEST_CASE("subnormal numbers keep their values when the processor flushes to zero") {
  using T = TensorProto;
  struct Row {
    T::DataType from;
    std::uint64_t code;
    T::DataType to;
    std::uint64_t expected;
  };
  const Row rows[] = {
      {T::FLOAT, 0x8000'0001, T::DOUBLE, 0xb6a0'0000'0000'0000},  // -2^-149
      {T::DOUBLE, 0xb6a0'0000'0000'0000, T::FLOAT, 0x8000'0001},
      {T::DOUBLE, 0x3690'0000'0000'0000, T::FLOAT, 0},  // A tie, which goes to even.
      {T::DOUBLE, 0x380f'ffff'ffff'ffff, T::FLOAT, 0x0080'0000},
      {T::FLOAT, 0x0001'8000, T::BFLOAT16, 2},
      {T::BFLOAT16, 1, T::FLOAT, 0x0001'0000},
      {T::FLOAT8E8M0, 0, T::FLOAT, 0x0040'0000},
      {T::DOUBLE, 1, T::FLOAT8E8M0, 0},
      {T::FLOAT, 1, T::BOOL, 1},
      {T::DOUBLE, 1, T::BOOL, 1},
      {T::DOUBLE, 0x8000'0000'0000'0000, T::BOOL, 0},
  };
  const OddRounding rounding;
  for (const auto& [from, code, to, expected] : rows) {
    INFO(enum_name(from) << " " << code << " to " << enum_name(to));
    char got[8] = {};
    REQUIRE(detail::convert_one_by_one(element_type(from), little_endian(code, 8).data(), 0,
                                       element_type(to), got, 1, Overflow::standard) == 1);
    CHECK(detail::load_code(got, 0, 64) == expected);
  }
}

TEST_CASE("each floating-point type has its largest value") {
  using T = TensorProto;
  const std::pair<T::DataType, double> rows[] = {{T::DOUBLE, 0x1.fffffffffffffp1023},
                                                 {T::FLOAT, 0x1.fffffep127},
                                                 {T::BFLOAT16, 0x1.fep127},
                                                 {T::FLOAT16, 65504},
                                                 {T::FLOAT8E4M3FN, 448},
                                                 {T::FLOAT8E4M3FNUZ, 240},
                                                 {T::FLOAT8E5M2, 57344},
                                                 {T::FLOAT8E8M0, 0x1p127},
                                                 {T::FLOAT4E2M1, 6},
                                                 {T::INT8, 0}};
  for (const auto& [type, largest] : rows) CHECK(largest_float(type) == largest);
}

TEST_CASE("tables convert each type of a byte or less as the rules do, from any element") {
  const std::string source = repeat(every_pattern(1), 3);
  const auto types = enum_descriptor<TensorProto::DataType>().values;
  for (const EnumValue& from_value : types) {
    for (const EnumValue& to_value : types) {
      const detail::ElementType& from = element_type(from_value.number);
      const detail::ElementType& to = element_type(to_value.number);
      if (!from.is_numeric() || from.bits > 8 || !to.is_numeric() || &from == &to) continue;
      const auto first = static_cast<std::size_t>(to_value.number % 4);
      const std::size_t count = source.size() * 8 / static_cast<std::size_t>(from.bits) - 5;
      std::string expected(count * 8, ' ');
      std::string got = expected;
      INFO(from_value.name << " to " << to_value.name);
      CHECK(detail::convert_scalars(from, source.data(), first, to, got.data(), count, {}) ==
            detail::convert_one_by_one(from, source.data(), first, to, expected.data(), count, {}));
      CHECK((got == expected));
    }
  }
}

TEST_CASE("integers widen alike where the output is too large for the caches") {
  constexpr std::size_t rounds = 2100;
  const auto type = GENERATE(TensorProto::INT4, TensorProto::INT8);
  const detail::ElementType& from = element_type(type);
  const auto in_round = static_cast<std::size_t>(256 * 8 / from.bits);
  const std::string source = repeat(every_pattern(1), rounds);
  const std::string expected =
      repeat(by_the_rules(type, source, TensorProto::FLOAT, in_round, {}), rounds);
  const std::size_t count = in_round * rounds;
  for (const std::size_t offset : {0U, 1U, 4U, 8U, 16U, 24U}) {
    std::string got(offset + expected.size() + 1, ' ');
    CHECK(detail::convert_scalars(from, source.data(), 0, element_type(TensorProto::FLOAT),
                                  &got[offset], count, {}) == count);
    CHECK((got == std::string(offset, ' ') + expected + ' '));
  }
}

}  // namespace
}  // namespace onnxwire::test
