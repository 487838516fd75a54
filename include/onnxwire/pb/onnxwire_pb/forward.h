// The stand-in's namespace, and the first declarations of its classes.
//
// One process may hold the real libprotobuf and libonnx too, so no symbol may have one of their
// names, be it `std::vector<onnx::NodeProto>` or a function of the user's. An inline namespace or
// an ABI tag cannot see to that, as projects write `namespace onnx { class NodeProto; }` before
// they include anything, or without doing so. Instead the build's flags define `onnx` and
// `protobuf` as other names, which holds from a file's first line and with every compiler.
#pragma once

#include "../../schema/message_list.hpp"

// The library's own symbols are in this namespace, whatever the flags.
#ifndef protobuf
#define protobuf onnxwire_protobuf  // NOLINT(readability-identifier-naming)
#endif

// Applies its argument to the flat name of every message, such as TypeProto_Tensor, by id.
#define ONNXWIRE_PB_MESSAGES(X) ONNXWIRE_MESSAGE_LIST(ONNXWIRE_PB_OUTER, ONNXWIRE_PB_INNER, X)
#define ONNXWIRE_PB_OUTER(X, Type) X(Type)
#define ONNXWIRE_PB_INNER(X, Outer, Type) X(Outer##_##Type)

namespace google {
namespace protobuf {

class Arena;
class Descriptor;
class EnumDescriptor;
class EnumValueDescriptor;
class FieldDescriptor;
class Message;
class MessageLite;
class Reflection;
template <class Element>
class RepeatedField;
template <class Element>
class RepeatedPtrField;

namespace io {
class CodedInputStream;
class CodedOutputStream;
class ZeroCopyInputStream;
class ZeroCopyOutputStream;
}  // namespace io

}  // namespace protobuf
}  // namespace google
