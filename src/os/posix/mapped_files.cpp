#include "os/posix/system.hpp"

#include <charconv>
#include <cstdio>
#include <string>

#include "base/out_of_memory.hpp"
#include "base/strings.hpp"
#include "onnxwire/detail/mapped_files.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire {
namespace os {
namespace {

/// The copy is a file, as evicting the pages of private memory would clear them. One call replaces
/// the mapping, so other threads can go on reading it.
Result<void> replace_by_copy(std::string_view mapping) {
  std::FILE* const stream = std::tmpfile();
  if (stream == nullptr) return last_error();
  const Result<File> copy = File::duplicate(::fileno(stream));
  std::fclose(stream);
  ONNXWIRE_TRY(copy);
  ONNXWIRE_TRY(copy->write(mapping));
  const void* start = ::mmap(const_cast<char*>(mapping.data()), mapping.size(), PROT_READ,
                             MAP_PRIVATE | MAP_FIXED, descriptor_of(*copy), 0);
  if (start == MAP_FAILED) return last_error();
  return {};
}

/// Calls `visit(descriptor, path)` for each that the process has.
template <class Visit>
Result<void> for_each_descriptor(Visit visit) {
  return list_folder("/dev/fd", [&](std::string_view name) -> Result<void> {
    int descriptor = -1;
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
    if (descriptor < 0) return {};
    return visit(descriptor, detail::concat({"/dev/fd/", name}));
  });
}

}  // namespace
}  // namespace os

namespace detail {

Result<void> MappedFiles::detach(const Path& path) {
  return catch_out_of_memory([&]() -> Result<void> {
    const std::lock_guard lock(mutex_);
    if (by_address_.empty()) return {};
    ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path.string()));
    for (auto next = by_address_.begin(); info.exists() && next != by_address_.end();) {
      const auto entry = next++;
      if (os::FileId{entry->second.volume, entry->second.index} != info.id) continue;
      const Result<void> done = os::replace_by_copy({entry->first, entry->second.size});
      if (!done) return about("a temporary copy of " + quoted_name(path.string()), done.error());
      by_address_.erase(entry);
    }
    return {};
  });
}

Result<void> MappedFiles::detach_in_open_folders(const Path& relative) {
  return catch_out_of_memory([&] {
    return os::for_each_descriptor([&](int /*descriptor*/, const std::string& folder) {
      return detach(folder + "/" + relative.string());
    });
  });
}

Result<void> MappedFiles::add_to(MappedFiles& list, std::string_view mapping,
                                 const os::File& file) {
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, file.info());
  bool has_writer = false;
  const auto look_at = [&](int descriptor, const std::string& path) -> Result<void> {
    const int flags = ::fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) return {};
    ONNXWIRE_TRY_VALUE(const os::FileInfo& written, os::file_info(path));
    has_writer = has_writer || (written.exists() && written.id == info.id);
    return {};
  };
  ONNXWIRE_TRY(os::for_each_descriptor(look_at));
  if (has_writer) return os::replace_by_copy(mapping);
  const std::lock_guard lock(list.mutex_);
  list.by_address_[mapping.data()] = {mapping.size(), info.id.volume, info.id.index};
  return {};
}

void MappedFiles::remove_from(MappedFiles& list, std::string_view mapping) noexcept {
  const std::lock_guard lock(list.mutex_);
  list.by_address_.erase(mapping.data());
}

}  // namespace detail
}  // namespace onnxwire
