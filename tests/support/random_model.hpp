// Small valid models with all that makes edits hard, and names that recur from scope to scope.
#pragma once

#include <cstddef>
#include <functional>

#include "onnxwire/document.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::test {

/// Gives a number below its argument.
using Choose = std::function<std::size_t(std::size_t)>;

/// It passes `check`. Every value is a FLOAT[2], and the operators are made up.
Document<ModelProto> random_model(const Choose& choose);

}  // namespace onnxwire::test
