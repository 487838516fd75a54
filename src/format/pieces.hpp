// Text on its way to a sink.
#pragma once

#include <cstddef>
#include <string>

#include "onnxwire/result.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire::detail {

/// Append to `text`, and flush now and then. What is not flushed is dropped.
class Pieces {
 public:
  explicit Pieces(const Sink& sink) : sink_(sink) {}

  Result<void> flush() {
    if (!sink_) return Error(ErrorCode::invalid_argument, "the sink is empty");
    if (!text.empty() && !sink_(text)) return Error(ErrorCode::cancelled, "cancelled");
    text.clear();
    return {};
  }

  Result<void> flush_if_full() { return text.size() < piece_size ? Result<void>() : flush(); }

  std::string text;

 private:
  static constexpr std::size_t piece_size = 64 << 10;

  const Sink& sink_;
};

}  // namespace onnxwire::detail
