#include "encode/output.hpp"

#include <cstring>

#include "os/paging.hpp"

namespace onnxwire::detail {

void Output::send(std::string_view piece) {
  // Without a sink, only a mapped file that changed between the two passes can fill the buffer.
  if (!piece.empty()) stopped_ = stopped_ || sink_ == nullptr || !(*sink_)(piece);
}

char* Output::flush(char* at) {
  send({start_, static_cast<std::size_t>(at - start_)});
  return start_;
}

char* Output::write(char* at, std::string_view bytes, const Shared* owner) {
  // A sink gets a long weight where it lies, so that a file can share its blocks.
  constexpr std::size_t long_weight = 128 << 10;
  const bool goes_as_it_is = sink_ != nullptr && bytes.size() >= long_weight;
  const auto write_piece = [&](std::string_view piece) {
    const auto size = static_cast<std::ptrdiff_t>(piece.size());
    if (goes_as_it_is || limit_ - at < size) at = flush(at);
    if (goes_as_it_is || limit_ - at < size) {
      send(piece);
    } else {
      std::memcpy(at, piece.data(), piece.size());
      at += size;
    }
    return !stopped_;
  };
  if (!stopped_) os::read_in_pieces(bytes, sink_ != nullptr ? owner : nullptr, write_piece);
  return at;
}

}  // namespace onnxwire::detail
