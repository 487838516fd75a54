// Finding how a model's weights are aligned, so that an edit can keep that.
#pragma once

#include <cstdint>
#include <optional>

#include "onnxwire/save.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::cli {

/// Sets the options to align weights as `loaded` has them, where that is by design. `file_size` is
/// that of the model's own file, if it is known.
void keep_alignment(const ModelProto& loaded, std::optional<std::uint64_t> file_size,
                    bool may_set_threshold, SaveOptions& options);

}  // namespace onnxwire::cli
