// Checking a model's functions against each other, and against the nodes that call them.
#pragma once

#include <vector>

#include "base/name_map.hpp"
#include "graph/findings.hpp"
#include "graph/function_table.hpp"

namespace onnxwire::detail {

class Functions {
 public:
  /// Reports those that are unnamed, defined twice or recursive.
  Functions(const ModelProto& model, Findings& findings);

  /// Whether the main graph calls it, directly or through others.
  bool is_called(std::size_t index) const { return called_[index]; }

  /// For any node. `refused` is the severity of what ONNX Runtime would refuse in it.
  void check_call(const NodeProto& node, const Place& place, Severity refused) const;

 private:
  void read_identities();
  void follow_calls(const GraphProto& graph);
  void check_unresolved(const NodeProto& node, const Place& place, Severity refused) const;

  Repeated<FunctionProto> functions_;
  Findings& findings_;
  FunctionTable table_;
  NameMap<std::size_t> by_name_;
  NameMap<bool> domains_;
  std::vector<bool> called_;
};

}  // namespace onnxwire::detail
