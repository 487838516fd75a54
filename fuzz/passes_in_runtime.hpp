// Random sequences of passes on random graphs, held against the original in ONNX Runtime.
#pragma once

#include "support/random_edits.hpp"

namespace onnxwire::fuzz {

/// A pass counts as done only if its result was run and compared.
test::EditOutcome try_passes_in_runtime(const test::Choose& choose);

}  // namespace onnxwire::fuzz
