// Little-endian numbers at any address, on any machine.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstring>

namespace onnxwire::detail {

inline constexpr bool little_endian_host = std::endian::native == std::endian::little;

template <std::unsigned_integral Unsigned>
constexpr Unsigned swap_on_big_endian(Unsigned value) noexcept {
  if constexpr (little_endian_host) return value;
  Unsigned swapped = 0;
  for (std::size_t i = 0; i < sizeof(Unsigned); ++i) {
    swapped = static_cast<Unsigned>(swapped << 8 | ((value >> (8 * i)) & 0xff));
  }
  return swapped;
}

template <std::unsigned_integral Unsigned>
Unsigned load_little(const char* at) noexcept {
  Unsigned value;
  std::memcpy(&value, at, sizeof value);
  return swap_on_big_endian(value);
}

template <std::unsigned_integral Unsigned>
void store_little(char* at, Unsigned value) noexcept {
  value = swap_on_big_endian(value);
  std::memcpy(at, &value, sizeof value);
}

/// Converts `size` bytes of `width`-byte numbers between little-endian and the machine's order.
inline void swap_all_on_big_endian(char* bytes, std::size_t size, std::size_t width) noexcept {
  if constexpr (little_endian_host) return;
  for (char* number = bytes; number != bytes + size; number += width) {
    for (std::size_t i = 0; i < width / 2; ++i) {
      const char low = number[i];
      number[i] = number[width - 1 - i];
      number[width - 1 - i] = low;
    }
  }
}

}  // namespace onnxwire::detail
