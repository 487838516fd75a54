#include "edit/changes.hpp"

#include <algorithm>
#include <numeric>

#include "base/strings.hpp"
#include "graph/dependencies.hpp"
#include "helper/describe_node.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire::detail {
namespace {

Error cycle_error(const Wiring& wiring, const std::vector<std::size_t>& cycle) {
  constexpr std::size_t most_shown = 6;
  const auto described = [&](std::size_t i) {
    return describe_node(*wiring.node(static_cast<Wiring::Id>(cycle[i])).proto);
  };
  std::string text = concat({"the nodes would form a cycle: ", described(0), " needs "});
  for (std::size_t i = 1; i < cycle.size() && i < most_shown; ++i) {
    text += concat({described(i), ", which needs "});
  }
  if (cycle.size() > most_shown) {
    text += concat({cycle.size() - most_shown, " more in turn, the last of which needs "});
  }
  return failure(ErrorCode::invalid_argument, {text, cycle.size() == 1 ? "itself" : "the first"});
}

}  // namespace

Result<void> require_single_producers(const Wiring& wiring) {
  if (wiring.made_twice() == Wiring::none) return {};
  return failure(ErrorCode::invalid_model,
                 {"the value ", quoted_name(wiring.value(wiring.made_twice()).name),
                  " is made twice, so an edit cannot tell which one its name means"});
}

Changes::Changes(ModelProto& model)
    : model_(model),
      wiring_(model),
      has_new_reach_(wiring_.value_count()),
      fates_(wiring_.value_count()),
      dropped_(wiring_.node_count()),
      spared_(wiring_.node_count()),
      dropped_scopes_(wiring_.scope_count()),
      spared_scopes_(wiring_.scope_count()) {}

void Changes::rename(Id value, std::string_view name) {
  names_.resize(wiring_.value_count());
  const Id scope = wiring_.value(value).scope;
  const auto earlier = new_holders_.find({scope, names_[value]});
  if (earlier != new_holders_.end() && earlier->second == value) new_holders_.erase(earlier);
  names_[value] = name;
  widen_reach(value);
  new_holders_[{scope, name}] = value;
}

void Changes::rename_afresh(Id value) { rename(value, fresh_name(name_of(value))); }

void Changes::redirect(Id from, Id to) {
  if (targets_.empty()) {
    targets_.resize(wiring_.value_count());
    std::iota(targets_.begin(), targets_.end(), Id{0});
  }
  targets_[from] = to;
  widen_reach(to);
  checks_order_ = checks_order_ || wiring_.value(to).producer != none;
}

void Changes::adopt(Id node) {
  spared_[node] = checks_order_ = true;
  // Counting its outputs as renamed clears their names of stray descriptions and inner namesakes.
  for (const Id output : wiring_.outputs_of(node)) {
    if (output != none) rename(output, wiring_.value(output).name);
  }
}

void Changes::drop_node(Id node) {
  dropped_[node] = true;
  for (const Id output : wiring_.outputs_of(node)) {
    if (output != none) drop_value(output);
  }
}

void Changes::drop_value(Id value) {
  fates_[value] = Fate::dropped;
  drops_values_ = true;
}

void Changes::undeclare(Id value) {
  fates_[value] = std::max(fates_[value], Fate::undeclared);
  drops_values_ = true;
}

std::string_view Changes::name_of(Id value) const {
  return is_renamed(value) ? names_[value] : wiring_.value(value).name;
}

Changes::Id Changes::holder_of(Id scope, std::string_view name) const {
  const auto renamed = new_holders_.find({scope, name});
  if (renamed != new_holders_.end()) return renamed->second;
  const Id found = wiring_.find_own(scope, name);
  return found != none && !is_renamed(found) ? found : none;
}

std::string_view Changes::fresh_name(std::string_view base) {
  if (!fresh_names_) {
    fresh_names_.emplace(model_);
    for (const auto& [place, value] : new_holders_) fresh_names_->reserve(place.second);
  }
  return made_names_.emplace_back(fresh_names_->make(base));
}

Result<void> Changes::apply() {
  ONNXWIRE_TRY(require_single_producers(wiring_));
  ONNXWIRE_TRY(follow_redirections());
  find_dropped_scopes();
  if (checks_order_) ONNXWIRE_TRY(plan_order());
  if (checks_names_ || !ranks_.empty()) ONNXWIRE_TRY(plan_names());

  for (Id scope = 0; scope < wiring_.scope_count(); ++scope) {
    if (!dropped_scopes_[scope]) edit_scope(scope);
  }
  respell_bindings();
  return {};
}

