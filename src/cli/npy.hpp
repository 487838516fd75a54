// NumPy's .npy format.
#pragma once

#include "onnxwire/tensor_view.hpp"

namespace onnxwire::cli {

/// Types that NumPy lacks are widened without loss: floating-point ones to float32, and integers to
/// 8 bits. Strings become fixed-width byte strings.
Result<void> write_npy(const TensorView& view, const Sink& sink);

}  // namespace onnxwire::cli
