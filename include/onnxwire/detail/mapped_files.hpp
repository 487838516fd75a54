// For a host that learns when a file is about to be rewritten in place, as the Python package does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>

#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire {
namespace os {
class File;
}  // namespace os

namespace detail {

/// The live mappings of the loads that had it in their options. It must outlive them and their
/// documents, and is safe to use from several threads. Windows lists none, as it lets no one
/// truncate a mapped file.
class ONNXWIRE_API MappedFiles {
 public:
  MappedFiles() = default;
  MappedFiles(const MappedFiles&) = delete;
  MappedFiles& operator=(const MappedFiles&) = delete;

  /// Makes each mapping of the file a view of a nameless temporary copy, at the same address. If
  /// this succeeds, no change to the file reaches them.
  Result<void> detach(const Path& path);

  /// The same for what `relative` leads to from each folder that the process has open.
  Result<void> detach_in_open_folders(const Path& relative);

  /// Hold it across a `fork`, so that the child inherits no mutex locked.
  void lock() {
    sources_mutex_.lock();
    mutex_.lock();
  }
  void unlock() {
    mutex_.unlock();
    sources_mutex_.unlock();
  }

  /// What those loads use in place of their own, when they look for a data file or open it.
  std::mutex& sources_mutex() { return sources_mutex_; }

  // For the mappings themselves. One of a file that is already open for writing is detached at
  // once. They call through pointers, so that other programs link none of this.
  Result<void> add(std::string_view mapping, const os::File& file) {
    return add_(*this, mapping, file);
  }
  void remove(std::string_view mapping) noexcept { remove_(*this, mapping); }

 private:
  static Result<void> add_to(MappedFiles& list, std::string_view mapping, const os::File& file);
  static void remove_from(MappedFiles& list, std::string_view mapping) noexcept;

  struct Entry {
    std::size_t size;
    std::uint64_t volume;
    std::uint64_t index;
  };

  decltype(&add_to) add_ = add_to;
  decltype(&remove_from) remove_ = remove_from;
  std::mutex sources_mutex_;
  std::mutex mutex_;
  std::map<const char*, Entry> by_address_;
};

}  // namespace detail
}  // namespace onnxwire
