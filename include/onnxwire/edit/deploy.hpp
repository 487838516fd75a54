// Taking an export to the model that a runtime wants. edit.hpp says what holds for all edits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "onnxwire/convert_tensors.hpp"
#include "onnxwire/helper/shape.hpp"
#include "onnxwire/pass_report.hpp"

namespace onnxwire {

/// Folds constants and shape arithmetic, removes what does nothing or is repeated, and joins chains
/// of nodes. The inputs and outputs stay, and so do the results, but for rounding, at every size at
/// which the model ran. It fails only if the graph is ambiguous or cyclic, if the scratch folder or
/// a mapped file fails it, or if it is cancelled.
ONNXWIRE_API Result<PassReport> simplify(ModelProto& model, const ConversionOptions& options = {});

struct PrecisionOptions {
  /// The model's FLOAT inputs and outputs narrow too, but for those that need FLOAT.
  bool convert_io = false;

  /// Names of nodes, of their outputs, or of operators, that stay FLOAT. Each must be in the model.
  std::vector<std::string> keep = {};

  ConversionOptions conversion = {};
};

/// Makes FLOAT weights and computation FLOAT16 or BFLOAT16, but for what needs FLOAT's range or
/// digits. Functions are inlined first, as each call may need other types.
ONNXWIRE_API Result<PassReport> compute_in(ModelProto& model, std::int32_t data_type,
                                           const PrecisionOptions& options = {});

/// Converts the nodes of the default domain to this opset, and raises the IR version if the opset
/// needs that. Fails, and names them all, if there are nodes that it cannot convert.
ONNXWIRE_API Result<PassReport> set_opset(ModelProto& model, std::int64_t version);

/// Lowers the opsets too, if they are newer than the IR version, and inlines functions that it
/// cannot hold. Fails, and names them, if the model needs other things that it lacks.
ONNXWIRE_API Result<PassReport> set_ir_version(ModelProto& model, std::int64_t version);

/// Gives the batch, which is the first axis of the first input, a size or a name. It rewrites the
/// constants that hold the old size. Fails if a node would mix samples, or might.
ONNXWIRE_API Result<PassReport> set_batch(ModelProto& model, const Dim& batch);

/// Takes the initializers off the list of inputs, so that callers can no longer replace them. That
/// needs IR version 4, which an older model gets.
ONNXWIRE_API Result<PassReport> freeze_weights(ModelProto& model);

}  // namespace onnxwire
