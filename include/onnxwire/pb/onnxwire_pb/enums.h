// The stand-in's enums, with all that protoc declares beside them and in their messages.
// Only messages.h includes this, inside the namespace of the classes.

// <windows.h> defines OPTIONAL.
#pragma push_macro("OPTIONAL")
#undef OPTIONAL

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,bugprone-branch-clone)

#define ONNXWIRE_PB_PLUS_ONE(name, number) +1

/// `Limit` starts the names of the limits. Every enum counts from zero.
#define ONNXWIRE_PB_ENUM(Enum, Limit, schema_name, VALUES, ENUMERATOR)     \
  enum Enum : int { VALUES(ENUMERATOR) };                                  \
  constexpr int Limit##_ARRAYSIZE = 0 VALUES(ONNXWIRE_PB_PLUS_ONE);        \
  constexpr Enum Limit##_MIN = static_cast<Enum>(0);                       \
  constexpr Enum Limit##_MAX = static_cast<Enum>(Limit##_ARRAYSIZE - 1);   \
  inline const ::google::protobuf::EnumDescriptor* Enum##_descriptor() {   \
    return onnxwire_pb::describe_enum(onnxwire_pb::family(), schema_name); \
  }                                                                        \
  inline bool Enum##_IsValid(int v) { return v >= 0 && v <= Limit##_MAX; } \
  inline const std::string& Enum##_Name(int v) {                           \
    return onnxwire_pb::value_name(Enum##_descriptor(), v);                \
  }                                                                        \
  inline bool Enum##_Parse(onnxwire_pb::TextArgument name, Enum* v) {      \
    return onnxwire_pb::parse_value(Enum##_descriptor(), name, v);         \
  }

// Before C++17 a constant whose address is taken needs a definition, and a header can give one only
// to the member of a template.
#define ONNXWIRE_PB_CONSTANT(name, number) static constexpr Value name = static_cast<Value>(number);
#if defined(__cpp_inline_variables)
#define ONNXWIRE_PB_DEFINE(Type, name)
#else
#define ONNXWIRE_PB_DEFINE(Type, name) \
  template <class Next>                \
  constexpr Type Members<Next>::name;
#endif
#define ONNXWIRE_PB_DEFINE_CONSTANT(name, number) ONNXWIRE_PB_DEFINE(Value, name)

