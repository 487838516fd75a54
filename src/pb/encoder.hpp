// From the stand-in's messages to wire bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxwire/sink.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

std::uint64_t encoded_size(const MessageLite& message);

/// A message's bytes as a list of pieces. They are made in one pass, from the last byte to the
/// first, so that each length is known when it is needed. Long texts and weights are pieces that
/// view the message. The depth has no limit, as in libprotobuf.
class Encoded {
 public:
  explicit Encoded(const MessageLite& message);
  Encoded(const Encoded&) = delete;
  Encoded& operator=(const Encoded&) = delete;
  ~Encoded();

  std::uint64_t size() const { return closed_size_; }
  bool fits_protobuf() const { return size() <= wire::protobuf_size_limit; }

  /// False if the sink stopped it.
  bool write_to(const Sink& sink) const;

 private:
  friend class BackwardWriter;

  struct Piece {
    std::string_view bytes;
    const Shared* owner;
  };

  Encoded() noexcept {}  // NOLINT(modernize-use-equals-default): that could zero `first_block_`.

  /// Ends the piece that is being written, which starts at `at`.
  void close_piece(char* at);
  /// Returns the end of a new block.
  char* next_block(char* at);

  std::vector<Piece> pieces_;  // The last comes first.
  std::vector<std::span<char>> blocks_;
  std::uint64_t closed_size_ = 0;
  char first_block_[4096];
  char* block_start_ = first_block_;
  char* piece_end_ = first_block_ + sizeof first_block_;
};

}  // namespace onnxwire::detail::pb
