// Converting numbers between element types, in the layout of `raw_data`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensor/bit_stream.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire::detail {

/// Converts `count` scalars, from number `first` of `source` on, to the start of `target`. Returns
/// how many it converted before meeting one that the target type cannot hold.
std::size_t convert_scalars(const ElementType& from, const char* source, std::uint64_t first,
                            const ElementType& to, char* target, std::size_t count,
                            Overflow overflow) noexcept;

/// The same by the rules alone, one scalar at a time, where `convert_scalars` may take a shortcut.
std::size_t convert_one_by_one(const ElementType& from, const char* source, std::uint64_t first,
                               const ElementType& to, char* target, std::size_t count,
                               Overflow overflow) noexcept;

/// Turns an array of `type` from little-endian to the machine's order, or back.
void swap_scalars_on_big_endian(const ElementType& type, void* array, std::size_t size) noexcept;

}  // namespace onnxwire::detail
