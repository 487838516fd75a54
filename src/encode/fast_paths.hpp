// The encoder's fast half: straight-line code for the types that models have by the thousand. It
// changes no result, and hands each rare field to the rules, in rules.hpp.
#pragma once

#include <cstdint>

#include "encode/rules.hpp"

namespace onnxwire::detail::fast_path {

using MeasureFields = std::uint64_t (*)(Measurer& measurer, const Message& message, int depth);
using WriteFields = char* (*)(Writer& writer, char* at, const Message& message);

/// What `Measurer::message` and `Writer::message` do, or null if the type has no fast path.
MeasureFields measurer_of(const Message& message) noexcept;
WriteFields writer_of(const Message& message) noexcept;

}  // namespace onnxwire::detail::fast_path
