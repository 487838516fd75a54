// Replacing calls by the bodies of their functions.
#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "edit/changes.hpp"
#include "edit/instantiate.hpp"
#include "edit/opsets.hpp"
#include "edit/run_edit.hpp"
#include "graph/in_place.hpp"
#include "helper/describe_node.hpp"
#include "message/slots.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/models.hpp"
#include "onnxwire/limits.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Gives a fresh name to each value of a subgraph that has the name of one around it.
Result<void> rename_inner_namesakes(ModelProto& model) {
  Changes changes(model);
  for (Wiring::Id id = 0; id < changes.wiring().value_count(); ++id) changes.widen_reach(id);
  return changes.apply();
}

/// Expands into nodes that are in no list yet, so that the model is whole until all has succeeded.
class Inliner {
 public:
  Inliner(ModelProto& model, const InlineOptions& options)
      : model_(model), options_(options), functions_(model), names_(model) {}

  Result<void> run() {
    ONNXWIRE_TRY(require_single_producers(Wiring(model_)));
    ONNXWIRE_TRY_VALUE(const std::vector<bool> is_called, find_called_functions());
    ONNXWIRE_TRY_VALUE(const ImportedVersions versions, reconcile_imports(is_called));
    bodies_->mutable_functions()->add_all(model_.functions());
    ONNXWIRE_TRY(rename_inner_namesakes(bodies_));

    size_before_ = arena_of(model_).content_size();
    add_graph(model_.graph(), 0);
    for (const TrainingInfoProto& step : model_.training_info()) {
      add_graph(step.initialization(), 0);
      add_graph(step.algorithm(), 0);
    }
    for (std::size_t i = 0; i < graphs_.size(); ++i) ONNXWIRE_TRY(expand(graphs_[i]));
    return commit(versions);
  }

 private:
  struct Expansion {
    Wiring::Scope scope;
    int depth;
    std::vector<const NodeProto*> nodes = {};
    std::vector<const ValueInfoProto*> declarations = {};
    bool is_new = false;  // It is part of a function's body.
    bool had_calls = false;
  };

  Result<std::vector<bool>> find_called_functions() const {
    const std::size_t count = model_.functions().size();
    std::vector<Dependency> calls;
    for (std::size_t i = 0; i < count; ++i) functions_.add_calls(i, model_.functions(i), calls);
    functions_.add_calls(count, model_.graph(), calls);
    for (const TrainingInfoProto& step : model_.training_info())
      functions_.add_calls(count, step, calls);
    std::vector<bool> is_called = find_needed(count + 1, calls, count);
    for (const std::size_t looping : find_cycles(count + 1, calls)) {
      if (!is_called[looping]) continue;
      return failure(ErrorCode::invalid_model,
                     {"the function ", quoted_name(model_.functions(looping).name()),
                      " calls itself, directly or through others, so it cannot be inlined"});
    }
    return is_called;
  }

  Result<ImportedVersions> reconcile_imports(const std::vector<bool>& is_called) const {
    ImportedVersions versions = imported_versions(model_.opset_import());
    for (std::size_t i = 0; i < model_.functions().size(); ++i) {
      if (!is_called[i]) continue;
      const FunctionProto& function = model_.functions(i);
      const ImportedVersions own = imported_versions(function.opset_import());
      versions.insert(own.begin(), own.end());
      Result<void> fits = require_same_operators(function, functions_, own, versions);
      if (fits) fits = require_plain_defaults(function);
      if (!fits) return about("cannot inline " + quoted_name(function.name()), fits.error());
    }
    return versions;
  }

  static Result<void> require_plain_defaults(const FunctionProto& function) {
    for (const AttributeProto& fallback : function.attribute_proto()) {
      const auto is_plain = [](const AttributeProto& inner) {
        return inner.ref_attr_name().empty();
      };
      if (walk<AttributeProto>(fallback, is_plain)) continue;
      return failure(ErrorCode::invalid_model,
                     {"the default of its attribute ", quoted_name(fallback.name()),
                      " refers to an attribute"});
    }
    return {};
  }

  void add_graph(const GraphProto& graph, int depth) {
    graphs_.push_back({{Wiring::ScopeKind::subgraph, &graph}, depth});
  }

  Result<void> expand(Expansion& expansion) {
    std::vector<std::pair<const NodeProto*, bool>>
        pending;  // And whether it is new. The next is last.
    const Repeated<NodeProto> own = expansion.scope.nodes();
    for (auto node = own.rbegin(); node != own.rend(); ++node) pending.emplace_back(&*node, false);
    while (!pending.empty()) {
      const auto [node, is_new] = pending.back();
      pending.pop_back();
      const auto callee = functions_.callee_of(*node);
      if (!callee) {
        ONNXWIRE_TRY(keep(*node, is_new, expansion));
        continue;
      }
      ONNXWIRE_TRY_VALUE(const auto& body, replace(*node, bodies_->functions(*callee), expansion));
      for (auto made = body.rbegin(); made != body.rend(); ++made)
        pending.emplace_back(*made, true);
    }
    return {};
  }

