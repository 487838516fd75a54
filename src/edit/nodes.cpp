#include "onnxwire/edit/nodes.hpp"

#include <unordered_set>

#include "base/strings.hpp"
#include "edit/changes.hpp"
#include "edit/needs.hpp"
#include "edit/run_edit.hpp"
#include "helper/describe_node.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Removes nodes, and lets what read the first output of each read its first input.
class NodeRemover {
 public:
  using Id = Wiring::Id;
  static constexpr Id none = Wiring::none;

  explicit NodeRemover(ModelProto& model)
      : changes_(model),
        wiring_(changes_.wiring()),
        is_removed_(wiring_.node_count()),
        is_gone_(wiring_.scope_count()) {}

  Result<void> run(const std::vector<const NodeProto*>& nodes) {
    ONNXWIRE_TRY(mark(nodes));
    std::vector<bool> is_checked(wiring_.value_count());
    for (Id value : values_still_read()) {
      for (; value != none && !is_checked[value]; value = stand_in_for(value)) {
        is_checked[value] = true;
        const Id maker = wiring_.value(value).producer;
        if (maker == none || !is_removed_[maker]) break;
        if (stand_in_for(value) == none) return still_used(value);
        changes_.redirect(value, stand_in_for(value));
      }
    }
    return changes_.apply();
  }

 private:
  Result<void> mark(const std::vector<const NodeProto*>& nodes) {
    std::unordered_set<const NodeProto*> unfound(nodes.begin(), nodes.end());
    for (Id node = 0; node < wiring_.node_count(); ++node) {
      is_removed_[node] = unfound.erase(wiring_.node(node).proto) > 0;
      if (is_removed_[node]) changes_.drop_node(node);
      wiring_.for_each_subgraph(node, [&](Id subgraph) { is_gone_[subgraph] = is_gone(node); });
    }
    for (const NodeProto* node : nodes) {
      if (!unfound.contains(node)) continue;
      return failure(ErrorCode::not_found,
                     {node != nullptr ? describe_node(*node) : "a null node",
                      " is not one of the model's own: it may be a copy, or removed already"});
    }
    return {};
  }

  bool is_gone(Id node) const { return is_removed_[node] || is_gone_[wiring_.node(node).scope]; }

  std::vector<Id> values_still_read() const {
    std::vector<Id> read;
    wiring_.for_each_use([&](Id value, Id node, std::size_t /*input*/) {
      if (!is_gone(node)) read.push_back(value);
    });
    for (Id scope = 0; scope < wiring_.scope_count(); ++scope) {
      if (is_gone_[scope]) continue;
      read.insert(read.end(), wiring_.results_of(scope).begin(), wiring_.results_of(scope).end());
    }
    for (const auto& [tensor, parameter] : quantization_parameters(wiring_)) {
      const Id maker = wiring_.value(tensor).producer;
      const bool stays = maker == none || !is_gone(maker) || wiring_.value(tensor).is_result;
      if (stays) read.push_back(parameter);
    }
    return read;
  }

  /// The first input of the node whose first output it is, or `none`.
  Id stand_in_for(Id value) const {
    const Id maker = wiring_.value(value).producer;
    const bool can_bypass = wiring_.outputs_of(maker)[0] == value &&
                            !wiring_.inputs_of(maker).empty() &&
                            wiring_.inputs_of(maker)[0] != value;
    return can_bypass ? wiring_.inputs_of(maker)[0] : none;
  }

  Error still_used(Id value) const {
    return failure(
        ErrorCode::invalid_argument,
        {"cannot remove ", describe_node(*wiring_.node(wiring_.value(value).producer).proto),
         ": its output ", quoted_name(wiring_.value(value).name),
         " is still used, and only a first input can stand in for a first output"});
  }

  Changes changes_;
  const Wiring& wiring_;
  std::vector<bool> is_removed_;
  std::vector<bool> is_gone_;  // By scope.
};

}  // namespace
}  // namespace detail

Result<void> remove_node(ModelProto& model, const NodeProto& node) {
  return detail::run_edit(model, [&] { return detail::NodeRemover(model).run({&node}); });
}

Result<void> remove_nodes(ModelProto& model, const std::vector<const NodeProto*>& nodes) {
  return detail::run_edit(model, [&] { return detail::NodeRemover(model).run(nodes); });
}

Result<void> sort_nodes(ModelProto& model) {
  return detail::run_edit(model, [&] {
    detail::Changes changes(model);
    changes.sort();
    return changes.apply();
  });
}

Result<void> prune(ModelProto& model, const PruneOptions& options) {
  return detail::run_edit(model, [&] {
    detail::Changes changes(model);
    detail::Needs needs(model, changes.wiring());
    needs.add_results(detail::Wiring::root_scope);
    needs.add_training();
    return needs.drop_the_rest(changes, options.remove_inputs);
  });
}

}  // namespace onnxwire
