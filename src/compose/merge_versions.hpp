// Bringing two models to the same opsets and IR version, before a merge.
#pragma once

#include <string>
#include <vector>

#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

/// Those of `first` stay where `second` can be expressed in them, and `notes` says where not.
/// `first` then imports the domains of both. A failure may leave either half converted.
Result<void> settle_versions(ModelProto& first, Document<ModelProto>& second,
                             std::vector<std::string>& notes);

}  // namespace onnxwire::detail
