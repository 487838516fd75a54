// The lengths that the encoder's first pass finds and its second writes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace onnxwire::detail {

/// A list of numbers that are nearly all small. Two bytes each matter when there are millions, and
/// a small message needs no allocation. Adding throws if memory runs out.
class Lengths {
  struct Large {
    std::size_t place;
    std::uint64_t length;
  };

 public:
  /// Goes through the list once.
  class Reader {
   public:
    explicit Reader(const Lengths& lengths) noexcept
        : small_(lengths.small_), large_(lengths.large_.data()) {}

    std::uint64_t next() noexcept {
      const std::uint16_t length = *small_++;
      return length != see_large ? length : large_++->length;
    }

   private:
    const std::uint16_t* small_;
    const Large* large_;
  };

  Lengths() noexcept {}  // NOLINT(modernize-use-equals-default): that could zero `first_`.
  Lengths(const Lengths&) = delete;
  Lengths& operator=(const Lengths&) = delete;
  ~Lengths();

  /// Keeps a place for a length that is known only after those within it.
  std::size_t open() {
    if (count_ == capacity_) [[unlikely]]
      grow();
    return count_++;
  }

  /// Fills the last place that is still open.
  void close(std::size_t place, std::uint64_t length) {
    small_[place] = static_cast<std::uint16_t>(length);
    if (length >= see_large) [[unlikely]]
      close_large(place, length);
  }

  /// Forgets the lengths after `place`, which must all be small.
  void drop_after(std::size_t place) noexcept { count_ = place + 1; }

  void add(std::uint64_t length) { close(open(), length); }

  void clear() noexcept {
    count_ = 0;
    large_.clear();
  }

 private:
  static constexpr std::uint16_t see_large = 0xffff;
  static constexpr std::size_t first_capacity = 512;

  void grow();
  void close_large(std::size_t place, std::uint64_t length);

  std::uint16_t* small_ = first_;
  std::size_t count_ = 0;
  std::size_t capacity_ = first_capacity;
  std::vector<Large> large_;  // By ascending place.
  std::uint16_t first_[first_capacity];
};

}  // namespace onnxwire::detail
