// From the stand-in's messages to wire bytes, in two passes: measure, then write. The depth has no
// limit, as in libprotobuf.
#pragma once

#include <cstdint>

#include "encode/lengths.hpp"
#include "onnxwire/sink.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

/// It allocates nothing.
std::uint64_t encoded_size(const MessageLite& message);

/// A message that has been measured. It must not change until it is written.
class Measured {
 public:
  explicit Measured(const MessageLite& message);

  std::uint64_t size() const { return size_; }
  bool fits_protobuf() const { return size_ <= wire::protobuf_size_limit; }

  /// False if the sink stopped it.
  bool write_to(const Sink& sink) const;

 private:
  const MessageLite& message_;
  Lengths lengths_;
  std::uint64_t size_;
};

}  // namespace onnxwire::detail::pb
