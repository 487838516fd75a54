#include "os/pending_file.hpp"

#include <cerrno>
#include <chrono>

#include "onnxwire/error_text.hpp"
#include "os/path.hpp"

namespace onnxwire::os {

PendingFile::PendingFile(std::string target, std::string like, const Lineage& lineage, bool force)
    : target_(std::move(target)),
      like_(std::move(like)),
      sources_(lineage.data_files),
      force_(force) {
  if (like_ != target_) sources_.insert(lineage.loaded_files.begin(), lineage.loaded_files.end());
}

std::size_t PendingFile::copy(std::string_view bytes, const MappedRegion& region) {
  const std::size_t copied = direct_ ? 0 : region.copy_to(file_, bytes);
  advance(copied);
  return copied;
}

std::string unique_mark() {
  return concat({std::chrono::system_clock::now().time_since_epoch().count()});
}

std::string temporary_name_for(const std::string& target, unsigned attempt) {
  // The target's own name is left out, as it may already be as long as a name can be.
  return join_path(folder_of(target), concat({".onnxwire-", unique_mark(), "-", attempt, ".tmp"}));
}

bool is_temporary_name(std::string_view name) {
  return name.starts_with(".onnxwire-") && name.ends_with(".tmp");
}

Result<std::string> follow_links(std::string path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    if (descriptor_named(path)) return path;
    const std::optional<std::string> next = link_target(path);
    if (!next) return path;
    const bool absolute = next->starts_with('/') || (separators.size() > 1 && next->size() > 1 &&
                                                     ((*next)[1] == ':' || (*next)[0] == '\\'));
    path = absolute ? *next : join_path(folder_of(path), *next);
  }
  return Error(ErrorCode::io, "too many levels of symbolic links", {}, {}, Advice::none, ELOOP);
}

}  // namespace onnxwire::os
