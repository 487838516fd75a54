// Saving with data files in the safetensors format.
#pragma once

#include "save/data_format.hpp"

namespace onnxwire::detail::safetensors {

/// `detail::save_to`, where `options.data_file` is not empty.
Result<void> save_to(const Message& message, const Path& path, const SaveOptions& options,
                     const PlannedPrinter& print);

}  // namespace onnxwire::detail::safetensors
