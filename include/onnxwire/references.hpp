// Where a message's references to data files lead.
#pragma once

#include <string>

#include "onnxwire/message.hpp"
#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire {

/// Whether the references, written as they are into a file at `path`, would lead to their data.
ONNXWIRE_API Result<bool> references_survive(const Message& root, const Path& path);

/// The real path of the folder in which a tensor looks for its data, or empty.
ONNXWIRE_API std::string data_folder_of(const Message& tensor);

}  // namespace onnxwire
