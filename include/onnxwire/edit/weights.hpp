// Sharing, moving, narrowing and replacing weights. edit.hpp says what holds for all edits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/convert_tensors.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// Keeps one of each set of initializers and Constant tensors that have the same type, shape and
/// bytes. It reads only tensors whose type and shape match another's. It leaves those that are
/// sparse, outputs, defaults of inputs, trained or annotated. Fails if data that it needs cannot be
/// read.
ONNXWIRE_API Result<void> dedupe_weights(ModelProto& model);

/// Turns Constant nodes into initializers. It leaves those that are sparse or make a graph's
/// output, and those in functions, which have no initializers. Before IR version 4, each also
/// becomes an input, as that version demands, and those in subgraphs stay.
ONNXWIRE_API Result<void> lift_constants(ModelProto& model);

/// Why a weight stays FLOAT. Later releases may add reasons.
enum class KeepReason {
  small,        ///< It takes less than 1 KiB.
  replaceable,  ///< It is trained, or the default of an input.
  sparse,
  angle,      ///< The input of a sine, cosine or tangent is computed from it.
  index,      ///< Likewise an index, a size or a whole number.
  divisor,    ///< Likewise a divisor, unless that is a statistic such as a norm.
  other_use,  ///< Not only matrix products, convolutions and embeddings use it.
  thin,       ///< It has under 8 elements for each along its longest axis.
  overflow,   ///< One of its values is too large for the type.
  underflow,  ///< Over a tenth of its values other than zero are too small to keep their digits.
  integers,   ///< A whole number in it, such as a label, would change.
};

/// Words that follow "because", such as "a value would overflow".
ONNXWIRE_API std::string_view describe(KeepReason reason) noexcept;

struct KeptWeight {
  std::string name;
  std::uint64_t bytes;
  KeepReason reason;
};

struct NarrowingReport {
  std::size_t narrowed = 0;
  std::uint64_t narrowed_bytes = 0;   ///< What those weights took as FLOAT.
  std::vector<KeptWeight> kept = {};  ///< Every FLOAT weight that is left.
};

/// Stores the large FLOAT weights of matrix products, convolutions and embeddings as FLOAT16 or
/// BFLOAT16. Each gets a fresh name, and a Cast that makes the old value, so the model still
/// computes in FLOAT. Fails if the opset's Cast lacks the type.
ONNXWIRE_API Result<NarrowingReport> store_weights_as(ModelProto& model, std::int32_t data_type,
                                                      const ConversionOptions& options = {});

/// How many values of a weight were beyond the range of its type, and were saturated.
struct WeightOverflow {
  std::string name;
  std::uint64_t count;
};

/// Gives an initializer or Constant the elements of `values`, whose shape must be the same. The
/// weight keeps its type: floating-point numbers convert to one another, and so do integers that
/// fit. If the types are equal, the bytes are shared, not copied. A sparse weight becomes dense.
/// If shapes follow from the elements, those that are declared are inferred again.
ONNXWIRE_API Result<std::vector<WeightOverflow>> set_weight(ModelProto& model,
                                                            std::string_view name,
                                                            const TensorProto& values,
                                                            const ConversionOptions& options = {});

}  // namespace onnxwire
