// Writing the names, strings and floats of ONNX's syntax.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace onnxwire::detail::syntax {

/// In quotes. `verbatim` is as in OnnxSyntaxOptions.
void append_string(std::string& out, std::string_view text, bool verbatim);

/// Bare if it can be.
void append_name(std::string& out, std::string_view name, bool verbatim);

/// The nearest name that onnx.parser takes for a graph's in an attribute, where it allows no
/// quotes.
std::string subgraph_name(std::string_view name);

/// The float or double with these bits, as `width` is 32 or 64, in text that gives the same bits.
/// False for a NaN with a payload, for which there is none.
[[nodiscard]] bool append_real(std::string& out, std::uint64_t bits, int width);

}  // namespace onnxwire::detail::syntax
