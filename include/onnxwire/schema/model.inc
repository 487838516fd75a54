// The model and what stands beside its graph.
// Both model.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// The version of one domain's operators.
class OperatorSetIdProto final : public ONNXWIRE_BASE(OperatorSetIdProto, 1, 2) {
  ONNXWIRE_MESSAGE(OperatorSetIdProto)

  /// Whose operators, such as "ai.onnx.ml". Empty for the standard ones.
  ONNXWIRE_STRING(1, domain, Domain)  // has_domain() set_domain() clear_domain()

  /// The opset. Each operator is taken as it stood at this version.
  ONNXWIRE_NUMBER(2, std::int64_t, version, Version)  // has_version() set_version() clear_version()
};

/// An operator defined by a body of nodes.
class FunctionProto final : public ONNXWIRE_BASE(FunctionProto, 1, 4, 5, 7, 10) {
  ONNXWIRE_MESSAGE(FunctionProto)

  /// What a calling node gives as its `op_type`.
  ONNXWIRE_STRING(1, name, Name)  // has_name() set_name() clear_name()

  /// The body's names for the caller's inputs.
  ONNXWIRE_STRINGS(4, input, Input)
  // input_size() add_input() set_input() mutable_input() clear_input()

  /// The body's names for the caller's outputs.
  ONNXWIRE_STRINGS(5, output, Output)
  // output_size() add_output() set_output() mutable_output() clear_output()

  /// The names of the attributes that have no default.
  ONNXWIRE_STRINGS(6, attribute, Attribute)
  // attribute_size() add_attribute() set_attribute() mutable_attribute() clear_attribute()

  /// The body, with each node after those whose outputs it reads.
  ONNXWIRE_CHILDREN(7, NodeProto, node, Node)  // node_size() add_node() mutable_node() clear_node()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(8, doc_string, DocString)  // has_doc_string() set_doc_string() clear_doc_string()

  /// The operator sets that the body uses.
  ONNXWIRE_CHILDREN(9, OperatorSetIdProto, opset_import, OpsetImport)
  // opset_import_size() add_opset_import() mutable_opset_import() clear_opset_import()

  /// What a calling node gives as its `domain`.
  ONNXWIRE_STRING(10, domain, Domain)  // has_domain() set_domain() clear_domain()

  /// The attributes that have a default, each holding it.
  ONNXWIRE_CHILDREN(11, AttributeProto, attribute_proto, AttributeProto)
  // attribute_proto_size() add_attribute_proto() mutable_attribute_proto() clear_attribute_proto()

  /// Types and shapes of the body's values, as far as they are known.
  ONNXWIRE_CHILDREN(12, ValueInfoProto, value_info, ValueInfo)
  // value_info_size() add_value_info() mutable_value_info() clear_value_info()

  /// What a calling node gives as its `overload`.
  ONNXWIRE_STRING(13, overload, Overload)  // has_overload() set_overload() clear_overload()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(14, StringStringEntryProto, metadata_props, MetadataProps)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()
};

/// Graphs that initialize and update a model's weights.
class TrainingInfoProto final : public ONNXWIRE_BASE(TrainingInfoProto, 1, 2) {
  ONNXWIRE_MESSAGE(TrainingInfoProto)

  /// Computes the weights that training starts from.
  ONNXWIRE_CHILD(1, GraphProto, initialization, Initialization)
  // has_initialization() mutable_initialization() clear_initialization()

  /// One step of training. It runs joined to the main graph.
  ONNXWIRE_CHILD(2, GraphProto, algorithm, Algorithm)
  // has_algorithm() mutable_algorithm() clear_algorithm()

  /// From an initializer's name to the output of `initialization` that sets it.
  ONNXWIRE_CHILDREN(3, StringStringEntryProto, initialization_binding, InitializationBinding)
  // initialization_binding_size() add_initialization_binding() mutable_initialization_binding()
  // clear_initialization_binding()

  /// From an initializer's name to the output that replaces it after a step.
  ONNXWIRE_CHILDREN(4, StringStringEntryProto, update_binding, UpdateBinding)
  // update_binding_size() add_update_binding() mutable_update_binding() clear_update_binding()
};

/// The root of an .onnx file.
class ModelProto final : public ONNXWIRE_BASE(ModelProto, 1, 7, 8) {
  ONNXWIRE_MESSAGE(ModelProto)

  /// The Version of the file format. Operators are versioned by `opset_import`.
  ONNXWIRE_NUMBER(1, std::int64_t, ir_version, IrVersion)
  // has_ir_version() set_ir_version() clear_ir_version()

  /// The tool that wrote the model.
  ONNXWIRE_STRING(2, producer_name, ProducerName)
  // has_producer_name() set_producer_name() clear_producer_name()

  /// That tool's version.
  ONNXWIRE_STRING(3, producer_version, ProducerVersion)
  // has_producer_version() set_producer_version() clear_producer_version()

  /// Whose model it is, such as "com.example".
  ONNXWIRE_STRING(4, domain, Domain)  // has_domain() set_domain() clear_domain()

  /// The author's own number for this edition of the model.
  ONNXWIRE_NUMBER(5, std::int64_t, model_version, ModelVersion)
  // has_model_version() set_model_version() clear_model_version()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(6, doc_string, DocString)  // has_doc_string() set_doc_string() clear_doc_string()

  /// The main graph: what running the model computes.
  ONNXWIRE_CHILD(7, GraphProto, graph, Graph)  // has_graph() mutable_graph() clear_graph()

  /// The version of each operator set that the nodes use.
  ONNXWIRE_CHILDREN(8, OperatorSetIdProto, opset_import, OpsetImport)
  // opset_import_size() add_opset_import() mutable_opset_import() clear_opset_import()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(14, StringStringEntryProto, metadata_props, MetadataProps)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()

  /// How to train the model, if the file says.
  ONNXWIRE_CHILDREN(20, TrainingInfoProto, training_info, TrainingInfo)
  // training_info_size() add_training_info() mutable_training_info() clear_training_info()

  /// Operators that the model defines for itself.
  ONNXWIRE_CHILDREN(25, FunctionProto, functions, Functions)
  // functions_size() add_functions() mutable_functions() clear_functions()

  /// The sets of devices that it can be spread over.
  ONNXWIRE_CHILDREN(26, DeviceConfigurationProto, configuration, Configuration)
  // configuration_size() add_configuration() mutable_configuration() clear_configuration()
};
