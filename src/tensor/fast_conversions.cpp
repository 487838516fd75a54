// Each conversion is written once, for one number and without branches, and the compiler turns a
// block of them into vector instructions for each instruction set. The processors' own conversions
// would be no quicker, as memory is the limit, and they differ in NaNs and obey the rounding mode.
#include "tensor/fast_conversions.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/compiler.hpp"
#include "base/endian.hpp"

// On Windows, GCC does not align the stack for AVX.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define ONNXWIRE_CHOOSES_AVX2
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace onnxwire::detail {
namespace {

constexpr std::int32_t float_magnitude = 0x7fff'ffff;
constexpr std::int32_t float_infinity = 0x7f80'0000;

/// As `?:`, which compilers may turn into a branch that they then cannot vectorise.
ONNXWIRE_ALWAYS_INLINE std::int32_t blend(bool first, std::int32_t a, std::int32_t b) {
  const std::int32_t mask = -static_cast<std::int32_t>(first);
  return (a & mask) | (b & ~mask);
}

/// Rounds to nearest, ties to even.
ONNXWIRE_ALWAYS_INLINE std::int32_t shift_rounding(std::int32_t value, std::int32_t shift) {
  return (value + ((1 << (shift - 1)) - 1) + (value >> shift & 1)) >> shift;
}

template <int MantissaBits>
struct NarrowFloat {
  using From = std::uint32_t;
  using To = std::uint16_t;
  static constexpr std::int32_t infinity = 0x7fff >> MantissaBits << MantissaBits;
  static constexpr std::int32_t nan = infinity | 1 << (MantissaBits - 1);

  explicit NarrowFloat(Overflow overflow)
      : largest(overflow == Overflow::saturate ? infinity - 1 : infinity) {}

  ONNXWIRE_ALWAYS_INLINE To operator()(From bits) const {
    const std::int32_t magnitude = static_cast<std::int32_t>(bits) & float_magnitude;
    const std::int32_t number = std::min(magnitude, std::int32_t{float_infinity});
    std::int32_t rounded = 0;
    if constexpr (MantissaBits == 7) {
      rounded = shift_rounding(number, 16);
    } else {
      // Below float16's lowest normal exponent, the leading one joins the bits that are shifted.
      const std::int32_t exponent = std::min(number >> 23, 113);
      rounded = shift_rounding(number - (exponent - 1) * (1 << 23), std::min(126 - exponent, 25));
    }
    const std::int32_t code = blend(magnitude > float_infinity, nan, std::min(rounded, +largest));
    return static_cast<To>((bits >> 16 & 0x8000) | static_cast<From>(code));
  }

  std::int32_t largest;
};

struct WidenFloat16 {
  using From = std::uint16_t;
  using To = std::uint32_t;

  ONNXWIRE_ALWAYS_INLINE To operator()(From half) const {
    const std::int32_t magnitude = half & 0x7fff;
    const auto subnormal = std::bit_cast<std::int32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    const std::int32_t normal =
        (magnitude << 13) + blend(magnitude >= 0x7c00, 224 << 23, 112 << 23);
    return (half & 0x8000U) << 16 | static_cast<To>(blend(magnitude < 0x400, subnormal, normal));
  }
};

struct WidenBFloat16 {
  using From = std::uint16_t;
  using To = std::uint32_t;

  ONNXWIRE_ALWAYS_INLINE To operator()(From half) const { return To{half} << 16; }
};

template <class Integer>
struct WidenByte {
  using From = std::uint8_t;
  using To = std::uint32_t;

  ONNXWIRE_ALWAYS_INLINE To operator()(From byte) const {
    return std::bit_cast<To>(static_cast<float>(static_cast<Integer>(byte)));
  }
};

/// At -O2, GCC vectorises only loops of a known length over arrays that cannot overlap.
template <class Rule>
ONNXWIRE_ALWAYS_INLINE void apply_rule(Rule rule, const char* __restrict source,
                                       char* __restrict target, std::size_t count) {
  constexpr std::size_t block = 64;
  constexpr std::size_t from_size = sizeof(typename Rule::From);
  constexpr std::size_t to_size = sizeof(typename Rule::To);
  std::size_t done = 0;
  for (; count - done >= block; done += block) {
    prefetch_ahead(source + done * from_size);
    for (std::size_t line = 0; line < to_size; ++line)
      prefetch_ahead(target + done * to_size + line * block);
    for (std::size_t i = 0; i < block; ++i) {
      store_little(target + (done + i) * to_size,
                   rule(load_little<typename Rule::From>(source + (done + i) * from_size)));
    }
  }
  for (; done < count; ++done) {
    store_little(target + done * to_size,
                 rule(load_little<typename Rule::From>(source + done * from_size)));
  }
}

// These two stay out of line, as GCC forgets `__restrict` where it inlines.
template <class Rule>
ONNXWIRE_NEVER_INLINE void apply_rule_with_baseline(Rule rule, const char* __restrict source,
                                                    char* __restrict target, std::size_t count) {
  apply_rule(rule, source, target, count);
}

#if defined(ONNXWIRE_CHOOSES_AVX2)
// NOLINTBEGIN(portability-simd-intrinsics): each use has a portable twin.

/// An output too large for a core's caches goes past them, which spares reading it first. That
/// needs alignment, so this gives the number of elements to write before; nothing if it is not to
/// be.
std::optional<std::size_t> head_before_streaming(const char* target, std::size_t count,
                                                 std::size_t width) {
  constexpr std::size_t too_large_to_cache = std::size_t{2} << 20;
  const std::size_t to_boundary = (0 - reinterpret_cast<std::uintptr_t>(target)) % 64;
  if (count < too_large_to_cache / width || to_boundary % width != 0) return std::nullopt;
  return to_boundary / width;
}

/// Converts bytes to words, past the caches, as far as that pays. Returns how many.
template <class Rule>
ONNXWIRE_NEVER_INLINE [[gnu::target("avx2")]] std::size_t stream_rule(Rule rule, const char* source,
                                                                      char* target,
                                                                      std::size_t count) {
  constexpr std::size_t block = 32;
  constexpr std::size_t width = sizeof(typename Rule::To);
  const std::optional<std::size_t> head = head_before_streaming(target, count, width);
  if (!head) return 0;
  apply_rule_with_baseline(rule, source, target, *head);
  std::size_t done = *head;
  for (; count - done >= block; done += block) {
    typename Rule::To words[block];
    for (std::size_t i = 0; i < block; ++i)
      words[i] = rule(static_cast<std::uint8_t>(source[done + i]));
    for (std::size_t i = 0; i < block; i += 8) {
      _mm256_stream_si256(reinterpret_cast<__m256i*>(target + (done + i) * width),
                          _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words + i)));
    }
  }
  _mm_sfence();
  return done;
}
// NOLINTEND(portability-simd-intrinsics)

