// Editing repeated fields.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "onnxwire/repeated.hpp"

namespace onnxwire {

/// What `mutable_x()` points to for a repeated field `x`. It lives as long as the document.
///
/// Values are copied in, and may come from the field itself. A position out of range aborts.
/// Edits invalidate iterators and references to numbers, but never references to messages.
///
/// Numbers that are still in the file are copied into the document when any iterator, pointer or
/// reference to them is first taken here, so that all of those agree. Const calls are no edits.
template <class T>
class MutableRepeated : public Repeated<T> {
  using Storage = detail::Storage;
  static constexpr bool holds_numbers = Repeated<T>::holds_numbers;
  static constexpr bool holds_strings = std::is_same_v<T, std::string_view>;
  static constexpr bool holds_messages = !holds_numbers && !holds_strings;
  using Stored = std::conditional_t<holds_numbers, T, detail::Slot>;
  using Value = std::conditional_t<holds_messages, const T&, T>;

 public:
  using const_iterator = typename Repeated<T>::const_iterator;
  using iterator =
      std::conditional_t<holds_numbers, T*,
                         detail::Iterator<std::conditional_t<holds_strings, const T, T>>>;

  /// Not part of the API: get one from a message.
  MutableRepeated(Message& message, detail::SlotIndex index, int number)
      : Repeated<T>(message, index), number_(number) {}
  MutableRepeated(const MutableRepeated&) = delete;
  ~MutableRepeated() = default;

  /// Replaces the elements with copies of `source`'s.
  MutableRepeated& operator=(const Repeated<T>& source) {
    assign(source);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): assign() allows overlap.
  MutableRepeated& operator=(const MutableRepeated& source) {
    assign(source);
    return *this;
  }

  using Repeated<T>::size;

  const_iterator begin() const {
    if constexpr (holds_numbers) {
      return static_cast<const T*>(Storage::lasting_elements(this->slot()));
    } else {
      return Repeated<T>::begin();
    }
  }
  const_iterator end() const { return begin() + static_cast<std::ptrdiff_t>(size()); }
  decltype(auto) operator[](detail::Index index) const { return begin()[this->checked(index)]; }
  auto rbegin() const { return std::make_reverse_iterator(end()); }
  auto rend() const { return std::make_reverse_iterator(begin()); }
  decltype(auto) front() const { return (*this)[0]; }
  decltype(auto) back() const { return (*this)[size() - 1]; }
  const T* data() const requires holds_numbers { return begin(); }

  /// Numbers and messages can be changed through these; for strings use `replace`.
  iterator begin() { return iterator(stored()); }
  iterator end() { return begin() + static_cast<std::ptrdiff_t>(size()); }
  decltype(auto) operator[](detail::Index index) { return begin()[this->checked(index)]; }
  auto rbegin() { return std::make_reverse_iterator(end()); }
  auto rend() { return std::make_reverse_iterator(begin()); }
  decltype(auto) front() { return (*this)[0]; }
  decltype(auto) back() { return (*this)[size() - 1]; }

  /// Inserts before `position`, which may be `size()`. For messages, returns the new element.
  auto insert(detail::Index position, Value value) { return place(position, store(value)); }
  auto add(Value value) { return insert(size(), value); }

  /// Adds an empty message.
  T* insert(detail::Index position) requires holds_messages {
    return place(position, Storage::store_empty(message(), number_));
  }
  T* add() requires holds_messages { return insert(size()); }

  /// Fractions do not go into a field of integers: round them first.
  template <class Range = std::initializer_list<T>>
  void add_all(const Range& values) {
    for (const auto& value : values) {
      static_assert(
          !std::is_integral_v<T> || !std::is_floating_point_v<std::remove_cvref_t<decltype(value)>>,
          "this field holds integers");
      add(static_cast<Value>(value));
    }
  }

  template <class Range = std::initializer_list<T>>
  void assign(const Range& values) {
    const std::size_t replaced = size();
    add_all(values);
    remove_at(0, replaced);
  }

  /// A message is replaced by a new one: references to the old one still show the old one.
  void replace(detail::Index index, Value value) {
    const std::ptrdiff_t position = this->checked(index);
    const Stored element = store(value);
    stored()[position] = element;
  }

  void remove_at(detail::Index first, detail::Index count = 1) {
    const std::size_t position = first.below(size() + 1);
    Storage::erase(message(), number_, position, count.below(size() - position + 1));
  }

