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

}  // namespace onnxwire
