// Getting the bytes of an input, in any format.
#pragma once

#include <string>

#include "onnxwire/load.hpp"

namespace onnxwire::detail {

struct Input {
  Bytes bytes;
  std::string path;  ///< Empty unless the input is a regular file that was opened by name.
};

/// Errors give only the cause. An empty input is an error if `type` is ModelProto's.
Result<Input> read_input(const Descriptor& type, const Path& path, const LoadOptions& options);
Result<Input> read_input(const Descriptor& type, const OpenFile& file, const LoadOptions& options);

/// Fails for a name that the system would cut short or misread.
Result<void> check_path(const Path& path);

}  // namespace onnxwire::detail
