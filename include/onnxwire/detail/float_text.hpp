// Floating-point numbers as text, for the library and the command. No public header includes it.
#pragma once

#include <string>

#include "onnxwire/detail/api.hpp"

namespace onnxwire::detail {

/// The shortest text that reads back as the same number, in any locale: "0.1", "3", "1e+30",
/// "-inf" or "nan". It is what std::to_chars gives, which macOS has for floats only from 13.3.
ONNXWIRE_API std::string shortest_text(float value);
ONNXWIRE_API std::string shortest_text(double value);

}  // namespace onnxwire::detail
