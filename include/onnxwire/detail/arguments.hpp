// What the helpers accept as a number, a string, a message, or a range of them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "onnxwire/document.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire::detail {

/// Not `char`, or a string would pass for a list of numbers.
template <class T>
concept Integer = (std::is_integral_v<T> || std::is_enum_v<T>)&&!std::is_same_v<T, char>;

template <class T>
concept Text = std::is_convertible_v<const T&, std::string_view> && !std::is_null_pointer_v<T>;

// An argument as a field holds it.
template <Integer T>
std::int64_t field_form(T number) {
  return static_cast<std::int64_t>(number);
}
template <std::floating_point T>
float field_form(T number) {
  return static_cast<float>(number);
}
template <Text T>
std::string_view field_form(const T& text) {
  return text;
}
std::string_view field_form(const std::same_as<Bytes> auto& bytes) { return bytes.view(); }
template <std::derived_from<Message> T>
const T& field_form(const T& message) {
  return message;
}
template <class T>
const T& field_form(const Document<T>& document) {
  return *document;
}

template <class T>
using FieldForm = std::remove_cvref_t<decltype(detail::field_form(std::declval<const T&>()))>;

template <class Range>
using ValueOf = std::iter_value_t<decltype(std::begin(std::declval<const Range&>()))>;

template <class Range, class T>
concept RangeOf = std::is_convertible_v < const ValueOf<Range>
&, T > ;

/// An element of a braced list of T, which lasts as long as the call that it is written in.
template <class T>
struct Item {
  template <class Argument>
  requires std::is_same_v<T, FieldForm<Argument>> || std::is_base_of_v<T, FieldForm<Argument>> Item(
      const Argument& argument)
      : value(detail::field_form(argument)) {}

  std::conditional_t<std::is_base_of_v<Message, T>, const T&, T> value;
};

/// An element of a braced list that may mix integers and fractions, with none of its digits lost.
struct Number {
  template <Integer T>
  Number(T number)
      : type(std::is_unsigned_v<T> ? TensorProto::UINT64 : TensorProto::INT64),
        bits(static_cast<Slot>(number)) {}
  template <std::floating_point T>
  Number(T number) : type(TensorProto::DOUBLE), bits(slot_from(static_cast<double>(number))) {}

  double real() const noexcept {
    if (type == TensorProto::DOUBLE) return number_in<double>(bits);
    return type == TensorProto::UINT64 ? static_cast<double>(bits)
                                       : static_cast<double>(number_in<std::int64_t>(bits));
  }

  TensorProto::DataType type;
  Slot bits;
};

/// Copies of numbers, strings or messages, a slot each.
class ONNXWIRE_API SlotList {
 public:
  SlotList();

  void add(std::int64_t number);
  void add(float number);
  void add(std::string_view text);
  void add(const Message& message);
  /// Makes no copy, so `message` must outlive the list.
  void refer_to(const Message& message);

  const Slot* begin() const;
  const Slot* end() const { return begin() + size(); }
  std::size_t size() const;

 private:
  Document<TensorProto> store_;  // Its arena has the copies, and its `uint64_data` their slots.
};

}  // namespace onnxwire::detail
