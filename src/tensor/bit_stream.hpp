// Scalars of 2 to 64 bits, end to end, as `raw_data` holds them.
#pragma once

#include <cstdint>

#include "base/endian.hpp"

namespace onnxwire::detail {

constexpr std::uint64_t low_bits(int count) { return ~std::uint64_t{0} >> (64 - count); }

/// The bits of scalar number `index` in a little-endian stream of `bits`-wide scalars.
inline std::uint64_t load_code(const char* stream, std::uint64_t index, int bits) noexcept {
  const std::uint64_t position = index * static_cast<unsigned>(bits);
  const char* at = stream + position / 8;
  if (bits == 64) return load_little<std::uint64_t>(at);
  if (bits == 32) return load_little<std::uint32_t>(at);
  if (bits == 16) return load_little<std::uint16_t>(at);
  const auto shift = static_cast<int>(position % 8);
  const unsigned window =
      shift + bits > 8 ? load_little<std::uint16_t>(at) : load_little<std::uint8_t>(at);
  return (window >> shift) & low_bits(bits);
}

/// Scalars narrower than a byte are or-ed in, so their bytes must start as zero.
inline void store_code(char* stream, std::uint64_t index, int bits, std::uint64_t code) noexcept {
  const std::uint64_t position = index * static_cast<unsigned>(bits);
  char* at = stream + position / 8;
  if (bits >= 8) {
    for (int i = 0; i < bits / 8; ++i) at[i] = static_cast<char>(code >> (8 * i));
    return;
  }
  const auto shift = static_cast<int>(position % 8);
  const std::uint64_t window = (code & low_bits(bits)) << shift;
  at[0] = static_cast<char>(load_little<std::uint8_t>(at) | window);
  if (shift + bits > 8) at[1] = static_cast<char>(load_little<std::uint8_t>(at + 1) | window >> 8);
}

}  // namespace onnxwire::detail
