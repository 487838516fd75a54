// The model and what stands beside its graph.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/graph.hpp"

#define ONNXWIRE_IR_VERSIONS(X) \
  X(_START_VERSION, 0)          \
  X(IR_VERSION_2017_10_10, 1)   \
  X(IR_VERSION_2017_10_30, 2)   \
  X(IR_VERSION_2017_11_3, 3)    \
  X(IR_VERSION_2019_1_22, 4)    \
  X(IR_VERSION_2019_3_18, 5)    \
  X(IR_VERSION_2019_9_19, 6)    \
  X(IR_VERSION_2020_5_8, 7)     \
  X(IR_VERSION_2021_7_30, 8)    \
  X(IR_VERSION_2023_5_5, 9)     \
  X(IR_VERSION_2024_3_25, 10)   \
  X(IR_VERSION_2025_05_12, 11)  \
  X(IR_VERSION_2025_08_26, 12)  \
  X(IR_VERSION_2025_11_06, 13)  \
  X(IR_VERSION, 14)

namespace onnxwire {

/// The versions of the file format. `IR_VERSION` is the newest that this release knows.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the schema names the first value so.
enum Version : int { ONNXWIRE_IR_VERSIONS(ONNXWIRE_ENUMERATOR) };
ONNXWIRE_ENUM_TABLE(Version, "Version", ONNXWIRE_IR_VERSIONS);

/// The standard operators' domain has two spellings.
constexpr bool is_default_domain(std::string_view domain) noexcept {
  return domain.empty() || domain == "ai.onnx";
}

/// The version of one domain's operators.
class OperatorSetIdProto final : public detail::MessageOf<OperatorSetIdProto, 1, 2> {
  ONNXWIRE_MESSAGE(OperatorSetIdProto)

  /// Whose operators, such as "ai.onnx.ml". Empty for the standard ones.
  ONNXWIRE_STRING(1, domain)  // has_domain() set_domain() clear_domain()

  /// The opset. Each operator is taken as it stood at this version.
  ONNXWIRE_NUMBER(2, std::int64_t, version)  // has_version() set_version() clear_version()
};

/// An operator defined by a body of nodes.
class FunctionProto final : public detail::MessageOf<FunctionProto, 1, 4, 5, 7, 10> {
  ONNXWIRE_MESSAGE(FunctionProto)

  /// What a calling node gives as its `op_type`.
  ONNXWIRE_STRING(1, name)  // has_name() set_name() clear_name()

  /// The body's names for the caller's inputs.
  ONNXWIRE_STRINGS(4, input)  // input_size() add_input() set_input() mutable_input() clear_input()

  /// The body's names for the caller's outputs.
  ONNXWIRE_STRINGS(5, output)
  // output_size() add_output() set_output() mutable_output() clear_output()

  /// The names of the attributes that have no default.
  ONNXWIRE_STRINGS(6, attribute)
  // attribute_size() add_attribute() set_attribute() mutable_attribute() clear_attribute()

  /// The body, with each node after those whose outputs it reads.
  ONNXWIRE_CHILDREN(7, NodeProto, node)  // node_size() add_node() mutable_node() clear_node()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(8, doc_string)  // has_doc_string() set_doc_string() clear_doc_string()

  /// The operator sets that the body uses.
  ONNXWIRE_CHILDREN(9, OperatorSetIdProto, opset_import)
  // opset_import_size() add_opset_import() mutable_opset_import() clear_opset_import()

  /// What a calling node gives as its `domain`.
  ONNXWIRE_STRING(10, domain)  // has_domain() set_domain() clear_domain()

  /// The attributes that have a default, each holding it.
  ONNXWIRE_CHILDREN(11, AttributeProto, attribute_proto)
  // attribute_proto_size() add_attribute_proto() mutable_attribute_proto() clear_attribute_proto()

  /// Types and shapes of the body's values, as far as they are known.
  ONNXWIRE_CHILDREN(12, ValueInfoProto, value_info)
  // value_info_size() add_value_info() mutable_value_info() clear_value_info()

  /// What a calling node gives as its `overload`.
  ONNXWIRE_STRING(13, overload)  // has_overload() set_overload() clear_overload()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(14, StringStringEntryProto, metadata_props)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()
};

/// Graphs that initialize and update a model's weights.
class TrainingInfoProto final : public detail::MessageOf<TrainingInfoProto, 1, 2> {
  ONNXWIRE_MESSAGE(TrainingInfoProto)

  /// Computes the weights that training starts from.
  ONNXWIRE_CHILD(1, GraphProto, initialization)
  // has_initialization() mutable_initialization() clear_initialization()

  /// One step of training. It runs joined to the main graph.
  ONNXWIRE_CHILD(2, GraphProto, algorithm)  // has_algorithm() mutable_algorithm() clear_algorithm()

  /// From an initializer's name to the output of `initialization` that sets it.
  ONNXWIRE_CHILDREN(3, StringStringEntryProto, initialization_binding)
  // initialization_binding_size() add_initialization_binding() mutable_initialization_binding()
  // clear_initialization_binding()

  /// From an initializer's name to the output that replaces it after a step.
  ONNXWIRE_CHILDREN(4, StringStringEntryProto, update_binding)
  // update_binding_size() add_update_binding() mutable_update_binding() clear_update_binding()
};

/// The root of an .onnx file.
class ModelProto final : public detail::MessageOf<ModelProto, 1, 7, 8> {
  ONNXWIRE_MESSAGE(ModelProto)

  /// The Version of the file format. Operators are versioned by `opset_import`.
  ONNXWIRE_NUMBER(1, std::int64_t, ir_version)
  // has_ir_version() set_ir_version() clear_ir_version()

  /// The tool that wrote the model.
  ONNXWIRE_STRING(2, producer_name)
  // has_producer_name() set_producer_name() clear_producer_name()

  /// That tool's version.
  ONNXWIRE_STRING(3, producer_version)
  // has_producer_version() set_producer_version() clear_producer_version()

  /// Whose model it is, such as "com.example".
  ONNXWIRE_STRING(4, domain)  // has_domain() set_domain() clear_domain()

  /// The author's own number for this edition of the model.
  ONNXWIRE_NUMBER(5, std::int64_t, model_version)
  // has_model_version() set_model_version() clear_model_version()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(6, doc_string)  // has_doc_string() set_doc_string() clear_doc_string()

  /// The main graph: what running the model computes.
  ONNXWIRE_CHILD(7, GraphProto, graph)  // has_graph() mutable_graph() clear_graph()

  /// The version of each operator set that the nodes use.
  ONNXWIRE_CHILDREN(8, OperatorSetIdProto, opset_import)
  // opset_import_size() add_opset_import() mutable_opset_import() clear_opset_import()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(14, StringStringEntryProto, metadata_props)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()

  /// How to train the model, if the file says.
  ONNXWIRE_CHILDREN(20, TrainingInfoProto, training_info)
  // training_info_size() add_training_info() mutable_training_info() clear_training_info()

  /// Operators that the model defines for itself.
  ONNXWIRE_CHILDREN(25, FunctionProto, functions)
  // functions_size() add_functions() mutable_functions() clear_functions()

  /// The sets of devices that it can be spread over.
  ONNXWIRE_CHILDREN(26, DeviceConfigurationProto, configuration)
  // configuration_size() add_configuration() mutable_configuration() clear_configuration()
};

}  // namespace onnxwire
