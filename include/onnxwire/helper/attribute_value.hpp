// Reading attributes, whoever wrote them. Strings, messages and Repeated values are views, valid
// while the attribute's document lives.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "onnxwire/enum.hpp"
#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire {

/// The first attribute of this name, or null.
ONNXWIRE_API const AttributeProto* find_attribute(const NodeProto& node ONNXWIRE_BOUND,
                                                  std::string_view name);

/// Its `type` or, in the oldest models, which have none, the type of the field that is present.
ONNXWIRE_API AttributeProto::AttributeType attribute_type_of(const AttributeProto& attribute);

/// The index of each alternative is its AttributeType. It grows when ONNX adds a type, so give a
/// visitor a case for any other.
using AttributeValue =
    std::variant<std::monostate, float, std::int64_t, std::string_view, const TensorProto*,
                 const GraphProto*, Repeated<float>, Repeated<std::int64_t>,
                 Repeated<std::string_view>, Repeated<TensorProto>, Repeated<GraphProto>,
                 const SparseTensorProto*, Repeated<SparseTensorProto>, const TypeProto*,
                 Repeated<TypeProto>>;

/// A zero that a proto3 writer left out reads as zero. Fails for a reference to an attribute of a
/// function, which has no value of its own.
ONNXWIRE_API Result<AttributeValue> get_attribute_value(const AttributeProto& attribute);

namespace detail {

ONNXWIRE_API Result<void> expect_attribute_type(const AttributeProto& attribute,
                                                AttributeProto::AttributeType type);
ONNXWIRE_API Error attribute_out_of_range(const AttributeProto& attribute, std::int64_t value);

ONNXWIRE_API Error naming_node(const NodeProto& node, const Error& error);

/// Null if there is none and it is not `required`.
ONNXWIRE_API Result<const AttributeProto*> only_attribute(const NodeProto& node,
                                                          std::string_view name, bool required);

template <class T, class Form>
Result<T> attribute_element(const AttributeProto& attribute, const Form& value) {
  if constexpr (std::is_pointer_v<T>) {
    return &value;
  } else {
    if constexpr (SchemaEnum<T>) {
      if (!enum_is_valid<T>(value)) return attribute_out_of_range(attribute, value);
    } else if constexpr (Integer<T> && !std::is_same_v<T, bool>) {
      const bool fits = static_cast<Form>(static_cast<T>(value)) == value;
      if (!fits || (value < 0 && static_cast<T>(value) > T())) {
        return attribute_out_of_range(attribute, value);
      }
    }
    return static_cast<T>(value);
  }
}

template <class T>
struct AttributeReader {
  using Form = FieldForm<std::remove_pointer_t<T>>;

  static Result<T> read(const AttributeProto& attribute) {
    const auto typed = expect_attribute_type(attribute, AttributeFields<Form>::single_type);
    if (!typed) return typed.error();
    return attribute_element<T, Form>(attribute, AttributeFields<Form>::single(attribute));
  }
};

template <class T>
struct AttributeReader<std::vector<T>> {
  using Form = typename AttributeReader<T>::Form;

  static Result<std::vector<T>> read(const AttributeProto& attribute) {
    const auto typed = expect_attribute_type(attribute, AttributeFields<Form>::list_type);
    if (!typed) return typed.error();
    std::vector<T> values;
    for (const Form& value : AttributeFields<Form>::list(attribute)) {
      Result<T> element = attribute_element<T, Form>(attribute, value);
      if (!element.has_value()) return element.error();
      values.push_back(*std::move(element));
    }
    return values;
  }
};

template <class T>
Result<T> read_node_attribute(const NodeProto& node, const AttributeProto& attribute) {
  Result<T> value = AttributeReader<T>::read(attribute);
  if (!value.has_value()) return naming_node(node, value.error());
  return value;
}

}  // namespace detail

/// The value as a T: an integer, `bool`, enum, floating-point or string type, a pointer to a const
/// message, or a `std::vector` of one of these. Also fails, with `invalid_model`, if the attribute
/// has another type, an integer does not fit, or one of ONNX's enums lacks it. Any integer but
/// zero is `true`. An attribute with neither type nor value is zero or empty.
template <class T>
Result<T> get_attribute_value(const AttributeProto& attribute) {
  return detail::AttributeReader<T>::read(attribute);
}

/// The same for a node's attribute. Also fails if the node has several of this name or, with
/// `not_found`, none.
template <class T>
Result<T> get_node_attr_value(const NodeProto& node, std::string_view name) {
  const auto found = detail::only_attribute(node, name, true);
  if (!found) return found.error();
  return detail::read_node_attribute<T>(node, **found);
}

/// Gives `fallback` if the node has none. One of another type is still an error.
///
///     get_node_attr_value<std::vector<int>>(node, "strides", {1, 1})
template <class T>
Result<T> get_node_attr_value(const NodeProto& node, std::string_view name,
                              std::type_identity_t<T> fallback) {
  const auto found = detail::only_attribute(node, name, false);
  if (!found) return found.error();
  if (*found == nullptr) return fallback;
  return detail::read_node_attribute<T>(node, **found);
}

}  // namespace onnxwire
