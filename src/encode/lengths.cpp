#include "encode/lengths.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/out_of_memory.hpp"

namespace onnxwire::detail {

Lengths::~Lengths() {
  if (small_ != first_) std::free(small_);
}

void Lengths::grow() {
  // realloc moves a large list without touching it.
  const bool first = small_ == first_;
  void* grown = or_throw(std::realloc(first ? nullptr : small_, 2 * capacity_ * sizeof *small_));
  if (first) std::memcpy(grown, first_, sizeof first_);
  small_ = static_cast<std::uint16_t*>(grown);
  capacity_ *= 2;
}

void Lengths::close_large(std::size_t place, std::uint64_t length) {
  small_[place] = see_large;
  large_.push_back({place, length});
  // It goes before the large lengths within it.
  for (std::size_t i = large_.size() - 1; i != 0 && large_[i - 1].place > place; --i) {
    std::swap(large_[i - 1], large_[i]);
  }
}

}  // namespace onnxwire::detail
