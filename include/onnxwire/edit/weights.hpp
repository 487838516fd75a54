// Sharing, moving, narrowing and replacing weights. edit.hpp says what holds for all edits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/element.hpp"
#include "onnxwire/path.hpp"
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

struct ConversionOptions {
  Overflow overflow = Overflow::standard;

  /// Where to keep large results until the document is destroyed, in a file without a name. Give
  /// the folder that the model will be saved in. If this is empty, they are kept in memory.
  Path scratch_folder = {};
};

/// How many finite values of a weight were beyond the range of its new type.
struct WeightOverflow {
  std::string name;
  std::uint64_t count;
};

/// Stores FLOAT initializers and Constant tensors as FLOAT16 or BFLOAT16, each under a fresh name
/// and followed by a Cast that makes the old value, so the model still computes in FLOAT. It leaves
/// single numbers, what sizes and the scales of quantization are made from, and what is sparse,
/// trained or the default of an input. Fails if the opset's Cast lacks the type.
ONNXWIRE_API Result<std::vector<WeightOverflow>> store_weights_as(
    ModelProto& model, std::int32_t data_type, const ConversionOptions& options = {});

/// Gives an initializer or Constant the elements of `values`, whose shape must be the same. The
/// weight keeps its type: floating-point numbers convert to one another, and so do integers that
/// fit. If the types are equal, the bytes are shared, not copied. A sparse weight becomes dense.
ONNXWIRE_API Result<std::vector<WeightOverflow>> set_weight(ModelProto& model,
                                                            std::string_view name,
                                                            const TensorProto& values,
                                                            const ConversionOptions& options = {});

}  // namespace onnxwire
