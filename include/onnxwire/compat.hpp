// The names that onnx.pb.h declares, for code written against it. docs/migration.md lists what
// still differs.
//
// They go in the namespace ONNXWIRE_COMPAT_NAMESPACE, which defaults to ONNX_NAMESPACE if that is
// defined, and otherwise to `onnx`. All are aliases or inline, and there is nothing more to link.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/schema.hpp"

#if !defined(ONNXWIRE_COMPAT_NAMESPACE)
#if defined(ONNX_NAMESPACE)
#define ONNXWIRE_COMPAT_NAMESPACE ONNX_NAMESPACE
#else
#define ONNXWIRE_COMPAT_NAMESPACE onnx
#endif
#endif

// <windows.h> defines OPTIONAL.
#pragma push_macro("OPTIONAL")
#undef OPTIONAL

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,misc-unused-using-decls)

/// What protoc declares beside an enum.
#define ONNXWIRE_COMPAT_ENUM(Flat, Enum)                                                   \
  using Flat = ::onnxwire::Enum;                                                           \
  inline constexpr Flat Flat##_MIN = ::onnxwire::enum_min<Flat>();                         \
  inline constexpr Flat Flat##_MAX = ::onnxwire::enum_max<Flat>();                         \
  inline constexpr int Flat##_ARRAYSIZE = Flat##_MAX + 1;                                  \
  inline bool Flat##_IsValid(int value) { return ::onnxwire::enum_is_valid<Flat>(value); } \
  inline std::string Flat##_Name(int value) {                                              \
    return std::string(::onnxwire::enum_name(static_cast<Flat>(value)));                   \
  }                                                                                        \
  inline bool Flat##_Parse(std::string_view name, Flat* value) {                           \
    return ::onnxwire::detail::parse_enum_into(name, value);                               \
  }

/// The limits of an enum inside a message have the enum's name in theirs twice.
#define ONNXWIRE_COMPAT_NESTED_ENUM(Owner, Enum)                              \
  ONNXWIRE_COMPAT_ENUM(Owner##_##Enum, Owner::Enum)                           \
  inline constexpr auto Owner##_##Enum##_##Enum##_MIN = Owner##_##Enum##_MIN; \
  inline constexpr auto Owner##_##Enum##_##Enum##_MAX = Owner##_##Enum##_MAX; \
  inline constexpr int Owner##_##Enum##_##Enum##_ARRAYSIZE = Owner##_##Enum##_ARRAYSIZE;

#define ONNXWIRE_COMPAT_VALUE(name, number) using ::onnxwire::name;
#define ONNXWIRE_COMPAT_ATTRIBUTE_TYPE(name, number) \
  inline constexpr auto AttributeProto_AttributeType_##name = AttributeProto::name;
#define ONNXWIRE_COMPAT_DATA_TYPE(name, number) \
  inline constexpr auto TensorProto_DataType_##name = TensorProto::name;
#define ONNXWIRE_COMPAT_DATA_LOCATION(name, number) \
  inline constexpr auto TensorProto_DataLocation_##name = TensorProto::name;
#define ONNXWIRE_COMPAT_CONTAINER_TYPE(name, number)                         \
  inline constexpr auto SequenceProto_DataType_##name = SequenceProto::name; \
  inline constexpr auto OptionalProto_DataType_##name = OptionalProto::name;

namespace ONNXWIRE_COMPAT_NAMESPACE {

// The linker sees other names than libonnx's, so a program can hold both.
inline namespace onnxwire_compat {

using ::onnxwire::AttributeProto;
using ::onnxwire::DeviceConfigurationProto;
using ::onnxwire::FunctionProto;
using ::onnxwire::GraphProto;
using ::onnxwire::IntIntListEntryProto;
using ::onnxwire::MapProto;
using ::onnxwire::ModelProto;
using ::onnxwire::NodeDeviceConfigurationProto;
using ::onnxwire::NodeProto;
using ::onnxwire::OperatorProto;
using ::onnxwire::OperatorSetIdProto;
using ::onnxwire::OperatorSetProto;
using ::onnxwire::OptionalProto;
using ::onnxwire::SequenceProto;
using ::onnxwire::ShardedDimProto;
using ::onnxwire::ShardingSpecProto;
using ::onnxwire::SimpleShardedDimProto;
using ::onnxwire::SparseTensorProto;
using ::onnxwire::StringStringEntryProto;
using ::onnxwire::TensorAnnotation;
using ::onnxwire::TensorProto;
using ::onnxwire::TensorShapeProto;
using ::onnxwire::TrainingInfoProto;
using ::onnxwire::TypeProto;
using ::onnxwire::ValueInfoProto;

using TensorProto_Segment = TensorProto::Segment;
using TensorShapeProto_Dimension = TensorShapeProto::Dimension;
using TypeProto_Map = TypeProto::Map;
using TypeProto_Opaque = TypeProto::Opaque;
using TypeProto_Optional = TypeProto::Optional;
using TypeProto_Sequence = TypeProto::Sequence;
using TypeProto_SparseTensor = TypeProto::SparseTensor;
using TypeProto_Tensor = TypeProto::Tensor;

ONNXWIRE_COMPAT_ENUM(Version, Version)
ONNXWIRE_COMPAT_ENUM(OperatorStatus, OperatorStatus)
ONNXWIRE_COMPAT_NESTED_ENUM(AttributeProto, AttributeType)
ONNXWIRE_COMPAT_NESTED_ENUM(TensorProto, DataType)
ONNXWIRE_COMPAT_NESTED_ENUM(TensorProto, DataLocation)
ONNXWIRE_COMPAT_NESTED_ENUM(SequenceProto, DataType)
ONNXWIRE_COMPAT_NESTED_ENUM(OptionalProto, DataType)

ONNXWIRE_IR_VERSIONS(ONNXWIRE_COMPAT_VALUE)
ONNXWIRE_OPERATOR_STATUSES(ONNXWIRE_COMPAT_VALUE)
ONNXWIRE_ATTRIBUTE_TYPES(ONNXWIRE_COMPAT_ATTRIBUTE_TYPE)
ONNXWIRE_TENSOR_DATA_TYPES(ONNXWIRE_COMPAT_DATA_TYPE)
ONNXWIRE_DATA_LOCATIONS(ONNXWIRE_COMPAT_DATA_LOCATION)
ONNXWIRE_CONTAINER_DATA_TYPES(ONNXWIRE_COMPAT_CONTAINER_TYPE)

}  // namespace onnxwire_compat
}  // namespace ONNXWIRE_COMPAT_NAMESPACE

// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,misc-unused-using-decls)

#undef ONNXWIRE_COMPAT_ENUM
#undef ONNXWIRE_COMPAT_NESTED_ENUM
#undef ONNXWIRE_COMPAT_VALUE
#undef ONNXWIRE_COMPAT_ATTRIBUTE_TYPE
#undef ONNXWIRE_COMPAT_DATA_TYPE
#undef ONNXWIRE_COMPAT_DATA_LOCATION
#undef ONNXWIRE_COMPAT_CONTAINER_TYPE

#pragma pop_macro("OPTIONAL")
