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
  ONNXWIRE_STRING(1, domain)
  ONNXWIRE_NUMBER(2, std::int64_t, version)
};

/// An operator defined by a body of nodes.
class FunctionProto final : public detail::MessageOf<FunctionProto, 1, 4, 5, 7, 10> {
  ONNXWIRE_MESSAGE(FunctionProto)
  ONNXWIRE_STRING(1, name)
  ONNXWIRE_STRINGS(4, input)
  ONNXWIRE_STRINGS(5, output)
  ONNXWIRE_STRINGS(6, attribute)
  ONNXWIRE_CHILDREN(7, NodeProto, node)
  ONNXWIRE_STRING(8, doc_string)
  ONNXWIRE_CHILDREN(9, OperatorSetIdProto, opset_import)
  ONNXWIRE_STRING(10, domain)
  ONNXWIRE_CHILDREN(11, AttributeProto, attribute_proto)
  ONNXWIRE_CHILDREN(12, ValueInfoProto, value_info)
  ONNXWIRE_STRING(13, overload)
  ONNXWIRE_CHILDREN(14, StringStringEntryProto, metadata_props)
};

/// Graphs that initialize and update a model's weights.
class TrainingInfoProto final : public detail::MessageOf<TrainingInfoProto, 1, 2> {
  ONNXWIRE_MESSAGE(TrainingInfoProto)
  ONNXWIRE_CHILD(1, GraphProto, initialization)
  ONNXWIRE_CHILD(2, GraphProto, algorithm)
  ONNXWIRE_CHILDREN(3, StringStringEntryProto, initialization_binding)
  ONNXWIRE_CHILDREN(4, StringStringEntryProto, update_binding)
};

/// The root of an .onnx file.
class ModelProto final : public detail::MessageOf<ModelProto, 1, 7, 8> {
  ONNXWIRE_MESSAGE(ModelProto)
  ONNXWIRE_NUMBER(1, std::int64_t, ir_version)
  ONNXWIRE_STRING(2, producer_name)
  ONNXWIRE_STRING(3, producer_version)
  ONNXWIRE_STRING(4, domain)
  ONNXWIRE_NUMBER(5, std::int64_t, model_version)
  ONNXWIRE_STRING(6, doc_string)
  ONNXWIRE_CHILD(7, GraphProto, graph)
  ONNXWIRE_CHILDREN(8, OperatorSetIdProto, opset_import)
  ONNXWIRE_CHILDREN(14, StringStringEntryProto, metadata_props)
  ONNXWIRE_CHILDREN(20, TrainingInfoProto, training_info)
  ONNXWIRE_CHILDREN(25, FunctionProto, functions)
  ONNXWIRE_CHILDREN(26, DeviceConfigurationProto, configuration)
};

}  // namespace onnxwire
