// Writing a file so that the kernel moves the bytes that come unchanged from another.
#pragma once

#include <string_view>

#include "message/sources.hpp"
#include "os/paging.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::detail {

/// Pieces that follow each other in a mapped file are joined into a *run*, which the kernel copies
/// in one call. It reads none of their bytes itself, as the file may shrink at any time.
class FileOutput {
 public:
  /// `sources` may be null.
  FileOutput(os::PendingFile& file, const MappedSources* sources)
      : file_(file), sources_(sources) {}

  Result<void> write(std::string_view piece);

  /// Writes the run, if there is one.
  Result<void> flush();

 private:
  os::PendingFile& file_;
  const MappedSources* sources_;
  const os::MappedRegion* region_ = nullptr;  // That of the run.
  std::string_view run_;
};

}  // namespace onnxwire::detail
