// SHA-1, which is what the `checksum` of external data holds.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace onnxwire::detail {

class Sha1 {
 public:
  void add(std::string_view bytes);

  /// Forty lower-case hexadecimal digits. Nothing may be added afterwards.
  std::string finish();

 private:
  static constexpr std::size_t block_size = 64;

  void compress();

  std::array<std::uint32_t, 5> state_ = {0x6745'2301, 0xefcd'ab89, 0x98ba'dcfe, 0x1032'5476,
                                         0xc3d2'e1f0};
  std::array<char, block_size> block_ = {};
  std::uint64_t size_ = 0;
};

}  // namespace onnxwire::detail
