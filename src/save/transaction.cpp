#include "save/transaction.hpp"

#include "onnxwire/try.hpp"
#include "os/path.hpp"
#include "save/file_output.hpp"

namespace onnxwire::detail {

Transaction::~Transaction() {
  if (changed_main_file_ || has_spoiled_file()) return;
  for (std::size_t i = 0; i < committed_; ++i) files_[i].withdraw();
}

Result<void> Transaction::write(const std::string& path, const std::string& like,
                                const Producer& produce, const os::Lineage& lineage,
                                const MappedSources* sources) {
  // Files keep their descriptors, and so need no names, unless that could use up the descriptors.
  constexpr std::size_t most_open = 32;
  if (files_.size() >= most_open) ONNXWIRE_TRY(files_.back().close());
  ONNXWIRE_TRY_VALUE(os::PendingFile && file, os::PendingFile::create(path, like, lineage, force_));
  FileOutput output(file, sources);
  Result<void> written;
  const Result<void> produced = produce([&](std::string_view piece) {
    if (written) written = output.write(piece);
    return written.has_value();
  });
  ONNXWIRE_TRY(written);
  ONNXWIRE_TRY(produced);
  ONNXWIRE_TRY(output.flush());
  ONNXWIRE_TRY(file.sync());
  files_.push_back(std::move(file));
  return {};
}

Result<void> Transaction::commit(const std::function<Result<void>()>& last_check) {
  for (os::PendingFile& file : files_) ONNXWIRE_TRY(file.close());
  ONNXWIRE_TRY(last_check());
  for (os::PendingFile& file : files_) {
    const bool is_main = file.target() == main_file_;
    ONNXWIRE_TRY(file.commit());
    ++committed_;
    changed_main_file_ = changed_main_file_ || is_main;
    if (!file.is_direct() && (is_main || files_[committed_].target() == main_file_))
      ONNXWIRE_TRY(os::sync_folder(os::folder_of(file.target())));
  }
  return {};
}

}  // namespace onnxwire::detail
