// Small models of real operators, full of the patterns that the passes look for.
#pragma once

#include "support/random_model.hpp"

namespace onnxwire::fuzz {

/// Its inputs are FLOAT, and have the batch first. It passes inference at some sizes of the others.
Document<ModelProto> random_graph(const test::Choose& choose);

}  // namespace onnxwire::fuzz
