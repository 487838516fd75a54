// Adding nodes by the names of their values.
#include <map>
#include <set>
#include <unordered_map>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

/// Inserts nodes whose names were all chosen before the first went in.
class NodeInserter {
 public:
  explicit NodeInserter(GraphEditor& graph) : graph_(graph), first_new_node_(graph.node_count()) {}

  Result<const GraphNode*> insert(const NodeProto& proto, std::string_view replaced) {
    const Result<Target> target = find_target(proto, replaced);
    if (!target) return about("cannot insert " + describe_node(proto), target.error());
    ONNXWIRE_TRY_VALUE(const GraphNode* node, graph_.add_node(*target->scope, proto));
    // The nodes of its subgraphs are numbered after it.
    for (std::size_t id = node->id; id < graph_.node_count(); ++id)
      ONNXWIRE_TRY(follow_renamed_outputs(graph_.node(id)));
    if (target->replaced == nullptr) return node;
    ONNXWIRE_TRY(follow_replacements(*node, *target->replaced));
    ONNXWIRE_TRY(replace(*target->replaced, *node));
    return node;
  }

 private:
  using NodeSet = std::set<const GraphNode*>;

  struct Target {
    const GraphScope* scope;
    const GraphValue* replaced = nullptr;
  };

  Result<Target> find_target(const NodeProto& proto, std::string_view replaced) {
    Target target = {&graph_.main_scope()};
    if (!replaced.empty()) {
      if (proto.output().empty() || proto.output(0).empty())
        return failure(ErrorCode::invalid_argument,
                       {"it has no first output to replace ", quoted_name(replaced), " with"});
      ONNXWIRE_TRY_VALUE(target.replaced, graph_.find_one(current_name(replaced)));
      target.scope = target.replaced->scope;
    }
    for (const std::string_view input : proto.input()) {
      if (input.empty() || target.replaced != nullptr) continue;
      ONNXWIRE_TRY_VALUE(const GraphValue* value, graph_.find_one(current_name(input)));
      if (value->scope->id > target.scope->id) target.scope = value->scope;
    }
    for (const std::string_view input : proto.input()) {
      if (!input.empty()) ONNXWIRE_TRY(graph_.find_in(*target.scope, current_name(input)));
    }
    return target;
  }

  std::string_view current_name(std::string_view name) const {
    const auto found = renamed_.find(name);
    return found == renamed_.end() ? name : found->second->name;
  }

  Result<void> follow_renamed_outputs(const GraphNode& node) {
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const GraphValue* value = node.inputs[i];
      if (value == nullptr || value->is_defined()) continue;
      if (const auto found = renamed_.find(value->name); found != renamed_.end())
        ONNXWIRE_TRY(graph_.set_input(node, i, found->second));
    }
    return {};
  }

  /// A replacement must not bring back a value that an earlier one left unused, so the new nodes
  /// that lead to it read what took that value's place.
  Result<void> follow_replacements(const GraphNode& last, const GraphValue& replaced) {
    if (replacements_.empty()) return {};
    for (const GraphNode* node : new_nodes_leading_to(last, followed_)) {
      for (std::size_t i = 0; i < node->inputs.size(); ++i) {
        const GraphValue* value = node->inputs[i];
        if (value != &replaced && replacements_.contains(value))
          ONNXWIRE_TRY(graph_.set_input(*node, i, last_replacement_of(value)));
      }
    }
    return {};
  }

  const GraphValue* last_replacement_of(const GraphValue* value) {
    const GraphValue* last = value;
    while (replacements_.contains(last)) last = replacements_[last];
    while (value != last) value = std::exchange(replacements_[value], last);  // For next time.
    return last;
  }

  Result<void> replace(const GraphValue& old, const GraphNode& node) {
    const GraphValue& output = *node.outputs[0];
    const std::string_view given_name = output.name;
    NodeSet sources;  // Found when first needed.
    const auto leads_to_output = [&](const GraphUse& use) {
      const GraphNode* user = old.scope->node_around(*use.user);
      if (user == &node || user == nullptr || user->id < first_new_node_) return user == &node;
      if (sources.empty()) new_nodes_leading_to(node, sources);
      return sources.contains(user);
    };
    ONNXWIRE_TRY(graph_.replace_uses(old, output, std::cref(leads_to_output)));
    if (!old.is_used()) replacements_[&old] = &output;
    if (output.name != given_name) renamed_[given_name] = &output;
    return {};
  }

  /// With `last` itself. The search stops at nodes in `seen`, and adds the others to it.
  std::vector<const GraphNode*> new_nodes_leading_to(const GraphNode& last, NodeSet& seen) const {
    std::vector<const GraphNode*> found;
    const auto add = [&](const GraphNode* node) {
      if (node != nullptr && node->id >= first_new_node_ && seen.insert(node).second)
        found.push_back(node);
    };
    add(&last);
    for (std::size_t next = 0; next < found.size();) {
      const GraphNode& node = *found[next++];
      for (const GraphValue* input : node.inputs)
        add(input != nullptr ? input->producer_node : nullptr);
      for (const GraphScope& subgraph : node.subgraphs) {
        for (const GraphNode& inner : subgraph.nodes) add(&inner);
      }
    }
    return found;
  }

  GraphEditor& graph_;
  const std::size_t first_new_node_;
  std::unordered_map<const GraphValue*, const GraphValue*> replacements_;  // Of values left unused.
  NodeSet followed_;
  std::map<std::string_view, const GraphValue*> renamed_;  // New values that took an output's name.
};

}  // namespace

Result<const GraphNode*> pass::insert_node(GraphEditor& graph, const NodeProto& node,
                                           std::string_view replaced) {
  return NodeInserter(graph).insert(node, replaced);
}

Result<void> insert_node(ModelProto& model, const NodeProto& node, std::string_view replaced) {
  return edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
    ONNXWIRE_TRY(pass::insert_node(graph, node, replaced));
    return {};
  });
}

Result<void> insert_nodes(ModelProto& model, const std::vector<NodeInsertion>& insertions) {
  return edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
    // No value that loses its name may get one that a later node brings.
    for (const NodeInsertion& insertion : insertions) {
      for (const std::string_view output : insertion.node->output()) graph.fresh_name(output);
    }
    NodeInserter inserter(graph);
    for (const auto& [node, replaced] : insertions) ONNXWIRE_TRY(inserter.insert(node, replaced));
    return {};
  });
}

}  // namespace onnxwire