  Result<void> keep(const NodeProto& node, bool is_new, Expansion& expansion) {
    // Each graph takes three levels of messages, and the types in the last take up to a dozen.
    constexpr int deepest_graph = (default_max_depth - 12) / 3;
    expansion.nodes.push_back(&node);
    const std::size_t known = graphs_.size();
    for (const AttributeProto& attribute : node.attribute()) {
      if (attribute.has_g()) add_graph(attribute.g(), expansion.depth + 1);
      for (const GraphProto& graph : attribute.graphs()) add_graph(graph, expansion.depth + 1);
    }
    for (std::size_t i = known; i < graphs_.size(); ++i)
      graphs_[i].is_new = is_new || expansion.is_new;
    if (graphs_.size() == known || !graphs_.back().is_new || expansion.depth < deepest_graph)
      return {};
    return failure(ErrorCode::too_deep, {"inlining would nest more than ", deepest_graph,
                                         " graphs in one another, which readers refuse"});
  }

  Result<std::vector<const NodeProto*>> replace(const NodeProto& call,
                                                const FunctionProto& function,
                                                Expansion& expansion) {
    if (call.input_size() > function.input_size() || call.output_size() > function.output_size()) {
      return failure(ErrorCode::invalid_model,
                     {describe_node(call), " has more inputs or outputs than its function"});
    }
    // A call that makes little still takes time for each of the function's parameters.
    spent_ += sizeof(Slot) * (function.input().size() + function.attribute_proto().size() +
                              function.value_info().size());
    const auto has_room = [&] {
      return arena_of(model_).content_size() - size_before_ + spent_ <= options_.max_memory;
    };
    std::optional<Instance> instance =
        instantiate(function, call, expansion.scope, names_, has_room);
    if (!instance) {
      return failure(ErrorCode::memory_limit,
                     {"the inlined nodes need more than the limit of ", options_.max_memory,
                      " bytes; raise max_memory to allow it"});
    }
    for (const ValueInfoProto& declaration : instance->declarations->value_info()) {
      const Slot copy = Storage::store_copy(model_, declaration);
      expansion.declarations.push_back(address_in<ValueInfoProto>(copy));
    }
    expansion.had_calls = true;
    has_moved_graphs_ = has_moved_graphs_ || instance->has_callers_graph;
    return std::move(instance->nodes);
  }

  Result<void> commit(const ImportedVersions& versions) {
    for (const Expansion& expansion : graphs_) {
      if (!expansion.had_calls) continue;
      const GraphProto& graph = *expansion.scope.graph;
      set_nodes(expansion.scope, expansion.nodes);
      for (const ValueInfoProto* declaration : expansion.declarations) {
        append_in_place(graph, "value_info", *declaration);
      }
    }
    std::set<std::string_view> spare_domains;
    for (const FunctionProto& function : model_.functions())
      spare_domains.insert(function.domain());
    model_.clear_functions();
    bool has_default_domain = false;
    walk<NodeProto>(model_, [&](const NodeProto& node) {
      spare_domains.erase(node.domain());
      has_default_domain = has_default_domain || is_default_domain(node.domain());
    });
    set_imports(model_, versions);
    if (has_default_domain) DefaultDomain(model_).import_into(nullptr);
    const auto is_spare = [&](const OperatorSetIdProto& opset) {
      return !is_default_domain(opset.domain()) && spare_domains.contains(opset.domain());
    };
    if (!std::all_of(model_.opset_import().begin(), model_.opset_import().end(), is_spare))
      model_.mutable_opset_import()->erase_if(is_spare);
    // A caller's graph may now come after a node that makes one of the call's outputs.
    return has_moved_graphs_ ? rename_inner_namesakes(model_) : Result<void>();
  }

  ModelProto& model_;
  const InlineOptions& options_;
  const FunctionTable functions_;
  FreshNames names_;
  Document<ModelProto> bodies_;  // The functions, in which no name hides another.
  std::deque<Expansion> graphs_;
  std::uint64_t size_before_ = 0, spent_ = 0;
  bool has_moved_graphs_ = false;
};

}  // namespace
}  // namespace detail

Result<void> inline_functions(ModelProto& model, const InlineOptions& options) {
  if (model.functions().empty()) return {};
  return detail::run_edit(model, [&] { return detail::Inliner(model, options).run(); });
}

}  // namespace onnxwire
