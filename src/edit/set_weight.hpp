// Replacing the elements of one weight.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "graph/wiring.hpp"
#include "onnxwire/bytes.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Such as "[2, 3]".
std::string listed_dims(std::span<const std::int64_t> dims);

/// Gives `outline` the type and shape of the weight. Fails if the value is none.
Result<void> outline_weight(const Wiring& wiring, Wiring::Id weight, TensorProto& outline);

/// Makes the weight a dense tensor, if it is not, with the type and shape of `like` and no data.
TensorProto& make_dense(const Wiring& wiring, Wiring::Id weight, const TensorProto& like);

/// `bytes` are those of `values` in the weight's type, unless they are strings.
Result<void> fill_weight(TensorProto& weight, const TensorProto& values, const Bytes& bytes);

}  // namespace onnxwire::detail
