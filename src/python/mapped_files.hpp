// Keeping models whole when a script rewrites their files, as this common line does:
//
//     open(path, "wb").write(model.SerializeToString())
//
// Truncating a mapped file would lose the weights, and reading them would end the process.
#pragma once

#include "onnxwire/detail/mapped_files.hpp"

namespace onnxwire::python {

/// For the options of every load.
detail::MappedFiles& mapped_files();

/// From now on, a file's mappings are detached before Python opens it for writing or truncates it.
void watch_for_rewrites();

}  // namespace onnxwire::python
