// Runs of varints: checking, counting and decoding them in bulk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace onnxwire::wire {

struct VarintCensus {
  std::size_t count = 0;
  bool valid = true;      ///< If not, the other members mean nothing.
  bool canonical = true;  ///< Writing the values again as 64-bit integers gives the same bytes.
  bool canonical_int32 = true;  ///< The same, after cutting each to a signed 32 bits.

  VarintCensus& operator+=(const VarintCensus& other) noexcept;
  bool operator==(const VarintCensus&) const = default;
};

/// Checks that `bytes` is a whole number of varints, and counts them.
VarintCensus survey_varints(std::string_view bytes) noexcept;

/// Decodes the first `count` varints of `bytes`, keeping the low bits of each, and removes them
/// from `bytes`. `out` gets them in the machine's order, and need not be aligned. A mapped file can
/// change after its survey: varints that are then missing read as zero.
template <class Unsigned>
void decode_varints(std::string_view& bytes, char* out, std::size_t count) noexcept;

/// How many whole varint fields with the one-byte `tag` come before any other field. It looks at
/// most 64 bytes further. It may count past a value that is too long to be valid.
std::size_t count_varint_run(std::string_view bytes, unsigned tag) noexcept;

}  // namespace onnxwire::wire
