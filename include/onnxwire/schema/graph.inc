// Graphs, their nodes, and the nodes' attributes.
// Both graph.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// A named constant of a node. `type` says which field holds it.
class AttributeProto final : public ONNXWIRE_BASE(AttributeProto, 1, 2, 3, 5, 8, 20) {
  ONNXWIRE_MESSAGE(AttributeProto)
  ONNXWIRE_NESTED_ENUM(AttributeType, ONNXWIRE_ATTRIBUTE_TYPES)

  /// Which of the operator's attributes this is, such as "strides".
  ONNXWIRE_STRING(1, name, Name)  // has_name() set_name() clear_name()

  /// The value, for FLOAT.
  ONNXWIRE_NUMBER(2, float, f, F)  // has_f() set_f() clear_f()

  /// The value, for INT. Flags and element types are given so too.
  ONNXWIRE_NUMBER(3, std::int64_t, i, I)  // has_i() set_i() clear_i()

  /// The value, for STRING.
  ONNXWIRE_BYTES(4, s, S)  // has_s() set_s() clear_s()

  /// The value, for TENSOR.
  ONNXWIRE_CHILD(5, TensorProto, t, T)  // has_t() mutable_t() clear_t()

  /// The value, for GRAPH: a branch or a loop's body.
  ONNXWIRE_CHILD(6, GraphProto, g, G)  // has_g() mutable_g() clear_g()

  /// The values, for FLOATS.
  ONNXWIRE_NUMBERS(7, float, floats, Floats)
  // floats_size() add_floats() set_floats() mutable_floats() clear_floats()

  /// The values, for INTS.
  ONNXWIRE_NUMBERS(8, std::int64_t, ints, Ints)
  // ints_size() add_ints() set_ints() mutable_ints() clear_ints()

  /// The values, for STRINGS.
  ONNXWIRE_BYTES_LIST(9, strings, Strings)
  // strings_size() add_strings() set_strings() mutable_strings() clear_strings()

  /// The values, for TENSORS.
  ONNXWIRE_CHILDREN(10, TensorProto, tensors, Tensors)
  // tensors_size() add_tensors() mutable_tensors() clear_tensors()

  /// The values, for GRAPHS.
  ONNXWIRE_CHILDREN(11, GraphProto, graphs, Graphs)
  // graphs_size() add_graphs() mutable_graphs() clear_graphs()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(13, doc_string, DocString)
  // has_doc_string() set_doc_string() clear_doc_string()

  /// The value, for TYPE_PROTO.
  ONNXWIRE_CHILD(14, TypeProto, tp, Tp)  // has_tp() mutable_tp() clear_tp()

  /// The values, for TYPE_PROTOS.
  ONNXWIRE_CHILDREN(15, TypeProto, type_protos, TypeProtos)
  // type_protos_size() add_type_protos() mutable_type_protos() clear_type_protos()

  /// Which field holds the value. The oldest models leave it out.
  ONNXWIRE_ENUM(20, AttributeType, type, Type)  // has_type() set_type() clear_type()

  /// In a function's body, instead of a value: the function's attribute that supplies it.
  ONNXWIRE_STRING(21, ref_attr_name, RefAttrName)
  // has_ref_attr_name() set_ref_attr_name() clear_ref_attr_name()

  /// The value, for SPARSE_TENSOR.
  ONNXWIRE_CHILD(22, SparseTensorProto, sparse_tensor, SparseTensor)
  // has_sparse_tensor() mutable_sparse_tensor() clear_sparse_tensor()

  /// The values, for SPARSE_TENSORS.
  ONNXWIRE_CHILDREN(23, SparseTensorProto, sparse_tensors, SparseTensors)
  // sparse_tensors_size() add_sparse_tensors() mutable_sparse_tensors() clear_sparse_tensors()
};

/// One call of an operator or function.
class NodeProto final : public ONNXWIRE_BASE(NodeProto, 1, 2, 3, 4, 5, 7, 9) {
  ONNXWIRE_MESSAGE(NodeProto)

  /// The values that it reads, by name. An optional one that is left out is "".
  ONNXWIRE_STRINGS(1, input, Input)
  // input_size() add_input() set_input() mutable_input() clear_input()

  /// The values that it makes, by name. An optional one that is left out is "".
  ONNXWIRE_STRINGS(2, output, Output)
  // output_size() add_output() set_output() mutable_output() clear_output()

