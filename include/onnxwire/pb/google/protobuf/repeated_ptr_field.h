// A list of strings or messages, none of which ever moves. An index out of range aborts.
#pragma once

#include <algorithm>
#include <iterator>
#include <string>

#include "../../onnxwire_pb/iterators.h"
#include "message_lite.h"

namespace onnxwire {
namespace detail {
namespace pb {

enum class ElementKind : bool { message, text };

/// The addresses of strings or of messages, which it owns.
class alignas(8) PointerList {
 public:
  PointerList(const PointerList&) = delete;
  PointerList& operator=(const PointerList&) = delete;

  int size() const { return block_ != nullptr ? block_->size : 0; }
  bool empty() const { return size() == 0; }
  int Capacity() const { return block_ != nullptr ? block_->capacity : 0; }
  void Reserve(int count);
  int ClearedCount() const { return block_ != nullptr ? block_->made - block_->size : 0; }
  void SwapElements(int a, int b) { std::swap(address(a), address(b)); }

 protected:
  friend struct Access;

  /// The addresses follow and then, if any strings are housed, that of their array.
  struct alignas(8) Block {
    int size;
    int capacity;
    int made;    ///< Those beyond `size` were cleared, and are used again, as in libprotobuf.
    int housed;  ///< So many strings lie in one array that the decoder made, and not on the heap.
  };

  PointerList() = default;
  ~PointerList() = default;

  void** addresses() const {
    return block_ != nullptr ? reinterpret_cast<void**>(block_ + 1) : nullptr;
  }
  void*& address(int index) const { return addresses()[checked_index(index, size())]; }

  /// Appends a cleared element and returns it, or else makes room for one and returns null.
  void* reuse() {
    if (size() == Capacity()) Reserve(size() + 1);
    return block_->size < block_->made ? addresses()[block_->size++] : nullptr;
  }
  /// Appends `element`, after `reuse` has returned null.
  void* push(void* element) {
    addresses()[block_->made++] = element;
    ++block_->size;
    return element;
  }

  void adopt(ElementKind kind, void* element);
  void truncate(ElementKind kind, int count);
  /// Removes elements. They go to `removed`, ready for `delete`, or are destroyed if that is null.
  void extract(ElementKind kind, int start, int count, void** removed);
  void destroy(ElementKind kind) noexcept;

  Block* block_ = nullptr;
};

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire

namespace google {
namespace protobuf {
namespace internal {

template <class Element>
using RepeatedPtrIterator = ::onnxwire::detail::pb::IndirectIterator<Element>;

}  // namespace internal

template <class Element>
class RepeatedPtrField final : public ::onnxwire::detail::pb::PointerList {
 public:
  using value_type = Element;
  using size_type = int;
  using difference_type = std::ptrdiff_t;
  using reference = Element&;
  using const_reference = const Element&;
  using pointer = Element*;
  using const_pointer = const Element*;
  using iterator = ::onnxwire::detail::pb::IndirectIterator<Element>;
  using const_iterator = ::onnxwire::detail::pb::IndirectIterator<const Element>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using pointer_iterator = Element**;
  using const_pointer_iterator = const Element* const*;

  RepeatedPtrField() {}  // NOLINT(modernize-use-equals-default): a const one needs no initializer.
  explicit RepeatedPtrField(Arena* /*arena*/) {}
  template <class Iterator, class = decltype(Element(*std::declval<Iterator&>()))>
  RepeatedPtrField(Iterator first, Iterator last) : RepeatedPtrField() {
    Add(first, last);
  }
  RepeatedPtrField(const RepeatedPtrField& other) : RepeatedPtrField() { MergeFrom(other); }
  RepeatedPtrField(RepeatedPtrField&& other) noexcept { Swap(&other); }
  RepeatedPtrField& operator=(const RepeatedPtrField& other) {
    CopyFrom(other);
    return *this;
  }
  RepeatedPtrField& operator=(RepeatedPtrField&& other) noexcept {
    Swap(&other);
    return *this;
  }
  ~RepeatedPtrField() {
    if (block_ != nullptr) destroy(kind());
  }

