// What writing to a sink and writing to files share.
#pragma once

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
  Progress(const SaveOptions& options, std::uint64_t total)
      : callback_(options.progress), total_(total) {}

  /// False if the caller cancels.
  bool advance(std::uint64_t size) {
    done_ += size;
    return !callback_ || callback_(done_, total_);
  }

 private:
  const std::function<bool(std::uint64_t, std::uint64_t)>& callback_;
  std::uint64_t done_ = 0;
  std::uint64_t total_;
};

}  // namespace onnxwire::detail
