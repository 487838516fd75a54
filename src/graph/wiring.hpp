// Which value each name in a model stands for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/name_map.hpp"
#include "onnxwire/schema/model.hpp"
#include "os/block_vector.hpp"

namespace onnxwire::detail {

/// Numbers the scopes, nodes and values below a root, and resolves every name that a node reads or
/// makes. A name stands for the value of the innermost scope that defines it, wherever in that
/// scope the definition is. Building takes linear time, and no recursion.
///
/// It describes the messages as they were, and stays readable while they are edited.
class Wiring {
 public:
  using Id = std::uint32_t;
  static constexpr Id none = ~Id{0};
  static constexpr Id root_scope = 0;

  enum class ScopeKind : std::uint8_t { root, subgraph, function, initialization, algorithm };

  /// A graph, or a function's body. Each is numbered after the scope around it.
  struct Scope {
    ScopeKind kind;
    const GraphProto* graph;  ///< Null for a function.
    const FunctionProto* function = nullptr;
    Id parent = none;  ///< A training algorithm sees the main graph, as a subgraph does.
    Id owner = none;   ///< The node that holds it. A function's default attribute has none.
    Id outermost = none;
    Id first_node = 0, end_node = 0;
    Id first_value = 0, end_value = 0;  ///< Those that it defines.
    Id first_result = 0, end_result = 0;

    /// Whether callers know its inputs and outputs by name, not by position.
    bool has_named_interface() const {
      return kind != ScopeKind::subgraph && kind != ScopeKind::function;
    }
    const Message& body() const;
    Repeated<NodeProto> nodes() const { return graph ? graph->node() : function->node(); }
    Repeated<ValueInfoProto> value_info() const {
      return graph ? graph->value_info() : function->value_info();
    }
  };

  struct Node {
    const NodeProto* proto;
    Id scope;
    Id first_input, first_output, first_subgraph;
  };

  struct Value {
    std::string_view name;
    const Message* initializer = nullptr;  ///< Dense or sparse; the last of several.
    Id scope = none;
    Id producer = none;
    bool is_input = false;
    bool is_result = false;  ///< Among the outputs of its own scope.
    bool is_sparse = false;

    /// A name that is only read is a value of the outermost scope, and not defined.
    bool is_defined() const { return producer != none || is_input || initializer != nullptr; }
    const TensorProto* dense_initializer() const {
      return is_sparse ? nullptr : static_cast<const TensorProto*>(initializer);
    }
  };

  /// The main graph comes first, then the functions in order, then each training step's
  /// initialization and algorithm, and then all subgraphs.
  explicit Wiring(const ModelProto& model);
  explicit Wiring(const GraphProto& graph);
  explicit Wiring(const FunctionProto& function);

  std::span<const Scope> scopes() const { return scopes_; }
  std::span<const Value> values() const { return values_; }
  const Scope& scope(Id id) const { return scopes_[id]; }
  const Value& value(Id id) const { return values_[id]; }
  const Node& node(Id id) const { return nodes_[id]; }
  Id scope_count() const { return static_cast<Id>(scopes_.size()); }
  Id value_count() const { return static_cast<Id>(values_.size()); }
  Id node_count() const { return static_cast<Id>(nodes_.size() - 1); }

  static Id function_scope(std::size_t position) { return static_cast<Id>(1 + position); }
  Id initialization_scope(std::size_t step) const { return static_cast<Id>(training_ + 2 * step); }
  Id algorithm_scope(std::size_t step) const { return initialization_scope(step) + 1; }

  // In these, an empty name is `none`.
  std::span<const Id> inputs_of(Id node) const {
    return between(inputs_, nodes_[node].first_input, nodes_[node + 1].first_input);
  }
  std::span<const Id> outputs_of(Id node) const {
    return between(outputs_, nodes_[node].first_output, nodes_[node + 1].first_output);
  }
  std::span<const Id> results_of(Id scope) const {
    return between(results_, scopes_[scope].first_result, scopes_[scope].end_result);
  }

