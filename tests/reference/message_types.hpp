// Every message type, for code that is compiled against both the generated classes and ours.
#pragma once

#include <string_view>
#include <type_traits>

/// Calls `visit` with a `std::type_identity` of the type in namespace `schema` that has this name.
template <class Visit>
static void with_message_type(std::string_view name, Visit visit) {
  if (name == "ModelProto") visit(std::type_identity<schema::ModelProto>());
  if (name == "GraphProto") visit(std::type_identity<schema::GraphProto>());
  if (name == "NodeProto") visit(std::type_identity<schema::NodeProto>());
  if (name == "AttributeProto") visit(std::type_identity<schema::AttributeProto>());
  if (name == "TensorProto") visit(std::type_identity<schema::TensorProto>());
  if (name == "TensorProto.Segment") visit(std::type_identity<schema::TensorProto::Segment>());
  if (name == "SparseTensorProto") visit(std::type_identity<schema::SparseTensorProto>());
  if (name == "ValueInfoProto") visit(std::type_identity<schema::ValueInfoProto>());
  if (name == "TypeProto") visit(std::type_identity<schema::TypeProto>());
  if (name == "TypeProto.Tensor") visit(std::type_identity<schema::TypeProto::Tensor>());
  if (name == "TypeProto.Sequence") visit(std::type_identity<schema::TypeProto::Sequence>());
  if (name == "TypeProto.Map") visit(std::type_identity<schema::TypeProto::Map>());
  if (name == "TypeProto.Optional") visit(std::type_identity<schema::TypeProto::Optional>());
  if (name == "TypeProto.SparseTensor")
    visit(std::type_identity<schema::TypeProto::SparseTensor>());
  if (name == "TypeProto.Opaque") visit(std::type_identity<schema::TypeProto::Opaque>());
  if (name == "TensorShapeProto") visit(std::type_identity<schema::TensorShapeProto>());
  if (name == "TensorShapeProto.Dimension")
    visit(std::type_identity<schema::TensorShapeProto::Dimension>());
  if (name == "FunctionProto") visit(std::type_identity<schema::FunctionProto>());
  if (name == "TrainingInfoProto") visit(std::type_identity<schema::TrainingInfoProto>());
  if (name == "TensorAnnotation") visit(std::type_identity<schema::TensorAnnotation>());
  if (name == "OperatorSetIdProto") visit(std::type_identity<schema::OperatorSetIdProto>());
  if (name == "StringStringEntryProto") visit(std::type_identity<schema::StringStringEntryProto>());
  if (name == "DeviceConfigurationProto")
    visit(std::type_identity<schema::DeviceConfigurationProto>());
  if (name == "NodeDeviceConfigurationProto")
    visit(std::type_identity<schema::NodeDeviceConfigurationProto>());
  if (name == "ShardingSpecProto") visit(std::type_identity<schema::ShardingSpecProto>());
  if (name == "ShardedDimProto") visit(std::type_identity<schema::ShardedDimProto>());
  if (name == "SimpleShardedDimProto") visit(std::type_identity<schema::SimpleShardedDimProto>());
  if (name == "IntIntListEntryProto") visit(std::type_identity<schema::IntIntListEntryProto>());
  if (name == "OperatorSetProto") visit(std::type_identity<schema::OperatorSetProto>());
  if (name == "OperatorProto") visit(std::type_identity<schema::OperatorProto>());
  if (name == "SequenceProto") visit(std::type_identity<schema::SequenceProto>());
  if (name == "MapProto") visit(std::type_identity<schema::MapProto>());
  if (name == "OptionalProto") visit(std::type_identity<schema::OptionalProto>());
}
