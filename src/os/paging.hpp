// Telling the system how a mapped file is being read. All of it is advice: results never change.
#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>

#include "base/shared.hpp"

namespace onnxwire::os {

class File;

/// Files share blocks of this size, on the usual file systems that can.
inline constexpr std::size_t block_size = 4096;

enum class PageHint {
  normal,     ///< Read ahead of each fault.
  scattered,  ///< Read only the page that is touched.
  prefetch,   ///< Start to read these pages into the page cache.
  evict,      ///< Unmap these pages from the process. They stay in the page cache.
};

/// `range` must be part of a file mapping. It is widened to whole pages.
void advise(std::string_view range, PageHint hint) noexcept;

/// Read no more than this between calls of `done_with`.
inline constexpr std::size_t paging_stride = std::size_t{2} << 20;

/// The base of every owner that has `mapped_bytes`. It evicts the pages that its readers have
/// finished with, a stride at a time, so that resident memory stays flat.
class MappedRegion : public detail::Shared {
 public:
  explicit MappedRegion(std::string_view bytes) noexcept : bytes_(bytes) {}

  std::string_view mapped_bytes() const noexcept final { return bytes_; }

  /// `range` must be part of the region.
  void done_with(std::string_view range) const noexcept;

  /// Has the kernel append `range`, or its start, from the mapped file to `target`, sharing blocks
  /// where it can. Returns how many bytes that was: none, if the system or the files do not allow
  /// it.
  virtual std::size_t copy_to(const File& /*target*/, std::string_view /*range*/) const {
    return 0;
  }

 private:
  void evict(std::size_t first, std::size_t last) const noexcept;

  std::string_view bytes_;
  // Threads may lose each other's updates of these, which only changes when a page goes.
  mutable std::atomic<std::size_t> bytes_read_ = 0;  // It stops counting at one stride.
  mutable std::atomic<std::size_t> position_ = 0;    // All reads since the last eviction were near.
};

/// Says that `bytes` have been read, or passed over. Does nothing unless `owner`, which holds them
/// or is null, is a file mapping. Any number of threads may call it, and the bytes stay valid.
void done_with(std::string_view bytes, const detail::Shared* owner) noexcept;

/// Calls `read` with each piece of `bytes` until it returns false, and is then done with the piece.
template <class Read>
void read_in_pieces(std::string_view bytes, const detail::Shared* owner, Read read,
                    std::size_t piece_size = paging_stride) {
  for (bool goes_on = true; goes_on && !bytes.empty();) {
    const std::string_view piece = bytes.substr(0, piece_size);
    goes_on = read(piece);
    done_with(piece, owner);
    bytes.remove_prefix(piece.size());
  }
}

/// Turns read-ahead off while a decoder hops from one weight to the next, and on again where it
/// reads steadily, and when it is done. It evicts the pages that the hops leave behind.
class ReadAhead {
 public:
  /// A payload this long is worth not reading.
  static constexpr std::size_t long_hop = std::size_t{128} << 10;

  /// Does nothing if `mapping` is empty.
  explicit ReadAhead(std::string_view mapping) noexcept : mapping_(mapping) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead() { resume(); }

  void hopped_to(const char* landing) noexcept;

  /// The decoder has read, or is about to read, all up to `position`.
  void reading_to(const char* position) noexcept {
    if (landing_ != nullptr && position - landing_ > steady_after) resume();
  }

 private:
  /// A smaller file is read in about the time that a few scattered reads would take.
  static constexpr std::size_t smallest_file = std::size_t{16} << 20;
  /// Each landing can map a huge page of cached weights around it, so this holds 22 MiB at most.
  /// Evicting more often slows a load by several percent.
  static constexpr std::size_t hops_between_evictions = 11;
  static constexpr std::ptrdiff_t steady_after = 16 << 10;

  void resume() noexcept;

  std::string_view mapping_;
  const char* landing_ = nullptr;  // Null while read-ahead is on.
  const char* resident_from_ = nullptr;
  std::size_t hops_ = 0;
};

}  // namespace onnxwire::os
