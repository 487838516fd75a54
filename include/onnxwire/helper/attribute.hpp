// Making attributes.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxwire/detail/attribute_fields.hpp"
#include "onnxwire/helper/list.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire {

/// The field that holds attributes of this type. Null for UNDEFINED.
ONNXWIRE_API const FieldDescriptor* attribute_field(AttributeProto::AttributeType type) noexcept;

namespace detail {

template <class T>
concept AttributeElement = requires {
  AttributeFields<FieldForm<T>>::single_type;
};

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
      : type_(detail::AttributeFields<detail::FieldForm<T>>::single_type) {
    values_.add(detail::field_form(value));
  }

  template <class Range>
  requires detail::AttributeElement<detail::ValueOf<Range>> AttributeArgument(const Range& values)
      : type_(detail::AttributeFields<detail::FieldForm<detail::ValueOf<Range>>>::list_type) {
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
