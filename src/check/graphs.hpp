// Checking graphs and function bodies: their nodes, attributes, and the values that link them.
#pragma once

#include <optional>
#include <vector>

#include "base/name_map.hpp"
#include "check/tensors.hpp"
#include "graph/dependencies.hpp"

namespace onnxwire::detail {

/// "" for both spellings of the default domain.
inline std::string_view canonical_domain(std::string_view domain) {
  return is_default_domain(domain) ? "" : domain;
}

/// The names that one graph or function defines.
struct Scope {
  explicit Scope(Scope* enclosing = nullptr) : outer(enclosing) {}

  struct Definition {
    std::optional<std::size_t> node;  ///< Nothing for an input or initializer.
    bool initializer = false;
  };

  Scope* outer;
  NameMap<Definition> values;
  std::size_t current_node = 0;  ///< The number of nodes, once all are checked.
  std::vector<Dependency> dependencies;
};

/// The domains that nodes may use.
struct Imports {
  NameMap<bool> domains;
  const Imports* model = nullptr;  ///< For a function: runtimes fall back on the model's imports.
};

/// It recurses into subgraphs, so the caller must have checked their depth.
class GraphChecker {
 public:
  GraphChecker(Findings& findings, TensorChecker& tensors, const Imports& imports)
      : findings_(findings), tensors_(tensors), imports_(imports) {}

  /// Fills `scope`, which must be empty.
  void check_graph(const GraphProto& graph, const Place& place, Scope& scope);
  void check_function(const FunctionProto& function, const Place& place);

 private:
  void define_input(std::string_view name, const Place& place, Scope& scope);
  void define_initializer(std::string_view name, const Place& place, Scope& scope);
  void define_outputs(const NodeProto& node, std::size_t index, const Place& place, Scope& scope);
  void use(std::string_view name, const Place& place, Scope& scope);
  void check_nodes(Repeated<NodeProto> nodes, const Place& place, Scope& scope);
  void check_node(const NodeProto& node, const Place& place, Scope& scope);
  void check_attribute(const AttributeProto& attribute, const Place& place, Scope& scope);
  void check_attribute_type(const AttributeProto& attribute, const Place& place);

  Findings& findings_;
  TensorChecker& tensors_;
  const Imports& imports_;
  bool in_function_ = false;
};

}  // namespace onnxwire::detail
