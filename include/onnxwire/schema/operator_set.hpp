// Descriptions of operator sets.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/model.hpp"

#define ONNXWIRE_OPERATOR_STATUSES(X) \
  X(EXPERIMENTAL, 0)                  \
  X(STABLE, 1)

namespace onnxwire {

enum OperatorStatus : int { ONNXWIRE_OPERATOR_STATUSES(ONNXWIRE_ENUMERATOR) };
ONNXWIRE_ENUM_TABLE(OperatorStatus, "OperatorStatus", ONNXWIRE_OPERATOR_STATUSES);

/// One version of one operator.
class OperatorProto final : public detail::MessageOf<OperatorProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(OperatorProto)
  ONNXWIRE_STRING(1, op_type)
  ONNXWIRE_NUMBER(2, std::int64_t, since_version)
  ONNXWIRE_ENUM(3, OperatorStatus, status)
  ONNXWIRE_STRING(10, doc_string)
};

/// The operators of one domain at one version.
class OperatorSetProto final : public detail::MessageOf<OperatorSetProto, 8> {
  ONNXWIRE_MESSAGE(OperatorSetProto)
  ONNXWIRE_STRING(1, magic)
  ONNXWIRE_NUMBER(2, std::int64_t, ir_version)
  ONNXWIRE_STRING(3, ir_version_prerelease)
  ONNXWIRE_STRING(4, domain)
  ONNXWIRE_NUMBER(5, std::int64_t, opset_version)
  ONNXWIRE_STRING(6, doc_string)
  ONNXWIRE_STRING(7, ir_build_metadata)
  ONNXWIRE_CHILDREN(8, OperatorProto, operator_)
  ONNXWIRE_CHILDREN(9, FunctionProto, functions)
};

}  // namespace onnxwire
