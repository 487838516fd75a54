// Saying which node or shape an error is about.
#pragma once

#include <string>

#include "onnxwire/error_text.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire {

/// Such as "the 'Relu' node that makes 'y'". Many nodes have no name, but nearly all have an
/// output.
inline std::string describe_node(const NodeProto& node) {
  const std::string kind = concat({"the ", quoted_name(node.op_type()), " node"});
  if (!node.name().empty()) return concat({kind, " ", quoted_name(node.name())});
  return node.output().empty() ? kind : concat({kind, " that makes ", quoted_name(node.output(0))});
}

/// Such as "[2, 3]".
inline std::string describe_dims(const Repeated<std::int64_t>& dims) {
  std::string text;
  for (const std::int64_t size : dims) text += concat({text.empty() ? "" : ", ", size});
  return concat({"[", text, "]"});
}

}  // namespace onnxwire
