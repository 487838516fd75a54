// Telling what `edit --store-as` has narrowed, and what it has left.
#pragma once

#include <cstdint>
#include <string>

#include "onnxwire/edit/weights.hpp"

namespace onnxwire::cli {

/// Whole lines. It is empty if there were FLOAT weights, and all were narrowed.
std::string describe_narrowing(const NarrowingReport& report, std::int32_t data_type);

}  // namespace onnxwire::cli
