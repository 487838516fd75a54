// The type of the helpers' list arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "onnxwire/detail/arguments.hpp"

namespace onnxwire {

/// A list of `std::int64_t`s, `std::string_view`s or messages, made from braces or from any range:
/// a vector of numbers, strings or Documents, or a repeated field. It owns copies of the elements,
/// so it may outlive them.
template <class T>
class ListOf {
  static constexpr bool holds_numbers = std::is_same_v<T, std::int64_t>;
  using Item = detail::Item<T>;

 public:
  ListOf() = default;
  ListOf(std::initializer_list<Item> items) {
    for (const Item& item : items) slots_.add(item.value);
  }
  template <detail::RangeOf<Item> Range>
  ListOf(const Range& values) {
    for (const detail::ValueOf<Range>& value : values) slots_.add(Item(value).value);
  }

  std::size_t size() const { return slots_.size(); }
  bool empty() const { return size() == 0; }

  auto begin() const {
    if constexpr (holds_numbers) {
      return reinterpret_cast<const T*>(slots_.begin());
    } else {
      return detail::Iterator<const T>(slots_.begin());
    }
  }
  auto end() const { return begin() + static_cast<std::ptrdiff_t>(size()); }

 private:
  detail::SlotList slots_;
};

namespace detail {

/// A parameter that takes whatever a `ListOf<T>` of messages does, and a ListOf too. It refers to
/// the messages instead of copying them, so it lasts only as long as the call.
template <class T>
class Parts {
 public:
  Parts() = default;
  Parts(std::initializer_list<Item<T>> items) {
    for (const Item<T>& item : items) slots_.refer_to(item.value);
  }
  template <RangeOf<Item<T>> Range>
  Parts(const Range& values) {
    // Other ranges may make each element as they go, and drop it at the next.
    using Cursor = decltype(std::begin(values));
    constexpr bool elements_stay =
        std::forward_iterator<Cursor> && std::is_lvalue_reference_v<std::iter_reference_t<Cursor>>;
    for (const ValueOf<Range>& value : values) {
      if constexpr (elements_stay) {
        slots_.refer_to(Item<T>(value).value);
      } else {
        slots_.add(Item<T>(value).value);
      }
    }
  }

  template <class Other>
  requires(!RangeOf<Other, Item<T>> && std::is_convertible_v<const Other&, ListOf<T>>)
      Parts(const Other& other) {
    const ListOf<T> list = other;
    for (const T& value : list) slots_.add(value);
  }

  Iterator<const T> begin() const { return Iterator<const T>(slots_.begin()); }
  Iterator<const T> end() const { return Iterator<const T>(slots_.end()); }

 private:
  SlotList slots_;
};

}  // namespace detail
}  // namespace onnxwire
