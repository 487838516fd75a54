// Floating-point formats of 32 bits or fewer, to and from double, which holds all their values.
#pragma once

#include <bit>
#include <cstdint>

#include "tensor/element_types.hpp"

namespace onnxwire::detail {

/// Unlike `== 0`, this is false for a subnormal number however the processor is set.
inline bool is_zero(double value) noexcept {
  // Without `volatile`, clang turns this back into a comparison of doubles.
  const volatile auto bits = std::bit_cast<std::uint64_t>(value);
  return bits << 1 == 0;
}

double decode_small_float(const FloatFormat& format, std::uint32_t code) noexcept;

/// Rounds to nearest, ties to even. A format without NaN gives zero for it, as ml_dtypes does.
std::uint32_t encode_small_float(const FloatFormat& format, double value,
                                 Overflow overflow) noexcept;

}  // namespace onnxwire::detail
