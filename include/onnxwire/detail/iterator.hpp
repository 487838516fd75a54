// The iterator over repeated fields whose elements are not plain arrays of their type.
#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "onnxwire/detail/layout.hpp"

namespace onnxwire::detail {

/// A float or double at any address.
template <class Float>
struct Unaligned {
  unsigned char bytes[sizeof(Float)];
};

/// How an element of type T is stored, and how it is read.
template <class T>
struct Element {
  using Stored = Slot;
  static T& read(Slot slot) noexcept { return *address_in<T>(slot); }
};

template <>
struct Element<const std::string_view> {
  using Stored = Slot;
  // NOLINTNEXTLINE(readability-const-return-type): lets `auto&` bind, as it does in libprotobuf.
  static const std::string_view read(Slot slot) noexcept { return text_in(slot); }
};

template <class Float>
requires std::is_floating_point_v<Float>
struct Element<const Float> {
  using Stored = Unaligned<Float>;
  static Float read(Stored stored) noexcept { return std::bit_cast<Float>(stored); }
};

template <class T>
class Iterator {
  using Stored = typename Element<T>::Stored;

 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using reference = decltype(Element<T>::read(Stored()));
  using pointer = T*;

  Iterator() = default;
  explicit Iterator(const void* at) : at_(static_cast<const Stored*>(at)) {}

  operator Iterator<const T>() const requires(!std::is_const_v<T>) {
    return Iterator<const T>(at_);
  }

  reference operator*() const { return Element<T>::read(*at_); }
  reference operator[](difference_type n) const { return Element<T>::read(at_[n]); }
  auto operator->() const {
    if constexpr (std::is_reference_v<reference>) {
      return &**this;
    } else {
      struct Held {
        value_type value;
        const value_type* operator->() const { return &value; }
      };
      return Held{**this};
    }
  }

  Iterator& operator+=(difference_type n) {
    at_ += n;
    return *this;
  }
  Iterator& operator-=(difference_type n) { return *this += -n; }
  Iterator& operator++() { return *this += 1; }
  Iterator& operator--() { return *this -= 1; }
  Iterator operator++(int) { return Iterator(at_++); }
  Iterator operator--(int) { return Iterator(at_--); }

  friend Iterator operator+(Iterator it, difference_type n) { return it += n; }
  friend Iterator operator+(difference_type n, Iterator it) { return it += n; }
  friend Iterator operator-(Iterator it, difference_type n) { return it -= n; }
  friend difference_type operator-(Iterator a, Iterator b) { return a.at_ - b.at_; }
  std::strong_ordering operator<=>(const Iterator&) const = default;
  bool operator==(const Iterator&) const = default;

 private:
  const Stored* at_ = nullptr;
};

}  // namespace onnxwire::detail
