// Saying which node an error is about.
#pragma once

#include <string>

#include "base/strings.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire::detail {

/// Many nodes have no name, but nearly all have an output.
inline std::string describe_node(const NodeProto& node) {
  const std::string kind = concat({"the ", quoted_name(node.op_type()), " node"});
  if (!node.name().empty()) return concat({kind, " ", quoted_name(node.name())});
  return node.output().empty() ? kind : concat({kind, " that makes ", quoted_name(node.output(0))});
}

}  // namespace onnxwire::detail
