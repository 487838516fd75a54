// Descriptions of operator sets.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/enum_values.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

enum OperatorStatus : int { ONNXWIRE_OPERATOR_STATUSES(ONNXWIRE_ENUMERATOR) };
ONNXWIRE_ENUM_TABLE(OperatorStatus, "OperatorStatus", ONNXWIRE_OPERATOR_STATUSES);

#include "onnxwire/schema/operator_set.inc"

}  // namespace onnxwire
