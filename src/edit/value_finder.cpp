#include "edit/value_finder.hpp"

#include <utility>

#include "base/strings.hpp"
#include "onnxwire/detail/near_misses.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire::detail {

std::vector<Wiring::Id> ValueFinder::find(std::string_view name) {
  const Id main = wiring_.find(Wiring::root_scope, name);
  if (main != Wiring::none && wiring_.value(main).is_defined()) return std::vector<Id>{main};

  if (!std::exchange(has_inner_values_, true)) {
    const auto in_function = [&](Id value) {
      return wiring_.function_around(wiring_.value(value).scope) != nullptr;
    };
    for (Id id = wiring_.scope(Wiring::root_scope).end_value; id < wiring_.value_count(); ++id) {
      if (!wiring_.value(id).is_defined()) continue;
      std::vector<Id>& namesakes = inner_values_[wiring_.value(id).name];
      if (!namesakes.empty() && in_function(namesakes[0]) != in_function(id)) {
        if (in_function(id)) continue;
        namesakes.clear();
      }
      namesakes.push_back(id);
    }
  }
  const auto found = inner_values_.find(name);
  return found == inner_values_.end() ? std::vector<Id>() : found->second;
}

Result<std::vector<Wiring::Id>> ValueFinder::all(std::string_view name) {
  std::vector<Id> found = find(name);
  if (found.empty()) return not_found(name);
  return found;
}

Result<Wiring::Id> ValueFinder::one(std::string_view name) {
  ONNXWIRE_TRY_VALUE(const std::vector<Id> found, all(name));
  if (found.size() == 1) return found[0];
  return failure(ErrorCode::invalid_argument,
                 {found.size(), " subgraphs or functions each have a value called ",
                  quoted_name(name), ", so the name does not say which is meant"});
}

Result<Wiring::Id> ValueFinder::in_main_graph(std::string_view name) {
  ONNXWIRE_TRY_VALUE(const std::vector<Id> found, all(name));
  if (wiring_.value(found[0]).scope == Wiring::root_scope) return found[0];
  return failure(ErrorCode::invalid_argument,
                 {quoted_name(name),
                  " exists only inside a subgraph, a function or the training "
                  "info, not in the main graph"});
}

Result<Wiring::Id> ValueFinder::seen_from(Id scope, std::string_view name) {
  const Id found = wiring_.find(scope, name);
  if (found != Wiring::none && wiring_.value(found).is_defined()) return found;
  ONNXWIRE_TRY(all(name));
  return failure(ErrorCode::invalid_argument,
                 {quoted_name(name),
                  " belongs to another subgraph or function, and cannot be seen "
                  "from where it would be used"});
}

Error ValueFinder::not_found(std::string_view name) const {
  NearMisses misses(name);
  for (const Wiring::Value& value : wiring_.values()) {
    if (value.is_defined()) misses.consider(value.name);
  }
  for (Id node = 0; node < wiring_.node_count() && !name.empty(); ++node) {
    const NodeProto& proto = *wiring_.node(node).proto;
    if (proto.name() != name || proto.output().empty()) continue;
    return failure(ErrorCode::not_found, {quoted_name(name), " is a node, not a value; it makes ",
                                          quoted_name(proto.output(0))});
  }
  return failure(ErrorCode::not_found, {"no value is called ", quoted_name(name), misses.advice()});
}

Error not_declared(const Repeated<ValueInfoProto>& declarations, std::string_view kind,
                   std::string_view name) {
  constexpr std::size_t most_listed = 8;
  NearMisses misses(name);
  std::string listing = declarations.empty() ? "; there is none" : "; there are ";
  for (std::size_t i = 0; i < declarations.size(); ++i) {
    misses.consider(declarations[i].name());
    if (i < most_listed)
      listing += concat({i > 0 ? ", " : "", quoted_name(declarations[i].name())});
  }
  if (declarations.size() == 1)
    listing = "; the only one is " + quoted_name(declarations[0].name());
  if (declarations.size() > most_listed) listing += " and more";
  return failure(ErrorCode::not_found,
                 {"no ", kind, " is called ", quoted_name(name), misses.advice(listing)});
}

}  // namespace onnxwire::detail
