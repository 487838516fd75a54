// The refusals that every reader and writer shares. Each names the limit and its option.
#pragma once

#include <cstdint>

#include "onnxwire/limits.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Fails unless `max_depth` is one that the options may ask for.
Result<void> check_depth_option(int max_depth);

Error too_deep_error(int max_depth);
Error memory_limit_error(std::uint64_t budget);

}  // namespace onnxwire::detail