  /// Removes the elements for which `unwanted(element)` is true, in linear time, and counts them.
  /// The field is unchanged until all have been judged, so `unwanted` may read it.
  template <class Predicate>
  std::size_t erase_if(Predicate unwanted) {
    const std::size_t before = size();
    Stored* const all = stored();
    std::vector<Stored> kept;
    for (std::size_t i = 0; i < before; ++i) {
      if (!unwanted(std::as_const(*this)[i])) kept.push_back(all[i]);
    }
    for (std::size_t i = 0; i < kept.size(); ++i) all[i] = kept[i];
    remove_at(kept.size(), before - kept.size());
    return before - kept.size();
  }

  void swap_elements(detail::Index a, detail::Index b) {
    std::swap(stored()[this->checked(a)], stored()[this->checked(b)]);
  }

  void reserve(detail::Index count) {
    Storage::reserve(message(), number_, count.below(~std::size_t{0}));
  }
  void clear() { Storage::clear(message(), number_); }

  // libprotobuf's spellings, for code written against onnx.pb.h.
  decltype(auto) Get(detail::Index index) const { return (*this)[index]; }
  decltype(auto) at(detail::Index index) const { return (*this)[index]; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  T* Add() requires holds_messages { return add(); }
  void Add(Value value) { add(value); }
  template <class Input>
  void Add(Input first, Input last) {
    for (; first != last; ++first) add(static_cast<Value>(*first));
  }
  T* Mutable(detail::Index index) requires(!holds_strings) { return &(*this)[index]; }
  T* mutable_data() requires holds_numbers { return begin(); }
  decltype(auto) at(detail::Index index) { return (*this)[index]; }
  void Set(detail::Index index, Value value) { replace(index, value); }
  void Resize(detail::Index count, Value fill) {
    reserve(count);
    while (size() < count.value) add(fill);
    remove_at(count, size() - count.value);
  }
  template <class Input>
  void Assign(Input first, Input last) {
    const std::size_t replaced = size();
    Add(first, last);
    remove_at(0, replaced);
  }
  iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator erase(const_iterator first, const_iterator last) {
    // They may come from `x()`, and point to numbers that have not moved yet.
    const_iterator start = Repeated<T>::begin();
    if constexpr (holds_numbers) {
      const auto offset = reinterpret_cast<std::uintptr_t>(std::to_address(first)) -
                          reinterpret_cast<std::uintptr_t>(std::to_address(start));
      if (offset > size() * sizeof(T)) start = cbegin();
    }
    const std::ptrdiff_t position = first - start;
    remove_at(position, last - first);
    return begin() + position;
  }
  void Truncate(detail::Index count) { remove_at(count, size() - count.value); }
  void RemoveLast() { remove_at(size() - 1); }
  void DeleteSubrange(detail::Index first, detail::Index count) { remove_at(first, count); }
  void SwapElements(detail::Index a, detail::Index b) { swap_elements(a, b); }
  void Reserve(detail::Index count) { reserve(count); }
  void Clear() { clear(); }
  void CopyFrom(const Repeated<T>& source) { assign(source); }
  void MergeFrom(const Repeated<T>& source) { add_all(source); }

 private:
  // The constructor was given a mutable message.
  Message& message() const { return const_cast<Message&>(this->owner()); }
  Stored* stored() const {
    return static_cast<Stored*>(Storage::mutable_elements(message(), number_));
  }

  Stored store(Value value) {
    if constexpr (holds_numbers) {
      return value;
    } else if constexpr (holds_strings) {
      return Storage::store_text(message(), value);
    } else {
      return Storage::store_copy(message(), *detail::address_in<Message>(detail::slot_for(&value)));
    }
  }

  std::conditional_t<holds_messages, T*, void> place(detail::Index position, Stored element) {
    void* room = Storage::insert(message(), number_, position.below(size() + 1), 1);
    *static_cast<Stored*>(room) = element;
    if constexpr (holds_messages) return detail::address_in<T>(element);
  }

  int number_;
};

namespace detail {

template <class T>
MutableRepeated<T>* editor_of(Message& message, SlotIndex index, int number) {
  static_assert(sizeof(MutableRepeated<T>) <= Storage::editor_size);
  return new (Storage::editor(message, number)) MutableRepeated<T>(message, index, number);
}

}  // namespace detail
}  // namespace onnxwire
