// Writing several files whole, and then putting them in place in an order that is safe to
// interrupt.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "message/sources.hpp"
#include "onnxwire/sink.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::detail {

using Producer = std::function<Result<void>(const Sink&)>;

/// One rename is atomic and several are not. So each version of the main file takes its place only
/// once the files written before it have theirs, and are on disk.
class Transaction {
 public:
  /// `force` is that of `PendingFile::create`.
  Transaction(const std::string& main_file, bool force) : main_file_(main_file), force_(force) {}
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  /// Unless the main file has changed, it removes the files that `commit` added.
  ~Transaction();

  /// No name changes yet. The last file that is written must be the main one. A file that
  /// replaces none gets the permissions of `like`, if that exists. Pieces that lie in `sources` are
  /// copied from their files.
  Result<void> write(const std::string& path, const std::string& like, const Producer& produce,
                     const os::Lineage& lineage = {}, const MappedSources* sources = nullptr);

  /// Puts the files in place, in the order of writing, if `last_check` passes. That is called when
  /// all is on disk, just before the first name changes.
  Result<void> commit(const std::function<Result<void>()>& last_check);

  /// Whether any version of the main file is in place, even though `commit` failed.
  bool has_changed_main_file() const noexcept { return changed_main_file_; }

  /// Whether `commit` failed while it wrote a file in place.
  bool has_spoiled_file() const noexcept {
    return committed_ < files_.size() && files_[committed_].has_spoiled_target();
  }

 private:
  const std::string& main_file_;
  bool force_;
  std::vector<os::PendingFile> files_;
  std::size_t committed_ = 0;
  bool changed_main_file_ = false;
};

}  // namespace onnxwire::detail
