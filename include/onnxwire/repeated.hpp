// Reading repeated fields.
#pragma once

#include <bit>
#include <cstddef>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "onnxwire/detail/iterator.hpp"
#include "onnxwire/detail/storage.hpp"

namespace onnxwire {

/// A read-only view of a repeated field, whose elements are numbers, `std::string_view`s or
/// messages. The view follows later edits of the field; its iterators do not survive them.
///
/// Large varint fields stay encoded in the file. The first access to an element expands the field
/// once, from any thread; TensorView reads them without that.
template <class T>
class Repeated {
 protected:
  static constexpr bool holds_numbers = std::is_arithmetic_v<T>;

 public:
  using value_type = T;
  using const_iterator = std::conditional_t<holds_numbers, const T*, detail::Iterator<const T>>;
  using iterator = const_iterator;

  /// Not part of the API: get one from a message.
  Repeated(const Message& owner, detail::SlotIndex index) : owner_(&owner), index_(index) {}

  std::size_t size() const noexcept { return detail::count_in(slot()); }
  bool empty() const noexcept { return size() == 0; }

  const_iterator begin() const {
    const void* first = detail::Storage::elements(slot());
    if constexpr (holds_numbers) {
      return static_cast<const T*>(first);
    } else {
      return const_iterator(first);
    }
  }
  const_iterator end() const { return begin() + static_cast<std::ptrdiff_t>(size()); }
  auto rbegin() const { return std::make_reverse_iterator(end()); }
  auto rend() const { return std::make_reverse_iterator(begin()); }

  /// Aborts if `index` is out of range.
  decltype(auto) operator[](detail::Index index) const { return begin()[checked(index)]; }
  decltype(auto) front() const { return (*this)[0]; }
  decltype(auto) back() const { return (*this)[size() - 1]; }

  /// The numbers as an array. Null if the field has never had any; use `empty()` to ask.
  const T* data() const requires holds_numbers { return begin(); }

  // libprotobuf's spellings, for code written against onnx.pb.h.
  decltype(auto) Get(detail::Index index) const { return (*this)[index]; }
  decltype(auto) at(detail::Index index) const { return (*this)[index]; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }

 protected:
  const Message& owner() const noexcept { return *owner_; }
  detail::Slot slot() const noexcept { return detail::Storage::get(*owner_, index_); }
  std::ptrdiff_t checked(detail::Index index) const {
    return static_cast<std::ptrdiff_t>(index.below(size()));
  }

 private:
  const Message* owner_;
  detail::SlotIndex index_;
};

/// `float_data` and `double_data`, which stay in the file at any alignment. Indexing and iterating
/// read them in place, by value; `data()` makes one aligned copy if it has to.
template <class Float>
class RepeatedFloats : public Repeated<Float> {
 public:
  using const_iterator = detail::Iterator<const Float>;
  using iterator = const_iterator;
  using Repeated<Float>::Repeated;

  const_iterator begin() const {
    const detail::Slot stored = this->slot();
    if (std::endian::native == std::endian::little && detail::is_packed(stored)) {
      return const_iterator(detail::address_in<const detail::Packed>(stored - 1)->payload.data);
    }
    return const_iterator(this->data());
  }
  const_iterator end() const { return begin() + static_cast<std::ptrdiff_t>(this->size()); }
  auto rbegin() const { return std::make_reverse_iterator(end()); }
  auto rend() const { return std::make_reverse_iterator(begin()); }

  Float operator[](detail::Index index) const { return begin()[this->checked(index)]; }
  Float front() const { return (*this)[0]; }
  Float back() const { return (*this)[this->size() - 1]; }

  // libprotobuf's spellings, for code written against onnx.pb.h.
  Float Get(detail::Index index) const { return (*this)[index]; }
  Float at(detail::Index index) const { return (*this)[index]; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
};

}  // namespace onnxwire
