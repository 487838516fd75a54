// What the bindings ask about a message's data files.
#pragma once

#include <string>

#include "onnxwire/message.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Fails if a tensor refers to a data file that has been replaced since it was loaded. The tensor
/// may still read the old file, but a copy of its reference would lead into the new one. A file
/// that is known to have been changed in place does not count: whoever did that is in charge of the
/// references.
ONNXWIRE_API Result<void> refuse_stale_references(const Message& root);

/// The real path of the folder in which a tensor looks for its data, or empty.
ONNXWIRE_API std::string data_folder_of(const Message& tensor);

}  // namespace onnxwire::detail
