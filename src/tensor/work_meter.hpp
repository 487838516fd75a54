// Telling the caller how far the work on weights has come.
#pragma once

#include <cstdint>

#include "onnxwire/convert_tensors.hpp"

namespace onnxwire::detail {

class WorkMeter {
 public:
  WorkMeter(const ConversionOptions& options, std::uint64_t total)
      : options_(options), total_(total) {}

  /// Fails if the caller asks to stop.
  Result<void> advance(std::uint64_t bytes) {
    done_ += bytes;
    if (!options_.progress || total_ == 0 || options_.progress(done_, total_)) return {};
    return Error(ErrorCode::cancelled, "the work on the weights was cancelled");
  }

 private:
  const ConversionOptions& options_;
  std::uint64_t done_ = 0, total_;
};

}  // namespace onnxwire::detail