template <class Rule>
ONNXWIRE_NEVER_INLINE [[gnu::target("avx2")]] void apply_rule_with_avx2(
    Rule rule, const char* __restrict source, char* __restrict target, std::size_t count) {
  apply_rule(rule, source, target, count);
}
#endif

template <std::size_t RowSize>
void copy_rows(const char* table, std::size_t row_size, std::string_view source, char* target) {
  if constexpr (RowSize > 1) {
    if (row_size < RowSize) return copy_rows<RowSize / 2>(table, row_size, source, target);
  }
  const auto copy_row = [&](std::size_t index, std::size_t byte) {
    std::memcpy(target + index * RowSize, table + byte * RowSize, RowSize);
  };
  std::size_t i = 0;
  for (; source.size() - i >= 4; i += 4) {
    const auto bytes = load_little<std::uint32_t>(source.data() + i);
    if constexpr (RowSize >= 8) prefetch_ahead(target + i * RowSize);
    copy_row(i, bytes & 0xff);
    copy_row(i + 1, bytes >> 8 & 0xff);
    copy_row(i + 2, bytes >> 16 & 0xff);
    copy_row(i + 3, bytes >> 24);
  }
  for (; i < source.size(); ++i) copy_row(i, static_cast<unsigned char>(source[i]));
}

