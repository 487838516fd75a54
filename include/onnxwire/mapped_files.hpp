// For a host that keeps loaded models from changing with their files, as the Python package does.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

#include "onnxwire/result.hpp"

namespace onnxwire {

/// Guards the mappings of the loads that have it in their options. It must outlive them and their
/// documents, and be safe to use from several threads. On Windows it hears of no mapping, as no one
/// can change a mapped file there.
class MappedFiles {
 public:
  /// The host's usual limit for `prefers_reading`.
  static constexpr std::uint64_t most_read = std::uint64_t{32} << 20;

  /// Whether to read a model's file of this size, or data files that have it together.
  virtual bool prefers_reading(std::uint64_t size) const = 0;

  /// Comes before any byte of `mapping` is read. If it fails, the file is read instead.
  virtual Result<void> add(std::string_view mapping, int descriptor) = 0;

  /// Comes before the mapping ends, even if `add` failed.
  virtual void remove(std::string_view mapping) noexcept = 0;

  /// Whether the mapping still shows what it did when it was added.
  virtual bool is_intact(std::string_view mapping) noexcept = 0;

  /// May call `use` with a descriptor of the mapped file, so that a save can copy from that. If the
  /// file differs from the mapping during the call, `is_intact` must be false from then on.
  virtual void use_file(std::string_view /*mapping*/, const std::function<void(int)>& /*use*/) {}

  /// What those loads lock, in place of a mutex of their own, to look for a data file or open it.
  /// The host can hold it across a `fork`.
  virtual std::mutex& sources_mutex() = 0;

 protected:
  ~MappedFiles() = default;
};

}  // namespace onnxwire
