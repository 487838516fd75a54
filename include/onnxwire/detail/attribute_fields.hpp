// Which field of an AttributeProto holds each type of attribute.
#pragma once

#include <cstdint>
#include <string_view>

#include "onnxwire/schema/graph.hpp"

// The form of a value; the type and the field for one such value; and those for a list of them.
#define ONNXWIRE_ATTRIBUTE_FIELDS(X)                                                 \
  X(float, FLOAT, f, FLOATS, floats)                                                 \
  X(std::int64_t, INT, i, INTS, ints)                                                \
  X(std::string_view, STRING, s, STRINGS, strings)                                   \
  X(TensorProto, TENSOR, t, TENSORS, tensors)                                        \
  X(SparseTensorProto, SPARSE_TENSOR, sparse_tensor, SPARSE_TENSORS, sparse_tensors) \
  X(GraphProto, GRAPH, g, GRAPHS, graphs)                                            \
  X(TypeProto, TYPE_PROTO, tp, TYPE_PROTOS, type_protos)

namespace onnxwire::detail {

/// The row of the table for one form. Empty for anything that no attribute holds.
template <class Form>
struct AttributeFields {};

// NOLINTBEGIN(bugprone-macro-parentheses,readability-simplify-boolean-expr): these expand rows.
#define ONNXWIRE_ROW_FOR_FORM(Form, TYPE, field, LIST_TYPE, list_field)                            \
  template <>                                                                                      \
  struct AttributeFields<Form> {                                                                   \
    static constexpr AttributeProto::AttributeType single_type = AttributeProto::TYPE;             \
    static constexpr AttributeProto::AttributeType list_type = AttributeProto::LIST_TYPE;          \
    static constexpr std::string_view single_name = #field;                                        \
    static constexpr std::string_view list_name = #list_field;                                     \
    static bool has_single(const AttributeProto& attribute) { return attribute.has_##field(); }    \
    static decltype(auto) single(const AttributeProto& attribute) { return attribute.field(); }    \
    static Repeated<Form> list(const AttributeProto& attribute) { return attribute.list_field(); } \
  };
ONNXWIRE_ATTRIBUTE_FIELDS(ONNXWIRE_ROW_FOR_FORM)
#undef ONNXWIRE_ROW_FOR_FORM

/// Calls `visit(AttributeFields<Form>())` for each row in turn, until it returns true.
template <class Visit>
constexpr bool any_attribute_fields(Visit visit) {
#define ONNXWIRE_VISIT_FORM(Form, ...) visit(AttributeFields<Form>()) ||
  return ONNXWIRE_ATTRIBUTE_FIELDS(ONNXWIRE_VISIT_FORM) false;
#undef ONNXWIRE_VISIT_FORM
}
// NOLINTEND(bugprone-macro-parentheses,readability-simplify-boolean-expr)

}  // namespace onnxwire::detail