Result<void> Changes::follow_redirections() {
  for (Id value = 0; value < targets_.size(); ++value) {
    Id last = value;
    for (std::size_t steps = 0; targets_[last] != last; last = targets_[last]) {
      if (++steps <= targets_.size()) continue;
      return failure(ErrorCode::invalid_argument,
                     {"the replacements form a cycle through ", quoted_name(name_of(last))});
    }
    for (Id link = value; link != last;) link = std::exchange(targets_[link], last);
  }
  return {};
}

void Changes::find_dropped_scopes() {
  for (Id id = 0; id < wiring_.scope_count(); ++id) {
    const Wiring::Scope& scope = wiring_.scope(id);
    if (scope.owner == none) continue;
    dropped_scopes_[id] = dropped_[scope.owner] || dropped_scopes_[scope.parent];
    spared_scopes_[id] = is_spared(scope.owner);
  }
}

Result<void> Changes::plan_order() {
  const auto for_each_dependency = [&](auto visit) {
    const auto add = [&](Id used, Id node) {
      if (dropped_[node] || dropped_scopes_[wiring_.node(node).scope]) return;
      const Wiring::Value& value = wiring_.value(is_spared(node) ? used : target_of(used));
      if (value.producer == none) return;
      const Id user = wiring_.node_in(value.scope, node);
      if (user != none) visit(Dependency{user, value.producer});
    };
    wiring_.for_each_use([&](Id used, Id node, std::size_t /*input*/) { add(used, node); });
    // A subgraph's output may be redirected to a value around it.
    for (Id scope = 0; scope < wiring_.scope_count(); ++scope) {
      const Id owner = wiring_.scope(scope).owner;
      for (const Id result : wiring_.results_of(scope)) {
        if (owner != none && result != none) add(result, owner);
      }
    }
  };
  bool is_sorted = true;
  for_each_dependency([&](Dependency link) { is_sorted = is_sorted && link.used < link.user; });
  if (is_sorted) return {};

  std::vector<Dependency> links;
  links.reserve(wiring_.node_count());
  for_each_dependency([&](Dependency link) { links.push_back(link); });
  const std::vector<std::size_t> order = find_order(wiring_.node_count(), links);
  const std::vector<std::size_t> cycle = trace_cycle(order, links);
  if (!cycle.empty()) return cycle_error(wiring_, cycle);
  // No dependency leaves a scope, so each scope's nodes keep their range of places.
  ranks_.resize(order.size());
  for (Id rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
  return {};
}

bool Changes::hides_outer_value(Id value) const {
  const Wiring::Value& inner = wiring_.value(value);
  for (Id scope = wiring_.scope(inner.scope).parent; scope != none;
       scope = wiring_.scope(scope).parent) {
    const Id outer = holder_of(scope, name_of(value));
    if (outer == none || fates_[outer] == Fate::dropped) continue;
    if (has_new_reach_[outer] || spared_scopes_[inner.scope]) return true;
    // A node may reuse the name of a value that is made only later, but not once that has moved up.
    const Id maker = wiring_.value(outer).producer;
    const Id user = wiring_.node_in(scope, inner.producer);
    if (maker != none && user != none && rank_of(maker) < rank_of(user)) return true;
  }
  return false;
}

// Outer scopes go first, because the names that they settle on decide those inside.
Result<void> Changes::plan_names() {
  for (Id id = 0; id < wiring_.scope_count(); ++id) {
    const Wiring::Scope& scope = wiring_.scope(id);
    if (dropped_scopes_[id]) continue;
    if (scope.parent != none) {
      for (Id value = scope.first_value; value < scope.end_value; ++value) {
        if (hides_outer_value(value)) rename_afresh(value);
      }
    }
    if (spared_scopes_[id]) continue;
    for (const Id result : wiring_.results_of(id)) {
      if (result == none || target_of(result) == result) continue;
      if (wiring_.value(result).scope == id) ONNXWIRE_TRY(keep_result_name(result));
    }
  }
  return {};
}

Result<void> Changes::keep_result_name(Id result) {
  const Wiring::Value& old = wiring_.value(result);
  const std::string_view name = name_of(result);
  if (!result_names_.emplace(result, name).second) return {};
  if (old.is_input && wiring_.scope(old.scope).has_named_interface()) {
    return failure(ErrorCode::invalid_argument,
                   {quoted_name(name),
                    " is both an input and an output of the graph, so the "
                    "output cannot become another value and keep its name"});
  }
  if (fates_[result] != Fate::dropped) rename_afresh(result);

  const Id target = target_of(result);
  const Wiring::Value& heir = wiring_.value(target);
  if (heir.scope == old.scope && heir.producer != none && !heir.is_result && !heir.is_input &&
      name_of(target) == heir.name) {
    rename(target, name);
    undeclare(target);
  } else {
    forwards_.emplace(old.scope, Forward{target, name});
  }
  return {};
}

}  // namespace onnxwire::detail
