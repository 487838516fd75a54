// Graphs, their nodes, and the nodes' attributes.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/device.hpp"
#include "onnxwire/schema/tensor.hpp"
#include "onnxwire/schema/type.hpp"

#define ONNXWIRE_ATTRIBUTE_TYPES(X) \
  X(UNDEFINED, 0)                   \
  X(FLOAT, 1)                       \
  X(INT, 2)                         \
  X(STRING, 3)                      \
  X(TENSOR, 4)                      \
  X(GRAPH, 5)                       \
  X(FLOATS, 6)                      \
  X(INTS, 7)                        \
  X(STRINGS, 8)                     \
  X(TENSORS, 9)                     \
  X(GRAPHS, 10)                     \
  X(SPARSE_TENSOR, 11)              \
  X(SPARSE_TENSORS, 12)             \
  X(TYPE_PROTO, 13)                 \
  X(TYPE_PROTOS, 14)

namespace onnxwire {

class GraphProto;

/// A named constant of a node. `type` says which field holds it.
class AttributeProto final : public detail::MessageOf<AttributeProto, 1, 2, 3, 5, 8, 20> {
  ONNXWIRE_MESSAGE(AttributeProto)
  ONNXWIRE_NESTED_ENUM(AttributeType, ONNXWIRE_ATTRIBUTE_TYPES)

  ONNXWIRE_STRING(1, name)
  ONNXWIRE_NUMBER(2, float, f)
  ONNXWIRE_NUMBER(3, std::int64_t, i)
  ONNXWIRE_BYTES(4, s)
  ONNXWIRE_CHILD(5, TensorProto, t)
  ONNXWIRE_CHILD(6, GraphProto, g)
  ONNXWIRE_NUMBERS(7, float, floats)
  ONNXWIRE_NUMBERS(8, std::int64_t, ints)
  ONNXWIRE_BYTES_LIST(9, strings)
  ONNXWIRE_CHILDREN(10, TensorProto, tensors)
  ONNXWIRE_CHILDREN(11, GraphProto, graphs)
  ONNXWIRE_STRING(13, doc_string)
  ONNXWIRE_CHILD(14, TypeProto, tp)
  ONNXWIRE_CHILDREN(15, TypeProto, type_protos)
  ONNXWIRE_ENUM(20, AttributeType, type)
  ONNXWIRE_STRING(21, ref_attr_name)
  ONNXWIRE_CHILD(22, SparseTensorProto, sparse_tensor)
  ONNXWIRE_CHILDREN(23, SparseTensorProto, sparse_tensors)
};

/// One call of an operator or function.
class NodeProto final : public detail::MessageOf<NodeProto, 1, 2, 3, 4, 5, 7, 9> {
  ONNXWIRE_MESSAGE(NodeProto)
  ONNXWIRE_STRINGS(1, input)
  ONNXWIRE_STRINGS(2, output)
  ONNXWIRE_STRING(3, name)
  ONNXWIRE_STRING(4, op_type)
  ONNXWIRE_CHILDREN(5, AttributeProto, attribute)
  ONNXWIRE_STRING(6, doc_string)
  ONNXWIRE_STRING(7, domain)
  ONNXWIRE_STRING(8, overload)
  ONNXWIRE_CHILDREN(9, StringStringEntryProto, metadata_props)
  ONNXWIRE_CHILDREN(10, NodeDeviceConfigurationProto, device_configurations)
};

/// Names the tensors that hold another tensor's quantization parameters.
class TensorAnnotation final : public detail::MessageOf<TensorAnnotation, 1, 2> {
  ONNXWIRE_MESSAGE(TensorAnnotation)
  ONNXWIRE_STRING(1, tensor_name)
  ONNXWIRE_CHILDREN(2, StringStringEntryProto, quant_parameter_tensor_names)
};

/// Nodes in order of execution, with their inputs, outputs and weights.
class GraphProto final : public detail::MessageOf<GraphProto, 1, 2, 5, 11, 12, 13> {
  ONNXWIRE_MESSAGE(GraphProto)
  ONNXWIRE_CHILDREN(1, NodeProto, node)
  ONNXWIRE_STRING(2, name)
  ONNXWIRE_CHILDREN(5, TensorProto, initializer)
  ONNXWIRE_STRING(10, doc_string)
  ONNXWIRE_CHILDREN(11, ValueInfoProto, input)
  ONNXWIRE_CHILDREN(12, ValueInfoProto, output)
  ONNXWIRE_CHILDREN(13, ValueInfoProto, value_info)
  ONNXWIRE_CHILDREN(14, TensorAnnotation, quantization_annotation)
  ONNXWIRE_CHILDREN(15, SparseTensorProto, sparse_initializer)
  ONNXWIRE_CHILDREN(16, StringStringEntryProto, metadata_props)
};

ONNXWIRE_ENUM_TABLE(AttributeProto::AttributeType, "AttributeProto.AttributeType",
                    ONNXWIRE_ATTRIBUTE_TYPES);

}  // namespace onnxwire
