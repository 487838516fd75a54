// The part of DataSource that reads data files, which a load alone never does.
#include <algorithm>

#include "data/data_source.hpp"
#include "onnxwire/try.hpp"
#include "os/path.hpp"

namespace onnxwire::detail {

Result<Bytes> DataSource::open(std::string_view location) {
  const std::lock_guard lock(mutex_);
  ONNXWIRE_TRY_VALUE(const std::string& path, locate(location));
  Known& known = by_path_[path];
  if (known.contents) return *known.contents;
  ONNXWIRE_TRY_VALUE(Bytes && contents, resolver_ ? resolver_(path) : read(path, known));
  if (is_git_lfs_pointer(contents.view())) {
    known.stamp.reset();  // It is meant to be replaced.
    return Error(ErrorCode::external_data,
                 "it is a Git LFS pointer, not the data; fetch that with `git lfs pull`");
  }
  known.contents = contents;
  return contents;
}

Result<DataRange> DataSource::open_range(std::string_view location, std::uint64_t offset,
                                         std::uint64_t size) {
#if UINTPTR_MAX <= UINT32_MAX
  ONNXWIRE_TRY_VALUE(const std::optional<DataRange>& alone, read_alone(location, offset, size));
  if (alone) return *alone;
#endif
  ONNXWIRE_TRY_VALUE(const Bytes& file, open(location));
  offset = std::min<std::uint64_t>(offset, file.size());
  size = std::min<std::uint64_t>(size, file.size() - offset);
  return DataRange{file.slice(static_cast<std::size_t>(offset), static_cast<std::size_t>(size)),
                   file.size(), file.data()};
}

#if UINTPTR_MAX <= UINT32_MAX
/// Nothing if the whole file serves better: it is small, or ranges that overlap add up to more.
Result<std::optional<DataRange>> DataSource::read_alone(std::string_view location,
                                                        std::uint64_t offset, std::uint64_t size) {
  constexpr std::uint64_t largest_whole = 1 << 20;
  if (resolver_) return std::optional<DataRange>();
  const std::lock_guard lock(mutex_);
  ONNXWIRE_TRY_VALUE(const std::string& path, locate(location));
  Known& known = by_path_[path];
  const std::tuple key(&known, offset, size);
  if (const auto found = ranges_.find(key); found != ranges_.end())
    return std::optional(found->second);
  if (known.contents) return std::optional<DataRange>();

  constexpr std::size_t most_open = 64;
  auto open_file = open_files_.find(&known);
  if (open_file == open_files_.end()) {
    ONNXWIRE_TRY_VALUE(Checked && opened, open_checked(path, known));
    if (opened.info.size <= largest_whole) return std::optional<DataRange>();
    if (open_files_.size() == most_open) open_files_.erase(open_files_.begin());
    open_file = open_files_.emplace(&known, std::move(opened)).first;
  }
  const Checked& checked = open_file->second;
  const std::uint64_t file_size = checked.info.size;
  if (known.read_in_ranges > 2 * file_size) return std::optional<DataRange>();
  offset = std::min(offset, file_size);
  size = std::min(size, file_size - offset);
  ONNXWIRE_TRY_VALUE(const Bytes& unmarked, map_or_copy(checked, offset, size));
  ONNXWIRE_TRY_VALUE(const os::FileInfo& now, checked.file.info());
  if (now.was_written_since(checked.info)) return os::changed_in_place_error(path);
  ONNXWIRE_TRY_VALUE(const Bytes& bytes, marked(path, checked, unmarked));
  known.read_in_ranges += size;
  if (bytes.size() > known.largest_range.size()) known.largest_range = bytes;
  return std::optional(ranges_[key] = {bytes, file_size, &entry_by_id(checked)});
}
#endif

Result<std::uint64_t> DataSource::size_of(std::string_view location) {
  if (resolver_) {
    ONNXWIRE_TRY_VALUE(const Bytes& contents, open(location));
    return std::uint64_t{contents.size()};
  }
  const std::lock_guard lock(mutex_);
  ONNXWIRE_TRY_VALUE(const std::string& path, locate(location));
  Known& known = by_path_[path];
  if (known.contents) return std::uint64_t{known.contents->size()};
#if UINTPTR_MAX <= UINT32_MAX
  if (open_files_.contains(&known)) return open_files_.at(&known).info.size;
#endif
  ONNXWIRE_TRY_VALUE(const Checked& checked, open_checked(path, known));
  return checked.info.size;
}

Result<Bytes> DataSource::read(const std::string& path, Known& known) {
  ONNXWIRE_TRY_VALUE(const Checked& checked, open_checked(path, known));
  ONNXWIRE_TRY_VALUE(const Bytes& contents, read_once(checked, known));
  return marked(path, checked, contents);
}

Result<Bytes> DataSource::marked(const std::string& path, const Checked& checked,
                                 const Bytes& bytes) {
  const bool hidden = is_hidden(path, checked.real_path);
  if (hidden) has_read_hidden_ = true;
  return SourceFile{path, checked.info, true, hidden}.mark(bytes);
}

const DataSource::Known*& DataSource::entry_by_id(const Checked& checked) {
  const os::FileInfo& info = checked.info;
  return by_id_[{info.id, info.hard_links > 1 ? "" : os::without_case(checked.real_path)}];
}

Result<Bytes> DataSource::read_once(const Checked& checked, const Known& known) {
  const os::FileInfo& info = checked.info;
  const Known* twin = std::exchange(entry_by_id(checked), &known);
  if (twin != nullptr && twin->contents && info.is_unchanged_from(twin->stamp->info()) &&
      info.status_changed == twin->stamp->info().status_changed) {
    return *twin->contents;
  }
  return map_or_copy(checked, 0, info.size);
}

Result<Bytes> DataSource::map_or_copy(const Checked& checked, std::uint64_t offset,
                                      std::uint64_t size) {
  // Linux allows a process about 65,000 mappings, our host needs some, and a file takes two.
  constexpr std::size_t most_mapped = 16'000;
  const bool host_reads =
      mappings_ != nullptr && mappings_->prefers_reading(std::max(noted_size_, checked.info.size));
  if (read_into_memory_ || host_reads || mapped_files_ == most_mapped)
    return checked.file.copy(offset, size);
  ONNXWIRE_TRY_VALUE(Bytes && contents,
                     checked.file.contents(offset, size, mappings_, checked.real_path));
  const Shared* owner = Access::owner_of(contents);
  if (owner != nullptr && !owner->mapped_bytes().empty()) ++mapped_files_;
  return contents;
}

bool DataSource::is_in_named_folder(const std::string& path) const {
  const std::string parent = os::folder_of(path);
  for (const std::string& folder : named_folders_) {
    if (os::is_plainly_beneath(path, folder) || parent == os::join_path(folder, "")) return true;
  }
  return false;
}

/// A dot counts in the name that the model gives and in the one that its links lead to, but not in
/// the folders that lead to the model itself.
bool DataSource::is_hidden(const std::string& path, const std::string& real_path) const {
  const auto is_plain = [&](const std::string& name) {
    return os::is_plainly_beneath(name, folder_) || is_in_named_folder(name);
  };
  if (!is_plain(real_path) && !os::is_plainly_beneath(real_path, real_model_folder())) return true;
  // A hidden link is as good as named if the folder that it leads into is.
  return !is_plain(path) && (os::is_beneath(real_path, folder_) || !is_in_named_folder(real_path));
}

}  // namespace onnxwire::detail
