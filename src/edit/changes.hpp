// An edit of a model's wiring, which is planned in full before anything is touched.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "edit/opsets.hpp"
#include "graph/mentions.hpp"
#include "graph/wiring.hpp"
#include "onnxwire/edit/values.hpp"

namespace onnxwire::detail {

/// Plan with the ids of `wiring()`, and then call `apply` once. Whatever is planned, it keeps
/// these:
/// - Each scope's outputs keep their names, unless those are renamed.
/// - No name in a subgraph comes to hide one around it: the inner value gets a fresh name.
/// - Nodes come after those that make their inputs, if a change bears on that.
class Changes {
 public:
  using Id = Wiring::Id;
  static constexpr Id none = Wiring::none;

  explicit Changes(ModelProto& model);

  const Wiring& wiring() const { return wiring_; }

  /// `name` must outlive this object.
  void rename(Id value, std::string_view name);
  void rename_afresh(Id value);

  /// What used `from` uses `to`, or whatever that is redirected to. `to` must be visible there.
  void redirect(Id from, Id to);

  /// For a node that was just appended: it is moved to its place, and no redirection applies in it.
  void adopt(Id node);

  /// Removes the node and, as `drop_value` does, its outputs.
  void drop_node(Id node);
  void drop_node_alone(Id node) { dropped_[node] = true; }

  /// Removes the value's initializers, its place among the inputs, and what describes it.
  void drop_value(Id value);

  /// Removes the value's `value_info`, as an input or output declares it now.
  void undeclare(Id value);

  /// Removes descriptions of names that stand for nothing.
  void drop_stray_descriptions() { drops_strays_ = drops_values_ = true; }

  /// Says that the value may be seen in subgraphs that could not see it before.
  void widen_reach(Id value) { has_new_reach_[value] = checks_names_ = true; }

  void sort() { checks_order_ = checks_names_ = true; }

  std::string_view name_of(Id value) const;
  bool is_renamed(Id value) const { return !names_.empty() && !names_[value].empty(); }

  /// The value of this very scope that will have the name, or `none`. Of two, the one renamed last.
  Id holder_of(Id scope, std::string_view name) const;

  /// A name that the model does not have, which lives as long as this object.
  std::string_view fresh_name(std::string_view base);

  /// Changes nothing if it fails.
  Result<void> apply();

 private:
  enum class Fate : std::uint8_t { kept, undeclared, dropped };

  /// An Identity that gives one of a scope's outputs its name.
  struct Forward {
    Id from;
    std::string_view name;
  };

  // Planning, in changes.cpp.
  Result<void> follow_redirections();
  void find_dropped_scopes();
  Result<void> plan_order();
  bool hides_outer_value(Id value) const;
  Result<void> plan_names();
  Result<void> keep_result_name(Id result);

  // Editing, in changes_applied.cpp.
  void edit_scope(Id id);
  void drop_from_lists(Id id);
  void respell(const Mention& mention, Id scope, bool is_spared) const;
  void respell_bindings();

  Id rank_of(Id node) const { return ranks_.empty() ? node : ranks_[node]; }
  Id target_of(Id value) const { return targets_.empty() ? value : targets_[value]; }
  bool is_spared(Id node) const {
    return spared_[node] || spared_scopes_[wiring_.node(node).scope];
  }

  ModelProto& model_;
  Wiring wiring_;
  DefaultDomain default_domain_{model_};

  // By value. The first two stay empty until they are needed.
  std::vector<std::string_view> names_;
  std::vector<Id> targets_;
  std::vector<bool> has_new_reach_;  // It may be read where it was not.
  std::vector<Fate> fates_;

  // By node.
  std::vector<bool> dropped_, spared_;
  std::vector<Id> ranks_;  // Places in the new order. Empty if no node moves.

  // By scope.
  std::vector<bool> dropped_scopes_, spared_scopes_;
  std::multimap<Id, Forward> forwards_;

  std::map<std::pair<Id, std::string_view>, Id> new_holders_;  // By scope and new name.
  std::map<Id, std::string_view> result_names_;                // Of results that are redirected.
  std::optional<FreshNames> fresh_names_;
  std::deque<std::string> made_names_;
  bool checks_order_ = false;
  bool checks_names_ = false;
  bool drops_values_ = false;
  bool drops_strays_ = false;
};

/// An error if a name in the model does not stand for one value.
Result<void> require_single_producers(const Wiring& wiring);

}  // namespace onnxwire::detail
