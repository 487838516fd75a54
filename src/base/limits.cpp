#include "base/limits.hpp"

#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {

Result<void> check_depth_option(int max_depth) {
  if (max_depth >= 0 && max_depth <= highest_max_depth) return {};
  return failure(ErrorCode::invalid_argument,
                 {"max_depth must be from 0 to ", highest_max_depth, ", not ", max_depth});
}

Error too_deep_error(int max_depth) {
  return failure(ErrorCode::too_deep, {"messages nest deeper than the limit of ", max_depth,
                                       " levels", Advice::raise_max_depth});
}

Error memory_limit_error(std::uint64_t budget) {
  return failure(ErrorCode::memory_limit, {"reading needs more than the memory limit of ", budget,
                                           " bytes", Advice::raise_max_memory});
}

}  // namespace onnxwire::detail
