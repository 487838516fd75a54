// What the bindings ask about a message's data files.
#pragma once

#include <string>

#include "onnxwire/message.hpp"
#include "onnxwire/save.hpp"

namespace onnxwire::detail {

/// Fails if a tensor refers to a data file that has been replaced since it was loaded. The tensor
/// may still read the old file, but a copy of its reference would lead into the new one. A file
/// that was changed in place does not count: whoever did that is in charge of the references.
ONNXWIRE_API Result<void> refuse_stale_references(const Message& root);

/// `save`, for those who call the above. A later file may get the number of one that this replaces,
/// and could then not be told from it.
ONNXWIRE_API Result<void> save_and_note_replaced(const Message& root, const Path& path,
                                                 const SaveOptions& options);

/// The real path of the folder in which a tensor looks for its data, or empty.
ONNXWIRE_API std::string data_folder_of(const Message& tensor);

}  // namespace onnxwire::detail
