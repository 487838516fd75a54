// Adding nodes.
#include <algorithm>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "edit/changes.hpp"
#include "edit/opsets.hpp"
#include "edit/run_edit.hpp"
#include "edit/value_finder.hpp"
#include "graph/function_table.hpp"
#include "graph/in_place.hpp"
#include "helper/describe_node.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/nodes.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {
namespace {

struct NewNode {
  const NodeProto* node;
  std::string_view replaced;
  Wiring::Id scope = Wiring::root_scope;
};

/// Appends the nodes to their scopes, and takes them out again unless it is told to keep them.
class NodeInserter {
 public:
  using Id = Wiring::Id;

  NodeInserter(ModelProto& model, std::vector<NewNode> nodes)
      : model_(model), wiring_(model), finder_(wiring_), nodes_(std::move(nodes)) {}

  Result<void> run() {
    if (!model_.has_graph()) return failure(ErrorCode::invalid_model, {"the model has no graph"});
    for (NewNode& added : nodes_) {
      const Result<void> placed = place(added);
      if (!placed) return about("cannot insert " + describe_node(*added.node), placed.error());
    }
    for (NewNode& added : nodes_) append(added);
    Result<void> outcome = rewire();
    if (!outcome) {
      for (const NewNode& added : nodes_) {
        const Wiring::Scope& scope = wiring_.scope(added.scope);
        Storage::erase(editable(scope.body()), node_field(scope), scope.nodes().size() - 1, 1);
      }
    }
    return outcome;
  }

 private:
  Result<void> place(NewNode& added) {
    ONNXWIRE_TRY_VALUE(added.scope, choose_scope(added));
    for (const std::string_view input : added.node->input()) {
      if (input.empty() || is_new_output(added.scope, input)) continue;
      ONNXWIRE_TRY(finder_.seen_from(added.scope, input));
    }
    for (const std::string_view output : added.node->output()) {
      if (output.empty()) continue;
      if (is_taken(added.scope, output) || !new_outputs_.emplace(output, added.scope).second) {
        return failure(ErrorCode::invalid_argument,
                       {"another value is called ", quoted_name(output), " already"});
      }
    }
    if (!added.replaced.empty() &&
        (added.node->output().empty() || added.node->output(0).empty())) {
      return failure(ErrorCode::invalid_argument,
                     {"it has no first output to replace ", quoted_name(added.replaced), " with"});
    }
    const auto imports = imports_around(model_, wiring_, added.scope);
    return walk<NodeProto>(*added.node, [&](const NodeProto& node) -> Result<void> {
      if (node.op_type().empty())
        return failure(ErrorCode::invalid_argument, {"it names no operator"});
      if (model_.ir_version() < 3 || imported_version(imports, node.domain())) return {};
      return failure(ErrorCode::invalid_argument,
                     {"the domain ", quoted_name(node.domain()), " is not imported there"});
    });
  }

  Result<Id> choose_scope(const NewNode& added) {
    if (!added.replaced.empty()) {
      ONNXWIRE_TRY_VALUE(const Id replaced, finder_.one(added.replaced));
      return wiring_.value(replaced).scope;
    }
    Id innermost = Wiring::root_scope;
    for (const std::string_view input : added.node->input()) {
      if (input.empty()) continue;
      if (const auto made = new_outputs_.find(input); made != new_outputs_.end()) {
        innermost = std::max(innermost, made->second);
        continue;
      }
      ONNXWIRE_TRY_VALUE(const Id value, finder_.one(input));
      innermost = std::max(innermost, wiring_.value(value).scope);
    }
    return innermost;
  }

  bool is_new_output(Id scope, std::string_view name) const {
    const auto made = new_outputs_.find(name);
    return made != new_outputs_.end() && wiring_.encloses(made->second, scope);
  }

  /// A name that is read but not defined is free: the new node then supplies it.
  bool is_taken(Id scope, std::string_view name) {
    const Id seen = wiring_.find(scope, name);
    if (seen != Wiring::none) return wiring_.value(seen).is_defined();
    for (std::size_t step = 0; step < model_.training_info().size(); ++step) {
      const Id algorithm = wiring_.algorithm_scope(step);
      if (scope == Wiring::root_scope && wiring_.find_own(algorithm, name) != Wiring::none) {
        return true;
      }
    }
    return false;
  }

