// Where the encoder's bytes go: one buffer of the right size, or a sink by way of a small one.
#pragma once

#include <string_view>

#include "base/compiler.hpp"
#include "base/shared.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire::detail {

/// The writer holds the position itself, so that it stays in a register: each function takes it
/// and returns it. Once the sink has refused a piece, all further output is dropped.
class Output {
 public:
  /// How much may be written after each `make_room`.
  static constexpr std::size_t room = 4096;
  static constexpr std::size_t streaming_buffer_size = std::size_t{256} << 10;

  /// `buffer` has `size + room` bytes. Without a sink, the output is at most `size`.
  Output(char* buffer, std::size_t size, const Sink* sink) noexcept
      : start_(buffer), limit_(buffer + size), sink_(sink) {}

  char* start() const noexcept { return start_; }

  ONNXWIRE_ALWAYS_INLINE char* make_room(char* at) {
    if (at > limit_) [[unlikely]]
      return flush(at);
    return at;
  }

  /// `owner`, if not null, holds `bytes`; its pages are evicted as they are written.
  char* write(char* at, std::string_view bytes, const Shared* owner);

  /// Gives the sink all that is buffered.
  char* flush(char* at);

  /// Drops all further output, as if the sink had refused it.
  void stop() noexcept { stopped_ = true; }
  bool stopped() const noexcept { return stopped_; }

 private:
  void send(std::string_view piece);

  char* start_;
  char* limit_;
  const Sink* sink_;
  bool stopped_ = false;
};

}  // namespace onnxwire::detail
