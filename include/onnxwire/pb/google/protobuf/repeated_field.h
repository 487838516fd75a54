// A list of numbers. An index out of range aborts.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <iterator>

#include "../../onnxwire_pb/storage.h"
#include "repeated_ptr_field.h"
#include "stubs/common.h"

namespace onnxwire {
namespace detail {
namespace pb {

/// A list of numbers of any one width.
class alignas(8) NumberList {
 public:
  NumberList() = default;
  NumberList(const NumberList&) = delete;
  NumberList& operator=(const NumberList&) = delete;
  ~NumberList() { deallocate(block_); }

  int size() const { return block_ != nullptr ? block_->size : 0; }
  bool empty() const { return size() == 0; }
  int Capacity() const { return block_ != nullptr ? block_->capacity : 0; }
  void Clear() {
    if (block_ != nullptr) block_->size = 0;
  }

 protected:
  friend struct Access;

  /// The elements follow.
  struct alignas(8) Block {
    int size;
    int capacity;
  };

  void* elements() const { return block_ != nullptr ? block_ + 1 : nullptr; }

  /// The elements, with room for `more`.
  void* edit(std::size_t width, std::ptrdiff_t more) {
    if (more > Capacity() - size()) make_room(width, static_cast<std::size_t>(more));
    return elements();
  }

  void make_room(std::size_t width, std::size_t more);
  void append(const NumberList& other, std::size_t width);

  Block* block_ = nullptr;
};

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire

namespace google {
namespace protobuf {

template <class Element>
class RepeatedField final : public ::onnxwire::detail::pb::NumberList {
 public:
  using value_type = Element;
  using size_type = int;
  using difference_type = std::ptrdiff_t;
  using reference = Element&;
  using const_reference = const Element&;
  using pointer = Element*;
  using const_pointer = const Element*;
  using iterator = Element*;
  using const_iterator = const Element*;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  RepeatedField() {}  // NOLINT(modernize-use-equals-default): a const one needs no initializer.
  explicit RepeatedField(Arena* /*arena*/) {}
  template <class Iterator, class = decltype(*std::declval<Iterator&>())>
  RepeatedField(Iterator first, Iterator last) {
    Add(first, last);
  }
  RepeatedField(const RepeatedField& other) : NumberList() { MergeFrom(other); }
  RepeatedField(RepeatedField&& other) noexcept { Swap(&other); }
  RepeatedField& operator=(const RepeatedField& other) {
    CopyFrom(other);
    return *this;
  }
  RepeatedField& operator=(RepeatedField&& other) noexcept {
    Swap(&other);
    return *this;
  }
  ~RepeatedField() = default;

  const Element* data() const { return static_cast<const Element*>(elements()); }
  Element* mutable_data() { return static_cast<Element*>(elements()); }
  const Element& Get(int index) const { return data()[checked(index)]; }
  Element* Mutable(int index) { return mutable_data() + checked(index); }
  const Element& operator[](int index) const { return Get(index); }
  Element& operator[](int index) { return *Mutable(index); }
  const Element& at(int index) const { return Get(index); }
  Element& at(int index) { return *Mutable(index); }
  void Set(int index, Element value) { *Mutable(index) = value; }

  void Add(Element value) { *Add() = value; }
  Element* Add() {
    Element* added = with_room(1) + size();
    ++block_->size;
    *added = Element();
    return added;
  }
  template <class Iterator>
  void Add(Iterator first, Iterator last) {
    add(first, last, typename std::iterator_traits<Iterator>::iterator_category());
  }
  template <class Iterator>
  void Assign(Iterator first, Iterator last) {
    Clear();
    Add(first, last);
  }
  void AddAlreadyReserved(Element value) { Add(value); }
  Element* AddAlreadyReserved() { return Add(); }
  Element* AddNAlreadyReserved(int count) {
    Resize(size() + count, Element());
    return end() - count;
  }

  void Reserve(int count) { with_room(count - size()); }
  void Resize(int count, Element value) {
    if (count <= size()) return Truncate(count);
    Element* first = with_room(count - size());
    std::fill(first + size(), first + count, value);
    block_->size = count;
  }
  void resize(int count, Element value = Element()) { Resize(count, value); }
  void Truncate(int count) {
    if (count != size()) block_->size = checked(count);
  }
  void RemoveLast() { Truncate(size() - 1); }
  void ExtractSubrange(int start, int count, Element* removed) {
    if (count == 0) return;
    checked(start + count - 1);
    Element* first = Mutable(start);
    if (removed != nullptr) std::copy(first, first + count, removed);
    std::copy(first + count, end(), first);
    block_->size -= count;
  }
  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const auto start = static_cast<int>(first - data());
    ExtractSubrange(start, static_cast<int>(last - first), nullptr);
    return begin() + start;
  }

  void MergeFrom(const RepeatedField& other) { append(other, sizeof(Element)); }
  void CopyFrom(const RepeatedField& other) {
    if (&other == this) return;
    Clear();
    MergeFrom(other);
  }
  void Swap(RepeatedField* other) noexcept { std::swap(block_, other->block_); }
  void UnsafeArenaSwap(RepeatedField* other) noexcept { Swap(other); }
  void SwapElements(int a, int b) { std::swap(*Mutable(a), *Mutable(b)); }

  iterator begin() { return mutable_data(); }
  iterator end() { return mutable_data() + size(); }
  const_iterator begin() const { return data(); }
  const_iterator end() const { return data() + size(); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() { return reverse_iterator(end()); }
  reverse_iterator rend() { return reverse_iterator(begin()); }
  const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
  const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }

 private:
  int checked(int index) const { return ::onnxwire::detail::pb::checked_index(index, size()); }
  Element* with_room(std::ptrdiff_t more) {
    return static_cast<Element*>(edit(sizeof(Element), more));
  }

  template <class Iterator>
  void add(Iterator first, Iterator last, std::input_iterator_tag /*kind*/) {
    for (; first != last; ++first) Add(static_cast<Element>(*first));
  }
  template <class Iterator>
  void add(Iterator first, Iterator last, std::forward_iterator_tag /*kind*/) {
    const auto count = static_cast<std::ptrdiff_t>(std::distance(first, last));
    if (count == 0) return;
    Element* out = with_room(count) + size();
    for (; first != last; ++first) *out++ = static_cast<Element>(*first);
    block_->size += static_cast<int>(count);
  }
};

template <class Element>
::onnxwire::detail::pb::BackInserter<RepeatedField<Element>> RepeatedFieldBackInserter(
    RepeatedField<Element>* list) {
  return {list};
}

}  // namespace protobuf
}  // namespace google
