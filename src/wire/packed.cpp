#include "wire/packed.hpp"

#include <algorithm>

#include "wire/blocks.hpp"

namespace onnxwire::wire {

VarintCensus& VarintCensus::operator+=(const VarintCensus& other) noexcept {
  count += other.count;
  valid &= other.valid;
  canonical &= other.canonical;
  canonical_int32 &= other.canonical_int32;
  return *this;
}

VarintCensus survey_varints(std::string_view bytes) noexcept {
  return survey_blocks<FastestMasks>(bytes.data(), bytes.data() + bytes.size());
}

template <class Unsigned>
void decode_varints(std::string_view& bytes, char* out, std::size_t count) noexcept {
  decode_blocks<FastestMasks, Unsigned>(bytes, out, count);
}

template void decode_varints<std::uint8_t>(std::string_view&, char*, std::size_t) noexcept;
template void decode_varints<std::uint16_t>(std::string_view&, char*, std::size_t) noexcept;
template void decode_varints<std::uint32_t>(std::string_view&, char*, std::size_t) noexcept;
template void decode_varints<std::uint64_t>(std::string_view&, char*, std::size_t) noexcept;

std::size_t estimate_varint_run(std::string_view bytes, unsigned tag) noexcept {
  constexpr std::size_t fewest_in_block = block_size / (1 + max_varint_size);
  std::size_t count = 0;
  for (; bytes.size() >= block_size; bytes.remove_prefix(block_size)) {
    const std::size_t tags = count_bits(FastestMasks::equal(bytes.data(), tag));
    if (tags < fewest_in_block) break;
    count += std::min<std::size_t>(tags, block_size / 2 + 1);
  }
  return count + block_size / 2;
}

}  // namespace onnxwire::wire
