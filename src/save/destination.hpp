// Where a file is being written.
#pragma once

#include <string>

#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

struct Destination {
  std::string folder;  ///< A real path. Data files are relative to it.
  std::string name;    ///< The file's name as given.
  std::string file;    ///< The absolute path that will be replaced, after following links.
  bool is_stream;      ///< A pipe, a device or a descriptor, which is written and not replaced.

  /// False for a stream, and for a link into another folder, where the model would not find them.
  bool takes_data_files = false;
};

Result<Destination> resolve_destination(const Path& path);

/// The path with its folder resolved, but not its last part, which need not exist.
Result<std::string> with_real_folder(const std::string& path);

/// `outcome`, with "cannot write `path`" before an error.
Result<void> naming_output(const Path& path, const Result<void>& outcome);

}  // namespace onnxwire::detail
