// Checking a model's functions against each other, and against the nodes that call them.
#pragma once

#include <vector>

#include "base/name_map.hpp"
#include "graph/findings.hpp"
#include "onnxwire/graph_index.hpp"

namespace onnxwire::detail {

class Functions {
 public:
  /// Reports those that are unnamed, defined twice or recursive.
  Functions(const ModelProto& model, const GraphIndex& index, Findings& findings);

  /// Whether the main graph calls it, directly or through others.
  bool is_called(const GraphScope& function) const { return called_[function.id]; }

  /// For any node. `refused` is the severity of what ONNX Runtime would refuse in it.
  void check_call(const GraphNode& call, const Place& place, Severity refused) const;

 private:
  void check_names(const ModelProto& model);
  void follow_calls(const GraphIndex& index);
  void check_unresolved(const NodeProto& node, const Place& place, Severity refused) const;

  Repeated<FunctionProto> functions_;
  Findings& findings_;
  NameMap<std::size_t> by_name_;
  NameMap<bool> domains_;
  std::vector<bool> called_;  // By the `id` of the scope.
};

}  // namespace onnxwire::detail
