// Making attributes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxwire/helper/list.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire {
namespace detail {

/// The type of an attribute that holds one T, and of one that holds a list of them.
struct AttributeTypes {
  AttributeProto::AttributeType single = AttributeProto::UNDEFINED;
  AttributeProto::AttributeType list = AttributeProto::UNDEFINED;
};

template <class T>
constexpr AttributeTypes attribute_types_for() {
  using A = AttributeProto;
  if (std::is_same_v<T, std::int64_t>) return {A::INT, A::INTS};
  if (std::is_same_v<T, float>) return {A::FLOAT, A::FLOATS};
  if (std::is_same_v<T, std::string_view>) return {A::STRING, A::STRINGS};
  if (std::is_same_v<T, TensorProto>) return {A::TENSOR, A::TENSORS};
  if (std::is_same_v<T, SparseTensorProto>) return {A::SPARSE_TENSOR, A::SPARSE_TENSORS};
  if (std::is_same_v<T, GraphProto>) return {A::GRAPH, A::GRAPHS};
  if (std::is_same_v<T, TypeProto>) return {A::TYPE_PROTO, A::TYPE_PROTOS};
  return {};
}

template <class T>
concept AttributeElement = (attribute_types_for<FieldForm<T>>().single !=
                            AttributeProto::UNDEFINED);

}  // namespace detail

class AttributeArgument;

ONNXWIRE_API Document<AttributeProto> make_attribute(std::string_view name,
                                                     const AttributeArgument& value,
                                                     std::string_view doc_string = {});

/// A copy of what an attribute is to hold: an integer or enum, a floating-point number, a string, a
/// tensor, a sparse tensor, a graph or a type, or braces or a range of one of these. Braces that
/// mix integers and fractions are FLOATS.
class ONNXWIRE_API AttributeArgument {
  template <class T>
  using Braces = std::initializer_list<detail::Item<T>>;

 public:
  /// `{}` has no type. An empty list is spelled with one: `std::vector<float>()`.
  AttributeArgument() = delete;

  template <detail::AttributeElement T>
  AttributeArgument(const T& value)
      : type_(detail::attribute_types_for<detail::FieldForm<T>>().single) {
    values_.add(detail::field_form(value));
  }

  template <class Range>
  requires detail::AttributeElement<detail::ValueOf<Range>> AttributeArgument(const Range& values)
      : type_(detail::attribute_types_for<detail::FieldForm<detail::ValueOf<Range>>>().list) {
    for (const detail::ValueOf<Range>& value : values) values_.add(detail::field_form(value));
  }

  AttributeArgument(std::initializer_list<detail::Number> numbers);
  AttributeArgument(Braces<std::string_view> strings);
  AttributeArgument(Braces<TensorProto> tensors);
  AttributeArgument(Braces<SparseTensorProto> sparse_tensors);
  AttributeArgument(Braces<GraphProto> graphs);
  AttributeArgument(Braces<TypeProto> types);

 private:
  friend Document<AttributeProto> make_attribute(std::string_view name,
                                                 const AttributeArgument& value,
                                                 std::string_view doc_string);

  AttributeProto::AttributeType type_;
  detail::SlotList values_;
};

struct AttributeRefOptions {
  std::string doc_string = {};
  std::string ref_attr_name = {};  ///< The function's attribute. By default, the one named alike.
};

/// For a node in a function's body: an attribute whose value is one of the function's own.
ONNXWIRE_API Document<AttributeProto> make_attribute_ref(std::string_view name,
                                                         AttributeProto::AttributeType type,
                                                         const AttributeRefOptions& options = {});

/// In a `ListOf<AttributeProto>`, `{name, value}` stands for `make_attribute(name, value)`.
template <>
struct ONNXWIRE_API detail::Item<AttributeProto> {
  Item(std::string_view name, const AttributeArgument& argument);
  Item(const AttributeProto& attribute);
  Item(const Document<AttributeProto>& attribute);

  Document<Message> value;
};

}  // namespace onnxwire
