// Numbers as text and back, the same in every locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/decimal.hpp"

namespace onnxwire::detail {

/// Lower case, padded with zeros to `digits`.
void append_hex_digits(std::string& out, std::uint64_t value, int digits);

/// As printf's `%.*g`, except that a NaN has no sign. `digits` is at most 17.
void append_rounded(std::string& out, double value, int digits);

/// As protoc: 6 digits if they identify the float, and otherwise 9. For a double, 15 or 17.
void append_exactly(std::string& out, float value);
void append_exactly(std::string& out, double value);

/// Decimal, octal after `0`, or hexadecimal after `0x`. Nothing if it needs more than 64 bits.
std::optional<std::uint64_t> parse_unsigned(std::string_view word);

/// Rounds to nearest, which may be infinity.
float round_to_float(double value);

}  // namespace onnxwire::detail
