// Finding how a model's weights are aligned, so that an edit can keep that.
#pragma once

#include "onnxwire/save.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::cli {

/// Sets `align` to what the weights of `loaded` have, if that is worth keeping. With
/// `may_lower_threshold`, smaller tensors keep it too.
void keep_alignment(const ModelProto& loaded, bool may_lower_threshold, SaveOptions& options);

}  // namespace onnxwire::cli
