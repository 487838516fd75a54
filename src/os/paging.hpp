// Telling the system how a mapped file is being read. All of it is advice: results never change.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/shared.hpp"

namespace onnxwire::os {

enum class Advice {
  normal,     ///< Read ahead of each fault.
  scattered,  ///< Read only the page that is touched.
  evict,      ///< Unmap these pages from the process. They stay in the page cache.
};

/// `range` must be part of a file mapping. It is widened to whole pages.
void advise(std::string_view range, Advice advice) noexcept;

/// Keeps resident memory flat during a pass over mapped bytes, by evicting what has been read.
class Evictor {
 public:
  /// Read no more than this between calls of `done_with`.
  static constexpr std::size_t stride = std::size_t{2} << 20;

  Evictor() = default;
  Evictor(const Evictor&) = delete;
  Evictor& operator=(const Evictor&) = delete;
  ~Evictor() { flush(); }

  /// `owner` holds `bytes` and outlives this object. Does nothing unless it is a file mapping.
  void done_with(std::string_view bytes, const detail::Shared* owner) noexcept;

 private:
  void flush() noexcept;

  // What has been read since the last flush, as offsets into the mapping.
  std::string_view mapping_;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  bool evicting_ = false;  // A pass shorter than one stride is not worth a system call.
  std::size_t total_ = 0;
};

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
