#include "base/name_map.hpp"

#include <bit>
#include <chrono>

#include "base/endian.hpp"

namespace onnxwire::detail {
namespace {

struct SipState {
  std::uint64_t a, b, c, d;

  void round() {
    a += b;
    c += d;
    b = std::rotl(b, 13) ^ a;
    d = std::rotl(d, 16) ^ c;
    a = std::rotl(a, 32) + d;
    c += b;
    b = std::rotl(b, 17) ^ c;
    d = std::rotl(d, 21) ^ a;
    c = std::rotl(c, 32);
  }

  void absorb(std::uint64_t word) {
    d ^= word;
    round();
    a ^= word;
  }
};

}  // namespace

NameHash::NameHash() noexcept
    : key_{static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count()),
           reinterpret_cast<std::uintptr_t>(this)} {}

std::size_t NameHash::operator()(std::string_view name) const {
  SipState state = {key_[0] ^ 0x736f'6d65'7073'6575, key_[1] ^ 0x646f'7261'6e64'6f6d,
                    key_[0] ^ 0x6c79'6765'6e65'7261, key_[1] ^ 0x7465'6462'7974'6573};
  std::uint64_t last = std::uint64_t{name.size()} << 56;
  for (; name.size() >= 8; name.remove_prefix(8))
    state.absorb(load_little<std::uint64_t>(name.data()));
  for (std::size_t i = 0; i < name.size(); ++i)
    last |= std::uint64_t{static_cast<unsigned char>(name[i])} << (8 * i);
  state.absorb(last);
  state.c ^= 0xff;
  for (int i = 0; i < 3; ++i) state.round();
  return static_cast<std::size_t>(state.a ^ state.b ^ state.c ^ state.d);
}

}  // namespace onnxwire::detail
