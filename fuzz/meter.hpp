// Counting work without a clock, so that an input always costs the same.
#pragma once

#include <cstdint>

namespace onnxwire::fuzz {

/// The work done so far: one for each comparison in instrumented code, and one for every 16 bytes
/// that were allocated, copied, filled or compared in bulk.
std::uint64_t work_done();

}  // namespace onnxwire::fuzz
