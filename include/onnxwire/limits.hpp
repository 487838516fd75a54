// Bounds shared by everything that reads or writes nested messages.
#pragma once

#include "onnxwire/detail/api.hpp"

namespace onnxwire {

/// Levels of nesting allowed below the root unless an option says otherwise, as in libprotobuf.
inline constexpr int default_max_depth = 100;

/// The largest `max_depth` that an option may ask for. It fits a 512 KiB stack.
inline constexpr int highest_max_depth = 500;

}  // namespace onnxwire
