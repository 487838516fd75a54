// Floating-point numbers as text.
#pragma once

#include <string>

namespace onnxwire::detail {

/// The shortest text that reads back as the same number, in any locale: "0.1", "3", "1e+30",
/// "-inf" or "nan". It is what std::to_chars gives, which macOS has for floats only from 13.3.
std::string shortest_text(float value);
std::string shortest_text(double value);

}  // namespace onnxwire::detail