/// Also makes `Members`, a base that puts the enum's names into its message.
#define ONNXWIRE_PB_NESTED_ENUM(Owner, Enum, VALUES, ENUMERATOR)                                  \
  ONNXWIRE_PB_ENUM(Owner##_##Enum, Owner##_##Enum##_##Enum, #Owner "." #Enum, VALUES, ENUMERATOR) \
  namespace onnxwire_pb {                                                                         \
  namespace Owner##Enum {                                                                         \
    using Value = Owner##_##Enum;                                                                 \
    template <class Next>                                                                         \
    struct Members : Next {                                                                       \
      using Enum = Value;                                                                         \
      VALUES(ONNXWIRE_PB_CONSTANT)                                                                \
      static constexpr Value Enum##_MIN = Owner##_##Enum##_##Enum##_MIN;                          \
      static constexpr Value Enum##_MAX = Owner##_##Enum##_##Enum##_MAX;                          \
      static constexpr int Enum##_ARRAYSIZE = Enum##_MAX + 1;                                     \
      static const ::google::protobuf::EnumDescriptor* Enum##_descriptor() {                      \
        return Owner##_##Enum##_descriptor();                                                     \
      }                                                                                           \
      static bool Enum##_IsValid(int v) { return Owner##_##Enum##_IsValid(v); }                   \
      static const std::string& Enum##_Name(int v) { return Owner##_##Enum##_Name(v); }           \
      static bool Enum##_Parse(TextArgument name, Value* v) {                                     \
        return Owner##_##Enum##_Parse(name, v);                                                   \
      }                                                                                           \
    };                                                                                            \
    VALUES(ONNXWIRE_PB_DEFINE_CONSTANT)                                                           \
    ONNXWIRE_PB_DEFINE(Value, Enum##_MIN)                                                         \
    ONNXWIRE_PB_DEFINE(Value, Enum##_MAX)                                                         \
    ONNXWIRE_PB_DEFINE(int, Enum##_ARRAYSIZE)                                                     \
  }                                                                                               \
  }

#define ONNXWIRE_PB_VALUE(name, number) name = number,
#define ONNXWIRE_PB_ATTRIBUTE_TYPE(name, number) AttributeProto_AttributeType_##name = number,
#define ONNXWIRE_PB_DATA_TYPE(name, number) TensorProto_DataType_##name = number,
#define ONNXWIRE_PB_LOCATION(name, number) TensorProto_DataLocation_##name = number,
#define ONNXWIRE_PB_SEQUENCE_TYPE(name, number) SequenceProto_DataType_##name = number,
#define ONNXWIRE_PB_OPTIONAL_TYPE(name, number) OptionalProto_DataType_##name = number,

// Exporters write IR_VERSION, the last value, into models. So a build can keep that of its .proto.
// The default is what `make_model` writes, as runtimes refuse a version newer than they are.
#ifndef ONNXWIRE_PB_IR_VERSION
#define ONNXWIRE_PB_IR_VERSION 13
#endif
namespace onnxwire_pb {
constexpr int version_count = 0 ONNXWIRE_IR_VERSIONS(ONNXWIRE_PB_PLUS_ONE);
}
#define ONNXWIRE_PB_VERSION(name, number) \
  name = number + 1 < onnxwire_pb::version_count ? number : ONNXWIRE_PB_IR_VERSION,

ONNXWIRE_PB_ENUM(Version, Version, "Version", ONNXWIRE_IR_VERSIONS, ONNXWIRE_PB_VERSION)
ONNXWIRE_PB_ENUM(OperatorStatus, OperatorStatus, "OperatorStatus", ONNXWIRE_OPERATOR_STATUSES,
                 ONNXWIRE_PB_VALUE)
ONNXWIRE_PB_NESTED_ENUM(AttributeProto, AttributeType, ONNXWIRE_ATTRIBUTE_TYPES,
                        ONNXWIRE_PB_ATTRIBUTE_TYPE)
ONNXWIRE_PB_NESTED_ENUM(TensorProto, DataType, ONNXWIRE_TENSOR_DATA_TYPES, ONNXWIRE_PB_DATA_TYPE)
ONNXWIRE_PB_NESTED_ENUM(TensorProto, DataLocation, ONNXWIRE_DATA_LOCATIONS, ONNXWIRE_PB_LOCATION)
ONNXWIRE_PB_NESTED_ENUM(SequenceProto, DataType, ONNXWIRE_CONTAINER_DATA_TYPES,
                        ONNXWIRE_PB_SEQUENCE_TYPE)
ONNXWIRE_PB_NESTED_ENUM(OptionalProto, DataType, ONNXWIRE_CONTAINER_DATA_TYPES,
                        ONNXWIRE_PB_OPTIONAL_TYPE)

// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,bugprone-branch-clone)

#pragma pop_macro("OPTIONAL")

namespace onnxwire_pb {

/// The base class of `Type`, with the names of its enums.
template <class Type>
struct Base {
  using type = MessageBase;
};
template <>
struct Base<AttributeProto> {
  using type = AttributeProtoAttributeType::Members<MessageBase>;
};
template <>
struct Base<TensorProto> {
  using type = TensorProtoDataType::Members<TensorProtoDataLocation::Members<MessageBase>>;
};
template <>
struct Base<SequenceProto> {
  using type = SequenceProtoDataType::Members<MessageBase>;
};
template <>
struct Base<OptionalProto> {
  using type = OptionalProtoDataType::Members<MessageBase>;
};

}  // namespace onnxwire_pb
