// How packed.hpp is done: 64 bytes at a time, with SSE2 or with ordinary words. They are templates
// so that the tests can run both against the bytewise way, while a program links only one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "wire/packed.hpp"
#include "wire/varint.hpp"

// MSVC has SSE2 on every x86-64 and says so in its own way.
#if defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC)) || \
    (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define ONNXWIRE_SSE2
#include <emmintrin.h>
#endif

namespace onnxwire::wire {

using detail::load_little;

/// Both techniques look at this many bytes at a time, as one bit each of a mask.
inline constexpr std::ptrdiff_t block_size = 64;

struct WordMasks {
  static constexpr std::uint64_t high_bits = 0x8080'8080'8080'8080;

  /// Which bytes have their high bit set after `transform`.
  template <class Transform>
  ONNXWIRE_ALWAYS_INLINE static std::uint64_t gather(const char* block, Transform transform) {
    std::uint64_t mask = 0;
    for (int i = 0; i < block_size; i += 8) {
      const std::uint64_t bits = transform(load_little<std::uint64_t>(block + i)) & high_bits;
      mask |= (bits * 0x0002'0408'1020'4081 >> 56) << i;
    }
    return mask;
  }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t continuing(const char* block) {
    return gather(block, [](std::uint64_t word) { return word; });
  }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t equal(const char* block, unsigned byte) {
    return gather(block, [byte](std::uint64_t word) {
      word ^= byte * (high_bits >> 7);
      return ~(((word & ~high_bits) + ~high_bits) | word);
    });
  }
};

#if defined(ONNXWIRE_SSE2)
// NOLINTBEGIN(portability-simd-intrinsics): WordMasks is the portable twin.
struct Sse2Masks {
  template <class Transform>
  ONNXWIRE_ALWAYS_INLINE static std::uint64_t gather(const char* block, Transform transform) {
    const auto part = [&](int i) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + i));
      return static_cast<std::uint64_t>(_mm_movemask_epi8(transform(bytes))) << i;
    };
    return part(0) | part(16) | part(32) | part(48);
  }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t continuing(const char* block) {
    return gather(block, [](__m128i bytes) { return bytes; });
  }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t equal(const char* block, unsigned byte) {
    const __m128i wanted = _mm_set1_epi8(static_cast<char>(byte));
    return gather(block, [wanted](__m128i bytes) { return _mm_cmpeq_epi8(bytes, wanted); });
  }
};
// NOLINTEND(portability-simd-intrinsics)
using FastestMasks = Sse2Masks;
#else
using FastestMasks = WordMasks;
#endif

