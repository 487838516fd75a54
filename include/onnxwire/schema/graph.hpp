// Graphs, their nodes, and the nodes' attributes.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/device.hpp"
#include "onnxwire/schema/enum_values.hpp"
#include "onnxwire/schema/tensor.hpp"
#include "onnxwire/schema/type.hpp"

namespace onnxwire {

class GraphProto;

#include "onnxwire/schema/graph.inc"

ONNXWIRE_ENUM_TABLE(AttributeProto::AttributeType, "AttributeProto.AttributeType",
                    ONNXWIRE_ATTRIBUTE_TYPES);

}  // namespace onnxwire
