// Shortcuts for the conversions that weights usually need. They give the same bits as the rules in
// convert.cpp, in every rounding mode.
#pragma once

#include <cstddef>
#include <string_view>

#include "tensor/element_types.hpp"

namespace onnxwire::detail {

enum class Instructions {
  baseline,  ///< What the library was compiled for, such as SSE2 or NEON.
  best,      ///< AVX2, if this is an x86-64 that has it.
};

/// Converts `count` scalars with vector instructions: float32 to and from float16 and bfloat16, and
/// 8-bit integers to float32. For other types it does nothing, and returns false. Widening keeps
/// the payloads of NaNs, as numpy does.
bool convert_with_vectors(const ElementType& from, const char* source, const ElementType& to,
                          char* target, std::size_t count, Overflow overflow,
                          Instructions instructions = Instructions::best) noexcept;

/// The most that a byte can become: four 2-bit elements, as 64-bit ones.
inline constexpr std::size_t widest_table_row = 32;

/// Writes the row of `table` for each byte of `source`, which holds `in_byte` elements. `row_size`
/// is a power of two.
void convert_with_table(const char* table, std::size_t row_size, std::size_t in_byte,
                        std::string_view source, char* target) noexcept;

}  // namespace onnxwire::detail