  /// A label for people and tools. Nodes are connected by their values, not by this.
  ONNXWIRE_STRING(3, name, Name)  // has_name() set_name() clear_name()

  /// The operator or function that it calls, such as "Conv".
  ONNXWIRE_STRING(4, op_type, OpType)  // has_op_type() set_op_type() clear_op_type()

  /// The constants of this call.
  ONNXWIRE_CHILDREN(5, AttributeProto, attribute, Attribute)
  // attribute_size() add_attribute() mutable_attribute() clear_attribute()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(6, doc_string, DocString)  // has_doc_string() set_doc_string() clear_doc_string()

  /// The operator set that `op_type` comes from. Empty for the standard one.
  ONNXWIRE_STRING(7, domain, Domain)  // has_domain() set_domain() clear_domain()

  /// Chooses among the model's functions of one domain and name.
  ONNXWIRE_STRING(8, overload, Overload)  // has_overload() set_overload() clear_overload()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(9, StringStringEntryProto, metadata_props, MetadataProps)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()

  /// How it is spread over devices, under each configuration.
  ONNXWIRE_CHILDREN(10, NodeDeviceConfigurationProto, device_configurations, DeviceConfigurations)
  // device_configurations_size() add_device_configurations() mutable_device_configurations()
  // clear_device_configurations()
};

/// Names the tensors that hold another tensor's quantization parameters.
class TensorAnnotation final : public ONNXWIRE_BASE(TensorAnnotation, 1, 2) {
  ONNXWIRE_MESSAGE(TensorAnnotation)

  /// The quantized tensor.
  ONNXWIRE_STRING(1, tensor_name, TensorName)
  // has_tensor_name() set_tensor_name() clear_tensor_name()

  /// From a role, such as "SCALE_TENSOR", to the name of the tensor that plays it.
  ONNXWIRE_CHILDREN(2, StringStringEntryProto, quant_parameter_tensor_names,
                    QuantParameterTensorNames)
  // quant_parameter_tensor_names_size() add_quant_parameter_tensor_names()
  // mutable_quant_parameter_tensor_names() clear_quant_parameter_tensor_names()
};

/// Nodes in order of execution, with their inputs, outputs and weights.
class GraphProto final : public ONNXWIRE_BASE(GraphProto, 1, 2, 5, 11, 12, 13) {
  ONNXWIRE_MESSAGE(GraphProto)

  /// The work, with each node after those whose outputs it reads.
  ONNXWIRE_CHILDREN(1, NodeProto, node, Node)  // node_size() add_node() mutable_node() clear_node()

  /// A label, which a valid graph must have.
  ONNXWIRE_STRING(2, name, Name)  // has_name() set_name() clear_name()

  /// The weights and other constants. One that is named like an input is that input's default.
  ONNXWIRE_CHILDREN(5, TensorProto, initializer, Initializer)
  // initializer_size() add_initializer() mutable_initializer() clear_initializer()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(10, doc_string, DocString)
  // has_doc_string() set_doc_string() clear_doc_string()

  /// The values that the caller supplies.
  ONNXWIRE_CHILDREN(11, ValueInfoProto, input, Input)
  // input_size() add_input() mutable_input() clear_input()

  /// The values that the caller gets back.
  ONNXWIRE_CHILDREN(12, ValueInfoProto, output, Output)
  // output_size() add_output() mutable_output() clear_output()

  /// Types and shapes of the values in between, as far as they are known.
  ONNXWIRE_CHILDREN(13, ValueInfoProto, value_info, ValueInfo)
  // value_info_size() add_value_info() mutable_value_info() clear_value_info()

  /// Where quantized tensors have their scales and zero points.
  ONNXWIRE_CHILDREN(14, TensorAnnotation, quantization_annotation, QuantizationAnnotation)
  // quantization_annotation_size() add_quantization_annotation() mutable_quantization_annotation()
  // clear_quantization_annotation()

  /// Constants in sparse form. Each goes by the name of its `values`.
  ONNXWIRE_CHILDREN(15, SparseTensorProto, sparse_initializer, SparseInitializer)
  // sparse_initializer_size() add_sparse_initializer() mutable_sparse_initializer()
  // clear_sparse_initializer()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(16, StringStringEntryProto, metadata_props, MetadataProps)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()
};
