#include "os/file_stamp.hpp"

#include <functional>

namespace onnxwire::os {
namespace {

std::optional<std::size_t> digest_of(const FileInfo& info, const std::string& path) {
  constexpr std::uint64_t most_read = 16 << 20;
  if (!info.is_regular() || info.size > most_read) return std::nullopt;
  const Result<File> file = File::open_if_readable(path);
  const Result<Bytes> contents = file ? file->copy(0, info.size) : file.error();
  if (!contents) return std::nullopt;
  return std::hash<std::string_view>()(contents->view());
}

}  // namespace

FileStamp::FileStamp(const FileInfo& info, const std::string& path) : FileStamp(info) {
  if (unsettled_) digest_ = digest_of(info, path);
}

bool FileStamp::matches(const FileInfo& now, const std::string& path) const {
  if (!now.exists() || now.was_written_since(info_)) return false;
  if (digest_) return digest_ == digest_of(now, path);
  if (now.id == info_.id) return true;
  // Mounting again can change the volume's number, and on some file systems the file's own.
  return !unsettled_ && now.status_changed == info_.status_changed &&
         (now.id.index == info_.id.index || may_renumber_files(path));
}

}  // namespace onnxwire::os
