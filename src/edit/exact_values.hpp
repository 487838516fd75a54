// The values that must not be rounded.
#pragma once

#include <vector>

#include "graph/wiring.hpp"

namespace onnxwire::detail {

/// For each value, whether a size or a quantization's scale is made from it. Rounding such a value
/// would change the shape of a result, or what its integers stand for.
std::vector<bool> find_exact_values(const ModelProto& model, const Wiring& wiring);

}  // namespace onnxwire::detail
