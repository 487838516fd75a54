// Where the encoder's bytes go: one buffer of the right size, or a sink by way of a small one.
#pragma once

#include <cstring>
#include <string_view>

#include "base/compiler.hpp"
#include "base/shared.hpp"
#include "onnxwire/sink.hpp"
#include "os/paging.hpp"

namespace onnxwire::detail {

/// The writer holds the position itself, so that it stays in a register: each function takes it
/// and returns it. Once the sink has refused a piece, all further output is dropped.
class Output {
 public:
  /// How much may be written after each `make_room`.
  static constexpr std::size_t room = 1024;
  static constexpr std::size_t streaming_buffer_size = std::size_t{256} << 10;

  /// `buffer` has `size + room` bytes. Without a sink, the output is at most `size`.
  Output(char* buffer, std::size_t size, const Sink* sink) noexcept
      : start_(buffer), limit_(buffer + size), sink_(sink) {}

  char* start() const noexcept { return start_; }

  ONNXWIRE_ALWAYS_INLINE char* make_room(char* at) { return at > limit_ ? flush(at) : at; }

  /// `owner`, if not null, holds `bytes`; its pages are evicted as they are written.
  ONNXWIRE_ALWAYS_INLINE char* write(char* at, std::string_view bytes, const Shared* owner) {
    if (owner != nullptr || limit_ - at < static_cast<std::ptrdiff_t>(bytes.size())) [[unlikely]] {
      return write_in_pieces(at, bytes, owner);
    }
    copy(at, bytes.data(), bytes.size());
    return at + bytes.size();
  }

  /// Gives the sink all that is buffered.
  char* flush(char* at);

  bool stopped() const noexcept { return stopped_; }

 private:
  /// Most names are this short, and of sizes that memcpy's branches cannot predict.
  ONNXWIRE_ALWAYS_INLINE static void copy(char* to, const char* from, std::size_t size) {
    if (size >= 4 && size <= 16) {
      copy_in_quarters<4>(to, from, size);
    } else if (size > 16 && size <= 64) {
      copy_in_quarters<16>(to, from, size);
    } else {
      std::memcpy(to, from, size);
    }
  }

  /// Four overlapping moves cover any size from one to four times their width.
  template <std::size_t Width>
  ONNXWIRE_ALWAYS_INLINE static void copy_in_quarters(char* to, const char* from,
                                                      std::size_t size) {
    const std::size_t last = size - Width;
    const std::size_t step = size / (2 * Width) * Width;
    for (const std::size_t offset : {std::size_t{0}, step, last - step, last})
      std::memcpy(to + offset, from + offset, Width);
  }

  char* write_in_pieces(char* at, std::string_view bytes, const Shared* owner);
  void send(std::string_view piece);

  char* start_;
  char* limit_;
  const Sink* sink_;
  os::Evictor evictor_;
  bool stopped_ = false;
};

}  // namespace onnxwire::detail
