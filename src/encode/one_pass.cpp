#include "encode/one_pass.hpp"

#include "encode/fast_paths.hpp"
#include "message/slots.hpp"
#include "os/memory.hpp"

namespace onnxwire::detail {

std::optional<Bytes> encode_in_one_pass(const Message& message, std::uint64_t max_size,
                                        int max_depth) {
  if (is_default_instance(message) || arena_of(message).root != &message) return std::nullopt;
  // The margin is for lists that the input had packed, and that are written with a tag each.
  const std::uint64_t content = arena_of(message).content_size();
  const std::uint64_t guess = content + content / 16;
  if (guess + fast_path::backwards_slack > max_size) return std::nullopt;
  const auto buffer =
      os::Buffer::create(fast_path::backwards_slack + guess, os::Buffer::Source::malloc);
  if (!buffer) return std::nullopt;

  const auto written = fast_path::write_backwards(message, (*buffer)->data(),
                                                  static_cast<std::size_t>(guess), max_depth);
  if (!written) return std::nullopt;
  // After much was removed, the result must not keep a large buffer alive.
  if (written->size() < guess / 2) return Bytes(*written);
  return Access::share(*written, buffer->get());
}

}  // namespace onnxwire::detail