/// Spelled out because, for a baseline x86-64, std::popcount is a library call.
ONNXWIRE_ALWAYS_INLINE std::size_t count_bits(std::uint64_t mask) {
  mask -= (mask >> 1) & 0x5555'5555'5555'5555;
  mask = (mask & 0x3333'3333'3333'3333) + ((mask >> 2) & 0x3333'3333'3333'3333);
  mask = (mask + (mask >> 4)) & 0x0f0f'0f0f'0f0f'0f0f;
  return static_cast<std::size_t>(mask * 0x0101'0101'0101'0101 >> 56);
}

/// Surveys the varints that start before `stop`. Returns the position after them.
inline const char* survey_bytewise(const char* at, const char* stop, const char* end,
                                   VarintCensus& census) {
  while (at < stop) {
    std::uint64_t value = 0;
    const char* next = read_varint(at, end, value);
    if (next == nullptr) {
      census.valid = false;
      return end;
    }
    const auto size = static_cast<std::size_t>(next - at);
    const bool drops_bits = size == max_varint_size && byte_at(next - 1) != 1;
    const bool fits_int32 = value == static_cast<std::uint64_t>(static_cast<std::int32_t>(value));
    census.canonical &= size == varint_size(value) && !drops_bits;
    census.canonical_int32 &= census.canonical && fits_int32;
    ++census.count;
    at = next;
  }
  return at;
}

/// Blocks of unpadded varints under five bytes need no look at their values.
template <class Masks>
VarintCensus survey_blocks(const char* at, const char* end) {
  VarintCensus census;
  std::uint64_t carried = 0;  // The previous block's mask, if a varint continues from it.
  const auto start_of_varint = [&] { return at - std::countl_one(std::exchange(carried, 0)); };
  while (end - at >= block_size) {
    const std::uint64_t continuing = Masks::continuing(at);
    const auto earlier = [&](int by) { return continuing << by | carried >> (64 - by); };
    const std::uint64_t padded = Masks::equal(at, 0) & earlier(1);
    const std::uint64_t long_runs = continuing & earlier(1) & earlier(2) & earlier(3);
    if ((padded | long_runs) == 0) {
      census.count += count_bits(~continuing);
      carried = continuing;
      at += block_size;
    } else {
      at = survey_bytewise(start_of_varint(), at + block_size, end, census);
    }
  }
  survey_bytewise(start_of_varint(), end, end, census);
  return census;
}

/// Each bit becomes the parity of itself and all below it.
ONNXWIRE_ALWAYS_INLINE std::uint64_t running_parity(std::uint64_t mask) {
  mask ^= mask << 1;
  mask ^= mask << 2;
  mask ^= mask << 4;
  mask ^= mask << 8;
  mask ^= mask << 16;
  return mask ^ mask << 32;
}

/// As `count_varint_run`. A run is varints that are tags and values in turn, so every second one
/// ends a field.
template <class Masks>
std::size_t count_run_in_blocks(const char* at, const char* end, unsigned tag) {
  std::size_t count = 0;
  while (end - at >= block_size) {
    const std::uint64_t last_bytes = ~Masks::continuing(at);
    std::uint64_t field_ends = last_bytes & ~running_parity(last_bytes);
    const std::uint64_t strangers = (field_ends << 1 | 1) & ~Masks::equal(at, tag);
    field_ends &= (strangers - 1) & ~strangers;
    count += count_bits(field_ends);
    if (strangers != 0 || field_ends == 0) return count;
    at += std::bit_width(field_ends);
  }
  for (std::uint64_t value = 0; at != end && byte_at(at) == tag; ++count) {
    at = read_varint(at + 1, end, value);
    if (at == nullptr) break;
  }
  return count;
}

template <class Unsigned>
char* put(char* out, std::uint64_t value) {
  const auto low_bits = static_cast<Unsigned>(value);
  std::memcpy(out, &low_bits, sizeof low_bits);
  return out + sizeof low_bits;
}

/// Joins the 7-bit groups of the varint at `at`, given that it has `size` bytes and that 16 bytes
/// are readable. Only as many groups as `Unsigned` holds are right.
template <class Unsigned>
ONNXWIRE_ALWAYS_INLINE std::uint64_t join_groups(const char* at, std::size_t size) {
  const std::uint64_t word = load_little<std::uint64_t>(at);
  const std::uint64_t last_bytes = ~word & WordMasks::high_bits;
  std::uint64_t value = word & (last_bytes ^ (last_bytes - 1));
  if constexpr (sizeof(Unsigned) <= 2) {
    return (value & 0x7f) | (value >> 1 & 0x3f80) | (value >> 2 & 0xc000);
  }
  value = (value & 0x007f'007f'007f'007f) | (value >> 1 & 0x3f80'3f80'3f80'3f80);
  value = (value & 0x0000'3fff'0000'3fff) | (value >> 2 & 0x0fff'c000'0fff'c000);
  value = (value & 0x0000'0000'0fff'ffff) | (value >> 4 & 0x00ff'ffff'f000'0000);
  if (sizeof(Unsigned) == 8 && size > 8) {
    value |= std::uint64_t{byte_at(at + 8) & 0x7f} << 56;
    if (size > 9) value |= std::uint64_t{byte_at(at + 9)} << 63;
  }
  return value;
}

/// The mask says where each varint of a block starts, so no step waits for the one before.
template <class Masks, class Unsigned>
void decode_whole_blocks(const char*& position, const char* end, char*& out_position,
                         const char* out_end) {
  constexpr std::ptrdiff_t most_output = block_size * sizeof(Unsigned);
  const char* at = position;
  char* out = out_position;
  while (end - at >= block_size + 16 && out_end - out >= most_output) {
    std::uint64_t last_bytes = ~Masks::continuing(at);
    if (last_bytes == 0) break;
    std::size_t start = 0;
    for (; last_bytes != 0; last_bytes &= last_bytes - 1) {
      const auto next = static_cast<std::size_t>(std::countr_zero(last_bytes)) + 1;
      out = put<Unsigned>(out, join_groups<Unsigned>(at + start, next - start));
      start = next;
    }
    at += start;
  }
  position = at;
  out_position = out;
}

/// As `decode_varints`.
template <class Masks, class Unsigned>
void decode_blocks(std::string_view& bytes, char* out, std::size_t count) {
  const char* at = bytes.data();
  const char* end = at + bytes.size();
  const char* out_end = out + count * sizeof(Unsigned);
  decode_whole_blocks<Masks, Unsigned>(at, end, out, out_end);
  while (out != out_end) {
    std::uint64_t value = 0;
    const char* next = read_varint(at, end, value);
    at = next == nullptr ? end : next;
    out = put<Unsigned>(out, next == nullptr ? 0 : value);
  }
  bytes = {at, static_cast<std::size_t>(end - at)};
}

}  // namespace onnxwire::wire