  /// Calls `visit(scope)` for each graph among the node's attributes.
  template <class Visit>
  void for_each_subgraph(Id node, Visit visit) const {
    for (Id id = nodes_[node].first_subgraph; id < nodes_[node + 1].first_subgraph; ++id) visit(id);
  }

  /// Calls `visit(value, node, input)` for each input of each node. Where a subgraph returns a
  /// value from around it, that is a use by the node that holds it, whose input is `as_result`.
  static constexpr std::size_t as_result = ~std::size_t{0};
  template <class Visit>
  void for_each_use(Visit visit) const {
    for (Id node = 0; node < node_count(); ++node) {
      const std::span<const Id> inputs = inputs_of(node);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i] != none) visit(inputs[i], node, i);
      }
      for_each_subgraph(node, [&](Id subgraph) {
        for (const Id result : results_of(subgraph)) {
          if (result != none && values_[result].scope != subgraph) visit(result, node, as_result);
        }
      });
    }
  }

  /// Calls `visit(value, declaration)` for what `scope` declares about its own values:
  /// `value_info`, outputs and inputs, so that those which count most come last.
  template <class Visit>
  void for_each_declaration(Id scope, Visit visit) const {
    const auto visit_all = [&](const Repeated<ValueInfoProto>& declarations) {
      Id value = none;
      for (const ValueInfoProto& declaration : declarations) {
        value = find(scope, declaration.name(), value + 1);
        if (value != none && values_[value].scope == scope) visit(value, declaration);
      }
    };
    visit_all(scopes_[scope].value_info());
    if (const GraphProto* graph = scopes_[scope].graph) {
      visit_all(graph->output());
      visit_all(graph->input());
    }
  }

  /// What `name` stands for in `scope`, or `none`. A right `guess` saves hashing the name.
  Id find(Id scope, std::string_view name, Id guess = none) const;

  /// The same, without the scopes around it.
  Id find_own(Id scope, std::string_view name) const;

  /// The function that is or contains `scope`, or null.
  const FunctionProto* function_around(Id scope) const {
    return scopes_[scopes_[scope].outermost].function;
  }

  /// Whether it lies in a function's default for an attribute, which runs wherever that is used.
  bool is_in_default_attribute(Id scope) const;

  /// Whether `outer` is `inner` or lies around it.
  bool encloses(Id outer, Id inner) const;

  /// `node` if it is in `scope`, or else the node of `scope` that it lies within, or `none`.
  Id node_in(Id scope, Id node) const;

  /// A value that two nodes make, or `none`. Its producer is the later one.
  Id made_twice() const { return made_twice_; }

 private:
  struct Entry {
    std::uint32_t hash = 0;
    Id value = none;
  };

  static std::span<const Id> between(const os::BlockVector<Id>& ids, Id first, Id end) {
    return {ids.data() + first, end - first};
  }

  void build();
  void add_subgraphs(const AttributeProto& attribute, Id parent, Id owner);
  void define_values(Id scope);
  void define_outputs(Id scope);
  void resolve_uses(Id id);
  void make_room(std::size_t more_values);
  std::size_t place_of(Id scope, std::string_view name, std::uint32_t hash) const;
  Id define(Id scope, std::string_view name);
  Id define(Id scope, std::string_view name, std::uint32_t hash);
  Id resolve(Id scope, std::string_view name);
  bool is_named(Id value, Id scope, std::string_view name) const {
    return value < values_.size() && values_[value].scope == scope && values_[value].name == name;
  }

  std::vector<Scope> scopes_;
  os::BlockVector<Node> nodes_;  // And one more, at which the last one's ranges end.
  os::BlockVector<Value> values_;
  os::BlockVector<Id> inputs_, outputs_, results_;
  os::BlockVector<Entry> table_;  // Open addressing, by scope and name.
  NameHash hash_;
  std::size_t training_ = 0;
  Id made_twice_ = none;
};

}  // namespace onnxwire::detail
