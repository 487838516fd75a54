// Where streamed output goes.
#pragma once

#include <functional>
#include <string_view>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {

/// Receives output in order, a piece at a time. A piece is valid only during the call. Returning
/// false stops the operation with `ErrorCode::cancelled`.
using Sink = std::function<bool(std::string_view piece)>;

}  // namespace onnxwire
