// Making nodes and graphs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/helper/list.hpp"

namespace onnxwire {

struct NodeOptions {
  std::string name = {};
  std::string doc_string = {};
  std::optional<std::string> domain = {};
  std::optional<std::string> overload = {};
};

/// The attributes are sorted by name, as Python sorts them. An omitted optional input is "".
///
///     make_node("Conv", {"x", "w"}, {"y"}, {{"pads", {1, 1, 1, 1}}, {"group", 1}}, {.name = "c"})
ONNXWIRE_API Document<NodeProto> make_node(std::string_view op_type,
                                           const ListOf<std::string_view>& inputs,
                                           const ListOf<std::string_view>& outputs,
                                           const ListOf<AttributeProto>& attributes = {},
                                           const NodeOptions& options = {});

struct GraphOptions {
  std::string doc_string = {};
  ListOf<ValueInfoProto> value_info = {};
  ListOf<SparseTensorProto> sparse_initializer = {};
};

/// Each list is braces, a range or a ListOf. Its messages are copied once, straight into the graph.
ONNXWIRE_API Document<GraphProto> make_graph(const detail::Parts<NodeProto>& nodes,
                                             std::string_view name,
                                             const detail::Parts<ValueInfoProto>& inputs,
                                             const detail::Parts<ValueInfoProto>& outputs,
                                             const detail::Parts<TensorProto>& initializer = {},
                                             const GraphOptions& options = {});

}  // namespace onnxwire
