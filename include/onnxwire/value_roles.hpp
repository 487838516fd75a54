// What becomes of each value's numbers, which decides whether they may be rounded.
#pragma once

#include <vector>

#include "onnxwire/graph_editor.hpp"

namespace onnxwire {

/// Each has an entry for every value, by its `id`. They follow subgraphs and calls.
struct ValueRoles {
  // Whether such a number is computed from the value, however many nodes later.
  std::vector<bool> leads_to_angle, leads_to_divisor, leads_to_index;

  // How the value itself, or a copy of its elements, is used.
  std::vector<bool> is_table;
  std::vector<bool> has_other_use;  ///< Neither as a table nor as a factor of a product.
};

ONNXWIRE_API ValueRoles find_value_roles(const GraphEditor& graph);

}  // namespace onnxwire