#if defined(ONNXWIRE_CHOOSES_AVX2)
// NOLINTBEGIN(portability-simd-intrinsics): `copy_rows` is the portable twin.
/// `copy_rows` for 4-bit elements that become four bytes each: their 16 values fit in registers.
[[gnu::target("avx2")]] void copy_nibble_rows(const char* table, std::string_view source,
                                              char* target) {
  constexpr std::size_t row_size = 8;
  const std::optional<std::size_t> past_caches =
      head_before_streaming(target, source.size(), row_size);
  const std::size_t head = past_caches.value_or(0);
  copy_rows<row_size>(table, row_size, source.substr(0, head), target);

  float values[16];
  for (std::size_t i = 0; i < 16; ++i) std::memcpy(values + i, table + i * row_size, sizeof(float));
  const __m256 lower = _mm256_loadu_ps(values);
  const __m256 upper = _mm256_loadu_ps(values + 8);
  const __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
  std::size_t i = head;
  for (; source.size() - i >= 4; i += 4) {
    const auto eight = static_cast<int>(load_little<std::uint32_t>(source.data() + i));
    const __m256i codes = _mm256_srlv_epi32(_mm256_set1_epi32(eight), shifts);
    const __m256 result = _mm256_blendv_ps(_mm256_permutevar8x32_ps(lower, codes),
                                           _mm256_permutevar8x32_ps(upper, codes),
                                           _mm256_castsi256_ps(_mm256_slli_epi32(codes, 28)));
    if (past_caches) {
      _mm256_stream_ps(reinterpret_cast<float*>(target + i * row_size), result);
    } else {
      std::memcpy(target + i * row_size, &result, sizeof result);
    }
  }
  if (past_caches) _mm_sfence();
  copy_rows<row_size>(table, row_size, source.substr(i), target + i * row_size);
}

/// __builtin_cpu_supports would need a part of the compiler's runtime library that zig lacks.
[[gnu::target("xsave")]] bool ask_for_avx2() {
  constexpr unsigned system_saves_vectors = 0b110;
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  return __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_OSXSAVE) != 0 &&
         (_xgetbv(0) & system_saves_vectors) == system_saves_vectors &&
         __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_AVX2) != 0;
}

bool has_avx2() {
  static const bool answer = ask_for_avx2();
  return answer;
}
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

bool convert_with_vectors(const ElementType& from, const char* source, const ElementType& to,
                          char* target, std::size_t count, Overflow overflow,
                          [[maybe_unused]] Instructions instructions) noexcept {
  const auto apply = [&](auto rule) {
#if defined(ONNXWIRE_CHOOSES_AVX2)
    if (instructions == Instructions::best && has_avx2()) {
      using Rule = decltype(rule);
      std::size_t done = 0;
      if constexpr (sizeof(typename Rule::From) == 1)
        done = stream_rule(rule, source, target, count);
      apply_rule_with_avx2(rule, source + done, target + done * sizeof(typename Rule::To),
                           count - done);
      return true;
    }
#endif
    apply_rule_with_baseline(rule, source, target, count);
    return true;
  };
  const auto is = [](const ElementType& type, TensorProto::DataType data_type) {
    return &type == &element_type(data_type);
  };
  if (is(from, TensorProto::FLOAT) || is(from, TensorProto::COMPLEX64)) {
    if (is(to, TensorProto::FLOAT16)) return apply(NarrowFloat<10>(overflow));
    if (is(to, TensorProto::BFLOAT16)) return apply(NarrowFloat<7>(overflow));
  } else if (is(to, TensorProto::FLOAT) || is(to, TensorProto::COMPLEX64)) {
    if (is(from, TensorProto::FLOAT16)) return apply(WidenFloat16());
    if (is(from, TensorProto::BFLOAT16)) return apply(WidenBFloat16());
    if (is(from, TensorProto::INT8)) return apply(WidenByte<std::int8_t>());
    if (is(from, TensorProto::UINT8)) return apply(WidenByte<std::uint8_t>());
  }
  return false;
}

void convert_with_table(const char* table, std::size_t row_size,
                        [[maybe_unused]] std::size_t in_byte, std::string_view source,
                        char* target) noexcept {
#if defined(ONNXWIRE_CHOOSES_AVX2)
  if (in_byte == 2 && row_size == 8 && has_avx2()) return copy_nibble_rows(table, source, target);
#endif
  copy_rows<widest_table_row>(table, row_size, source, target);
}

}  // namespace onnxwire::detail
