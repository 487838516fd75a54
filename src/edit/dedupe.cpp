// Sharing equal weights.
#include <map>
#include <set>

#include "edit/changes.hpp"
#include "edit/equal_tensors.hpp"
#include "edit/needs.hpp"
#include "edit/run_edit.hpp"
#include "edit/weights.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/weights.hpp"

namespace onnxwire {
namespace detail {
namespace {

class Deduplicator {
 public:
  using Id = Wiring::Id;
  static constexpr Id none = Wiring::none;

  explicit Deduplicator(ModelProto& model)
      : model_(model), changes_(model), wiring_(changes_.wiring()) {}

  Result<void> run() {
    for (const auto& [outermost, weights] : candidates()) {
      std::vector<const TensorProto*> tensors;
      for (const Id weight : weights) tensors.push_back(dense_weight_of(wiring_, weight));
      ONNXWIRE_TRY_VALUE(const auto& groups, find_equal_tensors(tensors));
      for (const std::vector<std::size_t>& group : groups) {
        std::vector<Id> equals;
        equals.reserve(group.size());
        for (const std::size_t position : group) equals.push_back(weights[position]);
        share(equals);
      }
    }
    ONNXWIRE_TRY(changes_.apply());
    move_hoisted();
    return {};
  }

 private:
  /// By outermost scope, since a function cannot see the main graph's weights.
  std::map<Id, std::vector<Id>> candidates() const {
    std::vector<bool> is_fixed = find_fixed_weights(model_, wiring_);
    for (const auto& [tensor, parameter] : quantization_parameters(wiring_))
      is_fixed[tensor] = false;
    std::map<Id, std::vector<Id>> found;
    for (Id id = 0; id < wiring_.value_count(); ++id) {
      const Wiring::Value& value = wiring_.value(id);
      const Wiring::Scope& scope = wiring_.scope(value.scope);
      if (!is_fixed[id] || value.is_result || scope.kind == Wiring::ScopeKind::algorithm) continue;
      if (!wiring_.is_in_default_attribute(value.scope)) found[scope.outermost].push_back(id);
    }
    return found;
  }

  /// `equals` ascend, so those of outer scopes come first.
  void share(const std::vector<Id>& equals) {
    const Id home = wiring_.value(equals[0]).scope;
    Id common = home;
    for (const Id weight : equals) {
      while (!wiring_.encloses(common, wiring_.value(weight).scope)) {
        common = wiring_.scope(common).parent;
      }
    }
    std::map<Id, Id> keepers = {{home, equals[0]}};  // By scope.
    if (common != home && model_.ir_version() >= 4 && wiring_.scope(common).graph != nullptr) {
      hoist(equals[0], common);
      keepers[common] = equals[0];
    }
    for (const Id weight : std::span(equals).subspan(1)) {
      const Wiring::Value& value = wiring_.value(weight);
      Id scope = value.scope;
      while (scope != none && !keepers.contains(scope)) scope = wiring_.scope(scope).parent;
      if (scope == none) {
        keepers[value.scope] = weight;
        continue;
      }
      changes_.redirect(weight, keepers[scope]);
      changes_.drop_value(weight);
      if (value.producer != none) changes_.drop_node(value.producer);
    }
  }

  /// Branches cannot see each other's weights, so the one that they share moves to a graph around.
  void hoist(Id weight, Id scope) {
    changes_.rename_afresh(weight);
    if (const Id maker = wiring_.value(weight).producer; maker != none)
      changes_.drop_node_alone(maker);
    hoisted_.emplace_back(weight, scope);
  }

  void move_hoisted() {
    std::map<Id, std::set<std::string_view>> leaving;  // By scope.
    for (const auto& [weight, scope] : hoisted_) {
      leaving[wiring_.value(weight).scope].insert(changes_.name_of(weight));
    }
    for (const auto& [scope, names] : leaving) {
      editable(*wiring_.scope(scope).graph)
          .mutable_initializer()
          ->erase_if([&names = names](const TensorProto& tensor) {
            return names.contains(tensor.name());
          });
    }
    for (const auto& [weight, scope] : hoisted_) {
      const TensorProto& tensor = *dense_weight_of(wiring_, weight);
      const GraphProto& graph = *wiring_.scope(scope).graph;
      editable(tensor).set_name(changes_.name_of(weight));
      append_in_place(graph, "initializer", tensor);
    }
  }

  ModelProto& model_;
  Changes changes_;
  const Wiring& wiring_;
  std::vector<std::pair<Id, Id>> hoisted_;  // Each weight with its new scope.
};

}  // namespace
}  // namespace detail

Result<void> dedupe_weights(ModelProto& model) {
  return detail::run_edit(model, [&] { return detail::Deduplicator(model).run(); });
}

}  // namespace onnxwire
