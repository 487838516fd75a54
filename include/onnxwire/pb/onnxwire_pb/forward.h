// The first declaration of each class whose name libprotobuf or libonnx uses too.
//
// Each gets an ABI tag, which goes into the name of every symbol that mentions the class, be it
// `std::vector<onnx::NodeProto>` or a function of the user's. So one process can hold both kinds.
// An inline namespace would do that too, but `namespace onnx { class NodeProto; }` would then
// declare another class. A tag must be on the first declaration, which is why the build's flags put
// this header before every file, of any language. Enums cannot have tags, and need none: what a
// template makes of one is the same code for both kinds.
#pragma once

#ifdef __cplusplus

#include "../../schema/message_list.hpp"

#if defined(__GNUC__)
#define ONNXWIRE_PB_TAG __attribute__((abi_tag("onnxwire")))
#else
#define ONNXWIRE_PB_TAG
#endif

// Applies its argument to the flat name of every message, such as TypeProto_Tensor, by id.
#define ONNXWIRE_PB_MESSAGES(X) ONNXWIRE_MESSAGE_LIST(ONNXWIRE_PB_OUTER, ONNXWIRE_PB_INNER, X)
#define ONNXWIRE_PB_OUTER(X, Type) X(Type)
#define ONNXWIRE_PB_INNER(X, Outer, Type) X(Outer##_##Type)

#define ONNXWIRE_PB_DECLARE_CLASS(Type) class ONNXWIRE_PB_TAG Type;

// For #if: whether a macro stands for the name `onnx`.
#define ONNXWIRE_PB_IS_ONNX(macro) ONNXWIRE_PB_PROBE(macro)
#define ONNXWIRE_PB_PROBE(name) ONNXWIRE_PB_SECOND_OF(ONNXWIRE_PB_PROBE_##name, 0, 0)
#define ONNXWIRE_PB_PROBE_onnx 0, 1
// MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument, unless it reads it again.
#define ONNXWIRE_PB_SECOND_OF(...) ONNXWIRE_PB_READ_AGAIN(ONNXWIRE_PB_SECOND(__VA_ARGS__))
#define ONNXWIRE_PB_READ_AGAIN(tokens) tokens
#define ONNXWIRE_PB_SECOND(first, second, ...) second

// A source file may choose another namespace after this, and messages.h then declares them there.
// It must not repeat them here: clang refuses a tag that follows a user's declaration without one.
#if defined(ONNXWIRE_PB_NAMESPACE)
#define ONNXWIRE_PB_DECLARED_IN(macro) 1
namespace ONNXWIRE_PB_NAMESPACE {
#elif defined(ONNX_NAMESPACE)
#define ONNXWIRE_PB_DECLARED_IN(macro)   \
  (ONNXWIRE_PB_FOLLOWS_ONNX_NAMESPACE || \
   (ONNXWIRE_PB_IS_ONNX(ONNX_NAMESPACE) && ONNXWIRE_PB_IS_ONNX(macro)))
namespace ONNX_NAMESPACE {
#else
#define ONNXWIRE_PB_DECLARED_IN ONNXWIRE_PB_IS_ONNX
namespace onnx {
#endif
ONNXWIRE_PB_MESSAGES(ONNXWIRE_PB_DECLARE_CLASS)
}

namespace google {
namespace protobuf {

class ONNXWIRE_PB_TAG Arena;
class ONNXWIRE_PB_TAG Descriptor;
class ONNXWIRE_PB_TAG EnumDescriptor;
class ONNXWIRE_PB_TAG EnumValueDescriptor;
class ONNXWIRE_PB_TAG FieldDescriptor;
class ONNXWIRE_PB_TAG Message;
class ONNXWIRE_PB_TAG MessageLite;
class ONNXWIRE_PB_TAG Reflection;
class ONNXWIRE_PB_TAG TextFormat;
template <class Element>
class ONNXWIRE_PB_TAG RepeatedField;
template <class Element>
class ONNXWIRE_PB_TAG RepeatedPtrField;

namespace io {
class ONNXWIRE_PB_TAG CodedInputStream;
class ONNXWIRE_PB_TAG CodedOutputStream;
class ONNXWIRE_PB_TAG ZeroCopyInputStream;
class ONNXWIRE_PB_TAG ZeroCopyOutputStream;
}  // namespace io

}  // namespace protobuf
}  // namespace google

#endif
