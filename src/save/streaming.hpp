// What writing to a sink and writing to files share.
#pragma once

#include <algorithm>
#include <cstdint>

#include "save/planned_encoder.hpp"

namespace onnxwire::detail {

/// The size of the output, unless it is more than the options allow.
Result<std::uint64_t> measure_within_limit(PlannedEncoder& encoder, const SaveOptions& options);

/// Calls `produce` with a buffered Output in front of `sink`; it returns its final position.
Result<void> stream(const Sink& sink, const std::function<char*(Output&)>& produce);

/// Counts the bytes of one save, over all its files, for the progress callback.
class Progress {
 public:
  using Callback = std::function<bool(std::uint64_t, std::uint64_t)>;

  /// `total` is zero if it is not known. With `holds_back`, only `finish` reports all as done.
  Progress(const Callback& callback, std::uint64_t total, bool holds_back)
      : callback_(callback), total_(total), most_(holds_back ? total - 1 : total) {}

  /// False if the caller cancels.
  bool advance(std::uint64_t size) {
    done_ += size;
    return !callback_ || callback_(std::min(done_, most_), total_);
  }

  /// The caller's last chance to cancel.
  Result<void> finish() const {
    const std::uint64_t all = std::max<std::uint64_t>(done_, 1);
    if (!callback_ || callback_(all, all)) return {};
    return Error(ErrorCode::cancelled, "cancelled");
  }

 private:
  const Callback& callback_;
  std::uint64_t done_ = 0;
  std::uint64_t total_;
  std::uint64_t most_;
};

}  // namespace onnxwire::detail
