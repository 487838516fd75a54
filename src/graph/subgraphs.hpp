// Which of a node's subgraphs belong to which of its attributes.
#pragma once

#include <span>

#include "onnxwire/graph_index.hpp"

namespace onnxwire::detail {

inline std::size_t count_graphs(const AttributeProto& attribute) {
  return (attribute.has_g() ? 1 : 0) + attribute.graphs().size();
}

/// Takes the attribute's scopes off the front of `rest`: that of `g`, and then those of `graphs`.
/// Start with a node's `subgraphs` or a function's `defaults`, and pass each attribute in order.
inline std::span<const GraphScope> take_subgraphs(std::span<const GraphScope>& rest,
                                                  const AttributeProto& attribute) {
  const std::span<const GraphScope> own = rest.first(count_graphs(attribute));
  rest = rest.subspan(own.size());
  return own;
}

}  // namespace onnxwire::detail
