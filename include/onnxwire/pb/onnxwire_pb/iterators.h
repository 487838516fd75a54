// The iterators of the stand-in's lists.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace onnxwire {
namespace detail {
namespace pb {

/// Goes through an array of addresses, and gives what they point to.
template <class Element>
class IndirectIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = typename std::remove_const<Element>::type;
  using difference_type = std::ptrdiff_t;
  using pointer = Element*;
  using reference = Element&;

  IndirectIterator() = default;
  explicit IndirectIterator(void* const* at) : at_(at) {}
  template <class Other,
            class = typename std::enable_if<std::is_same<const Other, Element>::value>::type>
  IndirectIterator(const IndirectIterator<Other>& other) : at_(other.at_) {}

  reference operator*() const { return *static_cast<Element*>(*at_); }
  pointer operator->() const { return static_cast<Element*>(*at_); }
  reference operator[](difference_type n) const { return *(*this + n); }

  IndirectIterator& operator+=(difference_type n) {
    at_ += n;
    return *this;
  }
  IndirectIterator& operator-=(difference_type n) { return *this += -n; }
  IndirectIterator& operator++() { return *this += 1; }
  IndirectIterator& operator--() { return *this -= 1; }
  IndirectIterator operator++(int) { return IndirectIterator(at_++); }
  IndirectIterator operator--(int) { return IndirectIterator(at_--); }

  friend IndirectIterator operator+(IndirectIterator a, difference_type n) { return a += n; }
  friend IndirectIterator operator+(difference_type n, IndirectIterator a) { return a += n; }
  friend IndirectIterator operator-(IndirectIterator a, difference_type n) { return a -= n; }
  friend difference_type operator-(IndirectIterator a, IndirectIterator b) { return a.at_ - b.at_; }
  friend bool operator==(IndirectIterator a, IndirectIterator b) { return a.at_ == b.at_; }
  friend bool operator!=(IndirectIterator a, IndirectIterator b) { return a.at_ != b.at_; }
  friend bool operator<(IndirectIterator a, IndirectIterator b) { return a.at_ < b.at_; }
  friend bool operator<=(IndirectIterator a, IndirectIterator b) { return a.at_ <= b.at_; }
  friend bool operator>(IndirectIterator a, IndirectIterator b) { return a.at_ > b.at_; }
  friend bool operator>=(IndirectIterator a, IndirectIterator b) { return a.at_ >= b.at_; }

 private:
  template <class Other>
  friend class IndirectIterator;

  void* const* at_ = nullptr;
};

template <class List>
struct BackInserter {
  using iterator_category = std::output_iterator_tag;
  using value_type = void;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = void;

  BackInserter& operator=(typename List::value_type value) {
    *list->Add() = std::move(value);
    return *this;
  }
  BackInserter& operator*() { return *this; }
  BackInserter& operator++() { return *this; }
  BackInserter& operator++(int) { return *this; }

  List* list;
};

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire
