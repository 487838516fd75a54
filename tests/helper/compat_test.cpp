// compat.hpp in a chosen namespace, after the macro that <windows.h> defines.
#define OPTIONAL
#define ONNXWIRE_COMPAT_NAMESPACE vendor::onnx
#include "onnxwire/compat.hpp"
#if !defined(OPTIONAL)
#error "compat.hpp must leave OPTIONAL as it found it"
#endif
#undef OPTIONAL

#include <type_traits>

#include "support/catch.hpp"

namespace vendor::onnx {
namespace {

static_assert(std::is_same_v<TensorProto_Segment, onnxwire::TensorProto::Segment>);
static_assert(SequenceProto_DataType_OPTIONAL == 5 && OptionalProto_DataType_MAP == 4);
static_assert(TensorProto_DataLocation_EXTERNAL == TensorProto::EXTERNAL);
static_assert(TensorProto_DataType_DataType_MIN == TensorProto::DataType_MIN);
static_assert(TensorProto_DataType_DataType_MAX == TensorProto::DataType_MAX);
static_assert(TensorProto_DataType_DataType_ARRAYSIZE == 29 &&
              TensorProto::DataType_ARRAYSIZE == 29);
static_assert(AttributeProto_AttributeType_MAX == AttributeProto::AttributeType_MAX);
static_assert(TensorProto_DataLocation_ARRAYSIZE == TensorProto::DataLocation_ARRAYSIZE);
static_assert(SequenceProto_DataType_MAX == SequenceProto::DataType_MAX);
static_assert(Version_MIN == 0 && Version_MAX == IR_VERSION && Version_ARRAYSIZE == 15);
static_assert(OperatorStatus_MAX == STABLE && OperatorStatus_ARRAYSIZE == 2);

TEST_CASE("compat.hpp names, parses and validates enum values") {
  CHECK(TensorProto_DataType_Name(TensorProto_DataType_BFLOAT16) == "BFLOAT16");
  CHECK(SequenceProto_DataType_Name(5) == "OPTIONAL");
  CHECK(Version_Name(3) == "IR_VERSION_2017_11_3");
  CHECK(OperatorStatus_Name(2).empty());
  CHECK(TensorProto_DataLocation_IsValid(1));
  CHECK_FALSE(TensorProto_DataLocation_IsValid(2));

  AttributeProto_AttributeType type = AttributeProto_AttributeType_UNDEFINED;
  CHECK(AttributeProto_AttributeType_Parse("INTS", &type));
  CHECK_FALSE(AttributeProto_AttributeType_Parse("ints", &type));
  CHECK(type == AttributeProto_AttributeType_INTS);
}

}  // namespace
}  // namespace vendor::onnx
