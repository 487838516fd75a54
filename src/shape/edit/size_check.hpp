// Whether a model's nodes still work after its inputs have got new sizes.
#pragma once

#include <vector>

#include "onnxwire/edit/sizes.hpp"
#include "shape/inference/size_log.hpp"

namespace onnxwire::detail {

/// What is wrong with the model now, and was not `before` an edit: a finding for each node. The
/// errors are the reasons to refuse that SizeOptions names.
std::vector<Finding> find_misfits(const ModelProto& model, const inference::SizeLog& before);

/// Fails if any is an error.
Result<void> refuse_errors(const std::vector<Finding>& misfits);

/// Hands the first few to `options.on_warning`, as warnings.
void warn_of(const std::vector<Finding>& misfits, const SizeOptions& options);

}  // namespace onnxwire::detail
