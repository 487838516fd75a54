// Floating-point formats of 16 bits or fewer, to and from double, which holds all their values.
#pragma once

#include <cstdint>

#include "tensor/element_types.hpp"

namespace onnxwire::detail {

double decode_small_float(const FloatFormat& format, std::uint32_t code) noexcept;

/// Rounds to nearest, ties to even. A format without NaN gives zero for it, as ml_dtypes does.
std::uint32_t encode_small_float(const FloatFormat& format, double value,
                                 Overflow overflow) noexcept;

}  // namespace onnxwire::detail
