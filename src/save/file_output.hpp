// Writing a file so that the kernel moves the bytes that come unchanged from another.
#pragma once

#include <string_view>

#include "message/sources.hpp"
#include "os/paging.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::detail {

/// A piece that lies in a mapped file starts a *run*, which waits until it can grow no more. It
/// grows by every piece that equals what follows it in that file, be it a name or padding, so an
/// edit at one place leaves long runs.
class FileOutput {
 public:
  /// `sources` may be null.
  FileOutput(os::PendingFile& file, const MappedSources* sources)
      : file_(file), sources_(sources) {}

  Result<void> write(std::string_view piece);

  /// Writes the run, if there is one.
  Result<void> flush();

 private:
  /// For a piece that lies in no file. Returns how many of its bytes it took.
  std::size_t extend_run(std::string_view piece);

  os::PendingFile& file_;
  const MappedSources* sources_;
  const os::MappedRegion* region_ = nullptr;  // That of the run.
  std::string_view run_;
};

}  // namespace onnxwire::detail
