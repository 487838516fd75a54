// Values as Python's repr() spells them, which the printable listings follow.
#pragma once

#include <string>
#include <string_view>

namespace onnxwire::detail {

/// Such as `1.0` or `1e-05`.
std::string float_repr(double value);

/// Such as `'text'`. Bytes that are not UTF-8 are escaped, and so is all that can steer a terminal.
std::string str_repr(std::string_view text);

/// Such as `b'\xff'`.
std::string bytes_repr(std::string_view bytes);

}  // namespace onnxwire::detail
