// What the bindings ask about a message's data files.
#pragma once

#include <string>

#include "onnxwire/message.hpp"
#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Fails if a tensor refers to a data file that has been replaced or rewritten since it was loaded,
/// as a copy of its reference would lead to other weights.
ONNXWIRE_API Result<void> refuse_stale_references(const Message& root);

/// Whether the references, written as they are into a file at `path`, would lead to their data.
ONNXWIRE_API Result<bool> references_survive(const Message& root, const Path& path);

/// The real path of the folder in which a tensor looks for its data, or empty.
ONNXWIRE_API std::string data_folder_of(const Message& tensor);

}  // namespace onnxwire::detail
