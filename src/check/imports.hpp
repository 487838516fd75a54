// Checking the operator sets that a model or function imports, and the domains that nodes use.
#pragma once

#include <map>

#include "graph/findings.hpp"

namespace onnxwire::detail {

/// A scope has the versions of its imports. This judges the list itself: its spellings, its
/// duplicates, and which of its entries a node needs.
class Imports {
 public:
  /// `place` is that of the owner, and outlives this object.
  Imports(const ModelProto& model, const Place& place, Findings& findings);
  Imports(const FunctionProto& function, const Place& place, Findings& findings);

  /// `refused` is the severity of what ONNX Runtime would refuse in this node.
  void use(std::string_view domain, const Place& node, Severity refused);

  /// Call it last: whether a version matters depends on the nodes.
  void check_versions() const;

 private:
  struct Import {
    std::size_t index = 0;  ///< Of several for one domain, the last counts.
    bool needed = false;
  };

  void read();
  std::string_view key_of(std::string_view domain) const;

  Repeated<OperatorSetIdProto> opsets_;
  const Place& place_;
  Findings& findings_;
  bool of_function_;
  std::map<std::string_view, Import> domains_;
};

}  // namespace onnxwire::detail
