// The part of DataSource that tells whether a data file was replaced, or only appended to.
#include "data/data_source.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail {

Result<bool> DataSource::was_replaced(std::string_view location) {
  const std::lock_guard lock(mutex_);
  const Result<std::string> path = locate(location);
  if (resolver_ || !path) return false;
  ONNXWIRE_TRY_VALUE(const os::FileInfo& now, os::file_info(*path));
  if (!now.exists()) return false;
  Known& known = by_path_[*path];
  // A host's load notes all files, so any other is one that the host has named since.
  if (known.stamp ? !known.stamp->info().exists() : mappings_ != nullptr) return false;
  ONNXWIRE_TRY_VALUE(const bool meant, accept(*path, now, known));
  if (meant || mappings_ == nullptr) return !meant;
  ONNXWIRE_TRY_VALUE(const bool appended_to, was_appended_to(*path, known, now));
  return !appended_to;
}

/// A host may append to a data file and rewrite the model's file, which then vouches for nothing.
Result<bool> DataSource::was_appended_to(const std::string& path, Known& known,
                                         const os::FileInfo& now) {
  if (now.id != known.stamp->info().id || now.size <= known.stamp->info().size) return false;
  if (!known.contents) {
    // An empty model file is one that the host has just opened, to write these very references.
    ONNXWIRE_TRY_VALUE(const os::FileInfo& model, os::file_info(model_path_));
    return model.exists() && model.size == 0;
  }
  if (known.owner() != nullptr && !known.owner()->check_unchanged()) return false;
  ONNXWIRE_TRY_VALUE(const os::File& file, os::File::open(path));
  ONNXWIRE_TRY_VALUE(const Bytes& start, file.contents(0, known.contents->size(), nullptr));
  return start == *known.contents;
}

}  // namespace onnxwire::detail
