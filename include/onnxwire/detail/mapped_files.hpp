// For a host that keeps loaded models from changing with their files, as the Python package does.
#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>

#include "onnxwire/result.hpp"

namespace onnxwire {
namespace os {
class File;
}  // namespace os

namespace detail {

/// Guards the mappings of the loads that have it in their options. It must outlive them and their
/// documents, and be safe to use from several threads. On Windows it hears of no mapping, as no one
/// can change a mapped file there.
class ONNXWIRE_API MappedFiles {
 public:
  /// A model's file of up to this size is read, and so are its data files if together they are.
  static constexpr std::uint64_t most_read = std::uint64_t{32} << 20;

  /// Comes before any byte of `mapping` is read. If it fails, the file is read instead.
  virtual Result<void> add(std::string_view mapping, int descriptor) = 0;
  Result<void> add(std::string_view mapping, const os::File& file);

  /// Comes before the mapping ends, even if `add` failed.
  virtual void remove(std::string_view mapping) noexcept = 0;

  /// Whether the mapping still shows what it did when it was added.
  virtual bool is_intact(std::string_view mapping) noexcept = 0;

  /// What those loads lock, in place of a mutex of their own, to look for a data file or open it.
  /// The host can hold it across a `fork`.
  virtual std::mutex& sources_mutex() = 0;

 protected:
  ~MappedFiles() = default;
};

}  // namespace detail
}  // namespace onnxwire
