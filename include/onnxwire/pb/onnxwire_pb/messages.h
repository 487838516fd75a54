// The classes of onnx.pb.h, for C++11 and later.
//
// They go in the namespace ONNXWIRE_PB_NAMESPACE, which defaults to ONNX_NAMESPACE if that is
// defined, and otherwise to `onnx`. ONNXWIRE_PB_PROTO3 gives them the flavour of onnx.proto3.
// For one namespace, that must be the same in all of a program.
#pragma once

#include "../../schema/enum_values.hpp"
#include "accessors.h"

#ifndef ONNXWIRE_PB_NAMESPACE
#if defined(ONNX_NAMESPACE)
#define ONNXWIRE_PB_NAMESPACE ONNX_NAMESPACE
#else
#define ONNXWIRE_PB_NAMESPACE onnx
#endif
#endif

#define ONNXWIRE_PB_QUOTE(words) #words
#define ONNXWIRE_PB_SPELL(macro) ONNXWIRE_PB_QUOTE(macro)

namespace ONNXWIRE_PB_NAMESPACE {

#define ONNXWIRE_PB_DECLARE_CLASS(Type) class Type;  // NOLINT(bugprone-macro-parentheses)
ONNXWIRE_PB_MESSAGES(ONNXWIRE_PB_DECLARE_CLASS)
#undef ONNXWIRE_PB_DECLARE_CLASS

namespace onnxwire_pb {

using namespace ::onnxwire::detail::pb;

#ifdef ONNXWIRE_PB_PROTO3
constexpr bool proto3 = true;
#else
constexpr bool proto3 = false;
#endif

inline MessageLite* construct(MessageId id, void* memory);

// The names of types show the namespace as the user wrote it, not as the flags have renamed it.
#pragma push_macro("onnx")
#undef onnx
inline const Family& family() {
  static const Family classes = {
      ONNXWIRE_PB_SPELL(ONNXWIRE_PB_NAMESPACE), proto3, construct, {nullptr}};
  return classes;
}
#pragma pop_macro("onnx")

}  // namespace onnxwire_pb

#include "enums.h"
#include "fields.h"

inline ::google::protobuf::MessageLite* onnxwire_pb::construct(MessageId id, void* memory) {
  switch (id) {
#define ONNXWIRE_PB_CONSTRUCT(Type) \
  case MessageId::Type:             \
    return ::new (memory)(Type);
    ONNXWIRE_PB_MESSAGES(ONNXWIRE_PB_CONSTRUCT)
#undef ONNXWIRE_PB_CONSTRUCT
  }
  return nullptr;
}

}  // namespace ONNXWIRE_PB_NAMESPACE
