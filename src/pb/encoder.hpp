// From the stand-in's messages to wire bytes, in two passes: measure, then write. The depth has no
// limit, as in libprotobuf.
#pragma once

#include <cstdint>

#include "encode/lengths.hpp"
#include "onnxwire/sink.hpp"
#include "pb/access.hpp"
#include "pb/sources.hpp"

namespace onnxwire::detail::pb {

/// It allocates nothing.
std::uint64_t encoded_size(const MessageLite& message);

/// A message that has been measured. It must not change until it is written.
class Measured {
 public:
  explicit Measured(const MessageLite& message);

  std::uint64_t size() const { return size_; }

  /// Fails if it has 2 GiB or more, or a file that it depends on has changed.
  Result<void> check() const;

  /// False if the sink stopped it, or a file changed meanwhile. Call `check` first.
  bool write_to(const Sink& sink) const;

 private:
  const MessageLite& message_;
  Lengths lengths_;
  Sources sources_;
  std::uint64_t size_;
};

}  // namespace onnxwire::detail::pb