  const Element& Get(int index) const { return *static_cast<const Element*>(address(index)); }
  Element* Mutable(int index) { return static_cast<Element*>(address(index)); }
  const Element& operator[](int index) const { return Get(index); }
  Element& operator[](int index) { return *Mutable(index); }
  const Element& at(int index) const { return Get(index); }
  Element& at(int index) { return *Mutable(index); }
  const Element* const* data() const { return reinterpret_cast<Element**>(addresses()); }
  Element** mutable_data() { return reinterpret_cast<Element**>(addresses()); }

  Element* Add() {
    void* cleared = reuse();
    return static_cast<Element*>(cleared != nullptr ? cleared : push(new Element));
  }
  void Add(Element&& value) { *Add() = std::move(value); }
  void Add(const Element& value) { Add(Element(value)); }
  template <class Iterator>
  void Add(Iterator first, Iterator last) {
    for (; first != last; ++first) *Add() = *first;
  }
  template <class Iterator>
  void Assign(Iterator first, Iterator last) {
    Clear();
    Add(first, last);
  }
  void AddAllocated(Element* element) { adopt(kind(), element); }

  void Clear() { truncate(kind(), 0); }
  void RemoveLast() { truncate(kind(), size() - 1); }
  Element* ReleaseLast() {
    Element* last = nullptr;
    ExtractSubrange(size() - 1, 1, &last);
    return last;
  }
  Element* ReleaseCleared() {
    ::onnxwire::detail::pb::checked_index(0, ClearedCount());
    reuse();
    return ReleaseLast();
  }
  void ExtractSubrange(int start, int count, Element** removed) {
    extract(kind(), start, count, reinterpret_cast<void**>(removed));
  }
  void DeleteSubrange(int start, int count) { extract(kind(), start, count, nullptr); }
  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    const auto start = static_cast<int>(first - cbegin());
    DeleteSubrange(start, static_cast<int>(last - first));
    return begin() + start;
  }

  void MergeFrom(const RepeatedPtrField& other) {
    const int count = other.size();
    Reserve(size() + count);
    for (int i = 0; i < count; ++i) *Add() = other.Get(i);
  }
  void CopyFrom(const RepeatedPtrField& other) {
    if (&other == this) return;
    Clear();
    MergeFrom(other);
  }
  void Swap(RepeatedPtrField* other) noexcept { std::swap(block_, other->block_); }
  void UnsafeArenaSwap(RepeatedPtrField* other) noexcept { Swap(other); }

  iterator begin() { return iterator(addresses()); }
  iterator end() { return begin() + size(); }
  const_iterator begin() const { return const_iterator(addresses()); }
  const_iterator end() const { return begin() + size(); }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() { return reverse_iterator(end()); }
  reverse_iterator rend() { return reverse_iterator(begin()); }
  const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
  const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
  pointer_iterator pointer_begin() { return mutable_data(); }
  pointer_iterator pointer_end() { return mutable_data() + size(); }
  const_pointer_iterator pointer_begin() const { return data(); }
  const_pointer_iterator pointer_end() const { return data() + size(); }

 private:
  static constexpr ::onnxwire::detail::pb::ElementKind kind() {
    return static_cast<::onnxwire::detail::pb::ElementKind>(
        std::is_same<Element, std::string>::value);
  }
};

template <class Element>
::onnxwire::detail::pb::BackInserter<RepeatedPtrField<Element>> RepeatedPtrFieldBackInserter(
    RepeatedPtrField<Element>* list) {
  return {list};
}

template <class Element>
::onnxwire::detail::pb::BackInserter<RepeatedPtrField<Element>> RepeatedFieldBackInserter(
    RepeatedPtrField<Element>* list) {
  return {list};
}

}  // namespace protobuf
}  // namespace google
