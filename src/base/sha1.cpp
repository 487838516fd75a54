#include "base/sha1.hpp"

#include <bit>

namespace onnxwire::detail {

void Sha1::add(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto filled = static_cast<std::size_t>(size_ % block_size);
    const std::size_t taken = bytes.copy(block_.data() + filled, block_size - filled);
    bytes.remove_prefix(taken);
    size_ += taken;
    if (size_ % block_size == 0) compress();
  }
}

std::string Sha1::finish() {
  const std::uint64_t bits = size_ * 8;
  std::string padding = "\x80";
  while ((size_ + padding.size() + 8) % block_size != 0) padding += '\0';
  for (int shift = 56; shift >= 0; shift -= 8) padding += static_cast<char>(bits >> shift);
  add(padding);

  std::string digits;
  for (const std::uint32_t word : state_) {
    for (int shift = 28; shift >= 0; shift -= 4) digits += "0123456789abcdef"[word >> shift & 0xf];
  }
  return digits;
}

void Sha1::compress() {
  std::uint32_t words[80] = {};
  for (std::size_t i = 0; i < block_size; ++i) {
    words[i / 4] = words[i / 4] << 8 | static_cast<unsigned char>(block_[i]);
  }
  for (std::size_t i = 16; i < 80; ++i) {
    words[i] = std::rotl(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
  }

  auto [a, b, c, d, e] = state_;
  for (std::size_t i = 0; i < 80; ++i) {
    constexpr std::uint32_t constants[] = {0x5a82'7999, 0x6ed9'eba1, 0x8f1b'bcdc, 0xca62'c1d6};
    const std::uint32_t mixes[] = {(b & c) | (~b & d), b ^ c ^ d, (b & c) | (b & d) | (c & d),
                                   b ^ c ^ d};
    const std::uint32_t next = std::rotl(a, 5) + mixes[i / 20] + e + constants[i / 20] + words[i];
    e = d;
    d = c;
    c = std::rotl(b, 30);
    b = a;
    a = next;
  }
  state_ = {state_[0] + a, state_[1] + b, state_[2] + c, state_[3] + d, state_[4] + e};
}

}  // namespace onnxwire::detail
