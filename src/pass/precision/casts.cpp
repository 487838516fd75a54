// Leaving cheap nodes wide, where narrowing them would only add Casts.
#include <algorithm>
#include <numeric>

#include "pass/precision/plan.hpp"

namespace onnxwire::precision {
namespace {

constexpr std::string_view saves_casts = "FLOAT, as that saves Casts";

class CastSaver {
 public:
  explicit CastSaver(Plan& plan) : plan_(plan), readers_(plan.graph.value_count()) {}

  void run() {
    widen_islands();
    for (const GraphValue& value : plan_.graph.values()) {
      if (!is_computed(&value)) continue;
      for (const GraphUse& use : value.uses) {
        if (plan_.port_of(use) != Port::any) ++readers_[value.id].of(plan_.wants_narrow(use));
        readers_[value.id].has_wide_node |= is_wide(use.user);
      }
      if (value.is_output) ++readers_[value.id].of(plan_.is_wanted_narrow_as_output(value));
    }
    const std::size_t count = plan_.graph.node_count();
    for (std::size_t id = 0; id < count; ++id) widen_if_it_saves(plan_.graph.node(id));
    for (std::size_t id = count; id-- > 0;) widen_if_it_saves(plan_.graph.node(id));
  }

 private:
  struct Readers {
    std::size_t narrow = 0, wide = 0;
    bool has_wide_node = false;

    std::size_t& of(bool is_narrow) { return is_narrow ? narrow : wide; }
  };

  bool is_computed(const GraphValue* value) {
    return value != nullptr && plan_.of(*value).is_float && !plan_.of(*value).is_weight;
  }

  bool is_wide(const GraphNode* node) {
    return node != nullptr && plan_.of(*node).has_floats && !plan_.of(*node).is_narrow();
  }

  /// Whether it is narrow, but gains little from that.
  bool is_cheap(const GraphNode& node) {
    const auto is_large_weight = [&](const GraphValue* input) {
      return input != nullptr && plan_.of(*input).is_weight &&
             byte_size(*input->constant).value_or(0) >= 1024;
    };
    return !node.is_erased && plan_.of(node).is_narrow() && !plan_.of(node).is_product &&
           node.subgraphs.empty() &&
           std::none_of(node.inputs.begin(), node.inputs.end(), is_large_weight);
  }

  /// An island is a connected group of narrow nodes, all cheap, that touches a wide one.
  void widen_islands() {
    std::vector<std::size_t> leaders(plan_.graph.node_count());
    std::iota(leaders.begin(), leaders.end(), std::size_t{0});
    const auto leader_of = [&](std::size_t id) {
      while (leaders[id] != id) id = leaders[id] = leaders[leaders[id]];
      return id;
    };
    std::vector<const GraphNode*> beside_wide, worth_it;
    for (const GraphValue& value : plan_.graph.values()) {
      if (!is_computed(&value)) continue;
      std::vector<const GraphNode*> around = {plan_.of(value).maker};
      for (const GraphUse& use : value.uses) {
        if (plan_.port_of(use) != Port::any) around.push_back(use.user);
      }
      if (value.is_output) around.push_back(value.scope->owner);
      const bool touches_wide = is_wide(value.producer_node) ||
                                std::any_of(around.begin(), around.end(),
                                            [&](const GraphNode* node) { return is_wide(node); });
      std::erase_if(around, [&](auto* node) { return !node || !plan_.of(*node).is_narrow(); });
      if (around.empty()) continue;
      for (const GraphNode* node : around) leaders[leader_of(node->id)] = leader_of(around[0]->id);
      if (touches_wide) beside_wide.push_back(around[0]);
      if (plan_.of(value).is_narrow_input || plan_.of(value).is_narrow_output)
        worth_it.push_back(around[0]);
    }
    for (const GraphNode& node : plan_.graph.nodes()) {
      if (plan_.of(node).is_narrow() && !is_cheap(node)) worth_it.push_back(&node);
    }
    std::vector<bool> is_island(leaders.size());
    for (const GraphNode* node : beside_wide) is_island[leader_of(node->id)] = true;
    for (const GraphNode* node : worth_it) is_island[leader_of(node->id)] = false;
    for (const GraphNode& node : plan_.graph.nodes()) {
      if (is_island[leader_of(node.id)]) plan_.keep_wide(node, saves_casts);
    }
  }

  /// Moves the node's reads from one type to the other.
  void move_reads(const GraphNode& node, bool to_narrow) {
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (!is_computed(node.inputs[i]) || plan_.of(node).inputs[i] != Port::own) continue;
      --readers_[node.inputs[i]->id].of(!to_narrow);
      ++readers_[node.inputs[i]->id].of(to_narrow);
    }
  }

  void widen_if_it_saves(const GraphNode& node) {
    if (!is_cheap(node)) return;
    std::vector<const GraphValue*> values = plan_.of(node).made;
    std::copy_if(node.inputs.begin(), node.inputs.end(), std::back_inserter(values),
                 [&](const GraphValue* input) { return is_computed(input); });
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    const auto touches_wide = [&](const GraphValue* value) {
      return readers_[value->id].has_wide_node || is_wide(value->producer_node);
    };
    if (std::none_of(values.begin(), values.end(), touches_wide)) return;

    const auto count_casts = [&] {
      return std::count_if(values.begin(), values.end(), [&](const GraphValue* value) {
        return readers_[value->id].of(!plan_.is_made_narrow(*value)) > 0;
      });
    };
    const auto as_narrow = count_casts();
    plan_.of(node).why_wide = saves_casts;
    move_reads(node, false);
    if (count_casts() < as_narrow) {
      for (const GraphValue* value : values) readers_[value->id].has_wide_node = true;
      return;
    }
    plan_.of(node).why_wide = {};
    move_reads(node, true);
  }

  Plan& plan_;
  std::vector<Readers> readers_;
};

}  // namespace

void save_casts(Plan& plan) { CastSaver(plan).run(); }

}  // namespace onnxwire::precision
