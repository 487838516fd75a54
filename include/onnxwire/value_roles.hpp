// What becomes of each value's numbers, which decides whether they may be rounded.
#pragma once

#include <vector>

#include "onnxwire/graph_editor.hpp"

namespace onnxwire {

/// Each has an entry for every value, by its `id`. They follow subgraphs and calls.
struct ValueRoles {
  // Whether such a number is computed from the value, however many nodes later.
  std::vector<bool> leads_to_angle, leads_to_divisor, leads_to_index;

  /// Whether it, or a copy of its elements, is used as neither a table nor a factor of a product.
  std::vector<bool> has_other_use;
};

ONNXWIRE_API ValueRoles find_value_roles(const GraphEditor& graph);

/// Whether shapes may follow from a dense constant's elements, as from a Reshape's or a Resize's.
inline bool may_decide_shapes(const GraphValue& weight, const ValueRoles& roles) {
  const std::int32_t type = weight.constant->data_type();
  return weight.constant->dims_size() <= 1 &&
         (type == TensorProto::INT64 || type == TensorProto::BOOL ||
          roles.leads_to_index[weight.id]);
}

}  // namespace onnxwire
