// From wire bytes to messages.
#pragma once

#include <cstdint>

#include "base/limits.hpp"
#include "base/shared.hpp"
#include "message/slots.hpp"
#include "onnxwire/bytes.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail {

struct DecodeLimits {
  int max_depth = default_max_depth;
  std::optional<std::uint64_t> max_memory;  ///< By default, `default_memory_budget`.
};

/// The lesser of 2 GiB and 16 MiB plus 32 times the input.
std::uint64_t default_memory_budget(std::uint64_t input_size) noexcept;

/// Why `arena`, which was created with `budget`, has just refused an allocation.
Error no_memory_error(const Arena& arena, std::uint64_t budget);

/// The first half of `read_document`: an empty root, in an arena that holds to `budget`.
Result<Document<Message>> start_document(const Descriptor& type, std::size_t input_size,
                                         std::uint64_t budget, Shared* origin);

/// A new document for an input in any format. `read(root, budget)` fills it, and returns a
/// `Result<void>`; the memory limit holds only until then. It keeps `origin` alive, if there is
/// one.
template <class Read>
Result<Document<Message>> read_document(const Descriptor& type, std::size_t input_size,
                                        const DecodeLimits& limits, Shared* origin, Read read) {
  ONNXWIRE_TRY(check_depth_option(limits.max_depth));
  const std::uint64_t budget = limits.max_memory.value_or(default_memory_budget(input_size));
  Result<Document<Message>> document = start_document(type, input_size, budget, origin);
  if (document) {
    ONNXWIRE_TRY(read(document->root(), budget));
    arena_of(document->root()).lift_budget();
  }
  return document;
}

/// A new document that views `input` and keeps it alive.
Result<Document<Message>> decode(const Descriptor& type, const Bytes& input,
                                 const DecodeLimits& limits, Shared* origin = nullptr);

}  // namespace onnxwire::detail
