// From wire bytes to messages.
#pragma once

#include <cstdint>

#include "base/limits.hpp"
#include "base/shared.hpp"
#include "onnxwire/bytes.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

struct DecodeLimits {
  int max_depth = default_max_depth;
  std::optional<std::uint64_t> max_memory;  ///< By default, `default_memory_budget`.
};

/// The lesser of 2 GiB and 16 MiB plus 32 times the input.
std::uint64_t default_memory_budget(std::uint64_t input_size) noexcept;

/// A new document that views `input` and keeps it alive, and `origin` too if there is one.
Result<Document<Message>> decode(const Descriptor& type, const Bytes& input,
                                 const DecodeLimits& limits, Shared* origin = nullptr);

}  // namespace onnxwire::detail
