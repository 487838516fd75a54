#include "wire/packed.hpp"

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

std::size_t count_varint_run(std::string_view bytes, unsigned tag) noexcept {
  return count_run_in_blocks<FastestMasks>(bytes.data(), bytes.data() + bytes.size(), tag);
}

}  // namespace onnxwire::wire
