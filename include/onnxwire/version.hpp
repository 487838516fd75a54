// The library's own version. `onnxwire::Version` lists ONNX's IR versions.
#pragma once

#include <string_view>

#include "onnxwire/detail/api.hpp"

// Macros, so that `#if` can test them.
#define ONNXWIRE_VERSION_MAJOR 0
#define ONNXWIRE_VERSION_MINOR 2
#define ONNXWIRE_VERSION_PATCH 0

namespace onnxwire {

inline constexpr std::string_view library_version = "0.2.0";

}  // namespace onnxwire