  void append(NewNode& added) {
    const Wiring::Scope& scope = wiring_.scope(added.scope);
    NodeProto& copy = new_node(scope);
    copy.copy_from(*added.node);
    walk_mutable<NodeProto>(copy, [](NodeProto& node) {
      if (node.domain() != canonical_domain(node.domain())) node.clear_domain();
    });
    // ONNX Runtime refuses two nodes of one name.
    if (!copy.name().empty()) {
      if (named_scopes_.insert(added.scope).second) {
        for (const NodeProto& other : scope.nodes()) node_names_.reserve(other.name());
      }
      copy.set_name(node_names_.make(copy.name()));
    }
    append_in_place(scope.body(), "node", copy);
    added.node = &copy;
  }

  /// For what the node's subgraphs read, which only the model around them can tell.
  static Result<void> require_defined_names(const Wiring& wiring, Id node) {
    std::vector<Id> scopes, read;
    const auto add_subgraphs = [&](Id owner) {
      wiring.for_each_subgraph(owner, [&](Id id) { scopes.push_back(id); });
    };
    for (add_subgraphs(node); !scopes.empty();) {
      const Id scope = scopes.back();
      scopes.pop_back();
      read.insert(read.end(), wiring.results_of(scope).begin(), wiring.results_of(scope).end());
      for (Id inner = wiring.scope(scope).first_node; inner < wiring.scope(scope).end_node;
           ++inner) {
        read.insert(read.end(), wiring.inputs_of(inner).begin(), wiring.inputs_of(inner).end());
        add_subgraphs(inner);
      }
    }
    for (const Id value : read) {
      if (value == Wiring::none || wiring.value(value).is_defined()) continue;
      return failure(
          ErrorCode::not_found,
          {"cannot insert ", describe_node(*wiring.node(node).proto), ": no value is called ",
           quoted_name(wiring.value(value).name), ", which its subgraph reads"});
    }
    return {};
  }

  Result<void> rewire() {
    Changes changes(model_);
    const Wiring& wiring = changes.wiring();
    std::map<const NodeProto*, std::string_view> replaced_by;
    for (const NewNode& added : nodes_) replaced_by[added.node] = added.replaced;
    std::vector<bool> is_replaced(wiring.value_count());
    for (Id node = 0; node < wiring.node_count(); ++node) {
      const auto added = replaced_by.find(wiring.node(node).proto);
      if (added == replaced_by.end()) continue;
      ONNXWIRE_TRY(require_defined_names(wiring, node));
      changes.adopt(node);
      if (added->second.empty()) continue;
      const Id old = wiring.find(wiring.node(node).scope, added->second);
      if (is_replaced[old]) {
        return failure(ErrorCode::invalid_argument,
                       {quoted_name(added->second), " is replaced twice"});
      }
      is_replaced[old] = true;
      changes.redirect(old, wiring.outputs_of(node)[0]);
    }
    return changes.apply();
  }

  ModelProto& model_;
  const Wiring wiring_;
  ValueFinder finder_;
  std::vector<NewNode> nodes_;
  NameMap<Id> new_outputs_;  // With their scopes.
  FreshNames node_names_;
  std::set<Id> named_scopes_;  // Those whose nodes it knows.
};

}  // namespace
}  // namespace detail

Result<void> insert_node(ModelProto& model, const NodeProto& node, std::string_view replaced) {
  return detail::run_edit(model, [&] {
    return detail::NodeInserter(model, {{&node, replaced}}).run();
  });
}

Result<void> insert_nodes(ModelProto& model, const std::vector<NodeInsertion>& insertions) {
  return detail::run_edit(model, [&] {
    std::vector<detail::NewNode> nodes;
    nodes.reserve(insertions.size());
    for (const auto& [node, replaced] : insertions) nodes.push_back({&*node, replaced});
    return detail::NodeInserter(model, std::move(nodes)).run();
  });
}

}  // namespace onnxwire
