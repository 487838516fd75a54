// What the check has learned so far about each value and scope of a model.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "onnxwire/dependencies.hpp"
#include "onnxwire/graph_index.hpp"

namespace onnxwire::detail {

inline bool is_sparse(const Message& initializer) {
  return &initializer.descriptor() == &SparseTensorProto::descriptor();
}

inline bool is_subgraph(const GraphScope& scope) {
  return scope.kind == GraphScope::Kind::subgraph;
}

/// The main graph, or a graph of the training info.
inline bool is_top_graph(const GraphScope& scope) {
  return scope.graph != nullptr && !is_subgraph(scope);
}

struct CheckedValue {
  const ValueInfoProto* input = nullptr;  ///< Of several, the first.
  const Message* initializer = nullptr;   ///< Dense or sparse. Of several, the last.

  /// The declaration that ONNX Runtime takes the type from, and that type or the initializer's.
  const ValueInfoProto* typed_by = nullptr;
  const TypeProto* type = nullptr;

  /// The position of the first node that makes it. Nothing for an input or initializer.
  std::optional<std::uint32_t> node;
  bool is_defined = false;     ///< The check has come to a definition.
  bool from_constant = false;  ///< Its node is one that runtimes make an initializer of.
  bool hides_outer = false;    ///< Its node defines a name that an enclosing graph already has.
  bool is_used = false;
  bool is_damaged = false;  ///< Its initializer has a finding, and so no type to go by.
};

struct CheckedScope {
  /// A value that is read before the node that makes it.
  struct EarlyUse {
    const GraphValue* value;
    std::size_t node;
    std::optional<std::size_t> input;  ///< Nothing if the use is in a subgraph of the node.
  };

  std::size_t current_node = 0;  ///< The number of nodes, once all are checked.
  std::vector<Dependency> dependencies;
  std::optional<EarlyUse> first_early_use;
  std::set<const CheckedValue*> captured;  ///< The outer values that its own nodes use.
};

class CheckStates {
 public:
  explicit CheckStates(const GraphIndex& index)
      : values_(index.value_count()), scopes_(index.scope_count()) {}

  CheckedValue& operator[](const GraphValue& value) { return values_[value.id]; }
  CheckedScope& operator[](const GraphScope& scope) { return scopes_[scope.id]; }

  /// Null if `value` is null or not defined.
  CheckedValue* if_defined(const GraphValue* value) {
    return value != nullptr && values_[value->id].is_defined ? &values_[value->id] : nullptr;
  }

  /// Whether the value is defined before the node that is being checked in its scope.
  bool is_ready(const GraphValue& value) const {
    const CheckedValue& state = values_[value.id];
    return state.is_defined && (!state.node || *state.node < scopes_[value.scope->id].current_node);
  }

 private:
  std::vector<CheckedValue> values_;
  std::vector<CheckedScope> scopes_;
};

}  // namespace onnxwire::detail
