// Which definition a value's name stands for, in graphs within graphs.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "base/name_map.hpp"
#include "onnxwire/dependencies.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire::detail {

class Scope;

inline bool is_sparse(const Message& initializer) {
  return &initializer.descriptor() == &SparseTensorProto::descriptor();
}

struct Definition {
  /// Whether it comes before its scope's current node.
  bool is_ready() const;

  Scope* scope = nullptr;
  std::optional<std::size_t> node;  ///< Nothing for an input or initializer.
  bool from_constant = false;       ///< Its node is one that runtimes make an initializer of.
  bool used = false;
  bool damaged = false;  ///< Its initializer has a finding, and so no type to go by.

  const ValueInfoProto* input = nullptr;
  const Message* initializer = nullptr;  ///< Dense or sparse. Of several, the last.

  /// The declaration that ONNX Runtime takes the type from, and that type or the initializer's.
  const ValueInfoProto* typed_by = nullptr;
  const TypeProto* type = nullptr;

  Definition* hidden = nullptr;        ///< Of the same name, in the nearest scope around.
  Definition* hidden_ready = nullptr;  ///< The same, among those that are ready.
  Definition** entry = nullptr;        ///< Its place in the table of names.
};

/// The innermost definition of each name. Nested scopes share one table, so that looking a name up
/// costs the same at any depth.
struct ValueTable {
  NameMap<Definition*> innermost;
  std::deque<Definition> definitions;
};

/// The values of one graph or function. Only the newest scope of a table may be used.
class Scope {
 public:
  enum class Kind { top_graph, subgraph, function };

  Scope(ValueTable& table, Kind kind_of_body)
      : kind(kind_of_body), table_(table), first_definition_(table.definitions.size()) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  /// This scope's definition, and whether it is new. `name` must outlive the table.
  std::pair<Definition*, bool> define(std::string_view name);

  /// This scope's or else the nearest around it, ready or not. Null if there is none.
  Definition* innermost(std::string_view name) const;

  /// What a use of the name means: the innermost that is ready and, failing that, the innermost.
  Definition* resolve(std::string_view name) const;

  ValueTable& table() const { return table_; }

  struct EarlyUse {
    std::size_t node;
    std::size_t defining_node;
    std::string_view name;
    std::optional<std::size_t> input;  ///< Nothing if the use is in a subgraph of the node.
  };

  const Kind kind;
  std::size_t current_node = 0;  ///< The number of nodes, once all are checked.
  std::vector<Dependency> dependencies;
  std::optional<EarlyUse> first_early_use;
  std::set<const Definition*> captured;  ///< The outer values that its own nodes use.

 private:
  ValueTable& table_;
  std::size_t first_definition_;
};

}  // namespace onnxwire::detail
