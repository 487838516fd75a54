// Finding the tensors that hold the same.
#pragma once

#include <cstddef>
#include <vector>

#include "onnxwire/result.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire {

/// Each set of two or more with one type, shape and contents, as ascending positions in `tensors`.
/// It reads the start of a tensor only if another has its type and shape, and the rest only if
/// another also starts alike. Few pages stay resident.
ONNXWIRE_API Result<std::vector<std::vector<std::size_t>>> find_equal_tensors(
    const std::vector<const TensorProto*>& tensors);

}  // namespace onnxwire
