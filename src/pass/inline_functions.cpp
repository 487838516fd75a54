// Replacing calls by the bodies of their functions.
#include <algorithm>
#include <map>
#include <set>

#include "onnxwire/dependencies.hpp"
#include "onnxwire/describe_node.hpp"
#include "onnxwire/edit/models.hpp"
#include "onnxwire/limits.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/value_names.hpp"
#include "onnxwire/walk.hpp"
#include "pass/opset/convert.hpp"

namespace onnxwire {
namespace {

using AttributesByName = std::map<std::string_view, const AttributeProto*>;

AttributesByName attributes_by_name(const Repeated<AttributeProto>& attributes) {
  AttributesByName found;
  for (const AttributeProto& attribute : attributes) found.emplace(attribute.name(), &attribute);
  return found;
}

/// A dimension's name may stand for another size in each call.
void forget_dimension_names(Message& root) {
  walk_mutable<TensorShapeProto::Dimension>(root, [](auto& dim) { dim.clear_dim_param(); });
}

/// What the inlining may still take. One call can make far more than it and its function hold, so
/// this is asked after each piece.
class MemoryLimit {
 public:
  MemoryLimit(const GraphEditor& graph, std::uint64_t limit) : graph_(graph), limit_(limit) {}

  /// For work that leaves nothing behind, so that time is bounded too.
  void charge(std::uint64_t bytes) { charged_ += bytes; }

  Result<void> require_room_for(std::uint64_t bytes) const {
    if (graph_.memory_used() + charged_ + bytes <= limit_) return {};
    return failure(ErrorCode::memory_limit, {"the inlined nodes need more than the limit of ",
                                             limit_, " bytes", Advice::raise_max_inlining_memory});
  }

 private:
  const GraphEditor& graph_;
  std::uint64_t limit_, charged_ = 0;
};

/// Copies a function's nodes in front of one call. Every name in them gets a fresh one, and the
/// uses of the function's inputs then move to the call's.
class CallExpander {
 public:
  CallExpander(GraphEditor& graph, const GraphNode& call, MemoryLimit& limit)
      : graph_(graph),
        call_(call),
        function_(*call.callee->function),
        limit_(limit),
        prefix_(prefix_for(*call.proto)),
        given_(attributes_by_name(call.proto->attribute())),
        defaults_(attributes_by_name(function_.attribute_proto())) {}

  /// Appends to `left_out` the values that stand for inputs which the call does not give.
  Result<void> expand(std::vector<const GraphValue*>& left_out) {
    if (call_.inputs.size() > function_.input().size() ||
        call_.outputs.size() > function_.output().size())
      return failure(ErrorCode::invalid_model, {describe_node(*call_.proto),
                                                " has more inputs or outputs than its function"});
    limit_.charge(8 *
                  (function_.input().size() + defaults_.size() + function_.value_info().size()));
    graph_.erase(call_);
    for (const std::string_view input : function_.input()) new_name_for(input);
    std::vector<std::size_t> forwarded;  // Outputs whose values have a name already.
    for (std::size_t i = 0; i < call_.outputs.size(); ++i) {
      if (call_.outputs[i] != nullptr &&
          !new_names_.emplace(function_.output(i), call_.outputs[i]->name).second)
        forwarded.push_back(i);
    }

    for (const NodeProto& original : function_.node()) ONNXWIRE_TRY(add_copy_of(original));
    for (const std::size_t i : forwarded) {
      Document<NodeProto> identity;
      identity->set_op_type("Identity");
      identity->add_input(new_name_for(function_.output(i)));
      identity->add_output(call_.outputs[i]->name);
      ONNXWIRE_TRY(graph_.add_node_before(call_, identity));
      ONNXWIRE_TRY(limit_.require_room_for(0));
    }
    declare_inner_values();
    return bind_inputs(left_out);
  }

 private:
  /// New names start with that of the call, which may itself be new, so they could grow with the
  /// depth.
  static std::string prefix_for(const NodeProto& call) {
    constexpr std::size_t longest = 120;
    const bool has_usable_name = !call.name().empty() && call.name().size() <= longest;
    return concat({(has_usable_name ? call.name() : call.op_type()).substr(0, longest), "_"});
  }

  const std::string& new_name_for(std::string_view name) {
    const auto [entry, is_new] = new_names_.try_emplace(std::string(name));
    if (is_new) entry->second = graph_.fresh_name(concat({prefix_, name}));
    limit_.charge(entry->second.size());
    return entry->second;
  }

  // A default is written in the function's names and the call's attribute in the caller's, so the
  // one goes in before the renaming and the other after.
  Result<void> add_copy_of(const NodeProto& original) {
    Document<NodeProto> node = original.clone();
    std::vector<AttributeProto*> references;
    walk_mutable<NodeProto>(node, [&](NodeProto& one) { find_references(one, references); });
    const auto fill_in = [&](const AttributesByName& source) -> Result<void> {
      for (AttributeProto*& reference : references) {
        if (reference == nullptr ||
            given_.contains(reference->ref_attr_name()) != (&source == &given_))
          continue;
        const std::string_view name = reference->name();
        reference->copy_from(*source.at(reference->ref_attr_name()));
        std::exchange(reference, nullptr)->set_name(name);
        ONNXWIRE_TRY(limit_.require_room_for(2 * document_size(node)));
      }
      return {};
    };
    ONNXWIRE_TRY(fill_in(defaults_));
    change_value_names(node, [&](std::string_view name) {
      return limit_.require_room_for(0) ? new_name_for(name) : std::string();
    });
    walk_mutable<NodeProto>(node, [&](NodeProto& one) {
      if (!one.name().empty()) one.set_name(concat({prefix_, one.name()}));
    });
    forget_dimension_names(node);
    ONNXWIRE_TRY(fill_in(given_));
    ONNXWIRE_TRY(limit_.require_room_for(0));

    const std::size_t first_new_scope = graph_.scope_count();
    ONNXWIRE_TRY(graph_.add_node_before(call_, node));
    for (std::size_t id = first_new_scope; id < graph_.scope_count(); ++id)
      ONNXWIRE_TRY(require_readable_depth(graph_.scope(id)));
    return {};
  }

  /// Appends the attributes that refer to one of the function's. Those that get no value go.
  void find_references(NodeProto& node, std::vector<AttributeProto*>& references) const {
    if (node.attribute().empty()) return;
    node.mutable_attribute()->erase_if([&](const AttributeProto& attribute) {
      const std::string_view source = attribute.ref_attr_name();
      return !source.empty() && !given_.contains(source) && !defaults_.contains(source);
    });
    for (AttributeProto& attribute : *node.mutable_attribute()) {
      if (!attribute.ref_attr_name().empty()) references.push_back(&attribute);
    }
  }

  static Result<void> require_readable_depth(const GraphScope& scope) {
    // Each graph takes three levels of messages, and the types in the last take up to a dozen.
    constexpr int deepest = (default_max_depth - 12) / 3;
    int depth = 0;
    for (const GraphScope* around = &scope; around->owner != nullptr; around = around->parent)
      ++depth;
    if (depth <= deepest) return {};
    return failure(ErrorCode::too_deep, {"inlining would nest more than ", deepest,
                                         " graphs in one another, which readers refuse"});
  }

  const GraphValue* value_for(std::string_view name) const {
    const auto found = new_names_.find(name);
    return found == new_names_.end() ? nullptr : graph_.find(found->second, *call_.scope);
  }

  void declare_inner_values() {
    for (const ValueInfoProto& original : function_.value_info()) {
      const GraphValue* value = value_for(original.name());
      if (value == nullptr || value->producer_node == nullptr || value->id < first_new_value_)
        continue;
      Document<ValueInfoProto> declaration = original.clone();
      forget_dimension_names(declaration);
      graph_.declare(*value, declaration);
    }
  }

  Result<void> bind_inputs(std::vector<const GraphValue*>& left_out) {
    for (std::size_t i = 0; i < function_.input().size(); ++i) {
      const GraphValue* formal = value_for(function_.input(i));
      const GraphValue* actual = i < call_.inputs.size() ? call_.inputs[i] : nullptr;
      if (formal == nullptr) continue;
      if (actual == nullptr) {
        left_out.push_back(formal);
        continue;
      }
      limit_.charge(formal->uses.size() * actual->name.size());
      ONNXWIRE_TRY(graph_.replace_uses(*formal, *actual));
    }
    return limit_.require_room_for(0);
  }

  GraphEditor& graph_;
  const GraphNode& call_;
  const FunctionProto& function_;
  MemoryLimit& limit_;
  const std::string prefix_;
  const AttributesByName given_, defaults_;
  const std::size_t first_new_value_ = graph_.value_count();
  std::map<std::string, std::string, std::less<>> new_names_;
};

/// The functions that the main graph or training calls, directly or through others.
Result<std::set<const FunctionProto*>> find_called_functions(const GraphIndex& graph) {
  std::vector<Dependency>
      calls;  // Among scopes. All that is outside functions counts as the main one.
  for (const GraphNode& node : graph.nodes()) {
    const GraphScope* caller = node.scope;
    while (node.callee != nullptr && caller->parent != nullptr) caller = caller->parent;
    if (node.callee != nullptr)
      calls.push_back({caller->function != nullptr ? caller->id : 0, node.callee->id});
  }
  const std::vector<bool> is_called = find_needed(graph.scope_count(), calls, 0);
  for (const std::size_t looping : find_cycles(graph.scope_count(), calls)) {
    if (!is_called[looping]) continue;
    return failure(ErrorCode::invalid_model,
                   {"the function ", quoted_name(graph.scope(looping).function->name()),
                    " calls itself, directly or through others, so it cannot be inlined"});
  }
  std::set<const FunctionProto*> called;
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.function != nullptr && is_called[scope.id]) called.insert(scope.function);
  }
  return called;
}

Result<void> require_plain_defaults(const FunctionProto& function) {
  for (const AttributeProto& fallback : function.attribute_proto()) {
    if (walk<AttributeProto>(fallback,
                             [](const auto& inner) { return inner.ref_attr_name().empty(); }))
      continue;
    return failure(
        ErrorCode::invalid_model,
        {"cannot inline ", quoted_name(function.name()), ": the default of its attribute ",
         quoted_name(fallback.name()), " refers to an attribute"});
  }
  return {};
}

/// Makes the model import the domains of the functions that it calls.
Result<void> take_over_imports(GraphEditor& graph) {
  ONNXWIRE_TRY_VALUE(const auto& called, find_called_functions(graph));
  const OpsetVersions& imported = *graph.main_scope().opsets;
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.kind != GraphScope::Kind::function || !called.contains(scope.function)) continue;
    ONNXWIRE_TRY(require_plain_defaults(*scope.function));
    for (const auto& [domain, version] : *scope.opsets) {
      if (!imported.contains(domain)) graph.set_opset(domain, version);
    }
  }
  return {};
}

/// Erases the functions, and the imports that only served to call them.
void erase_functions(GraphEditor& graph) {
  std::set<std::string_view> spare_domains;
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.kind != GraphScope::Kind::function) continue;
    if (!is_default_domain(scope.function->domain()))
      spare_domains.insert(scope.function->domain());
    graph.erase(scope);
  }
  for (const GraphNode& node : graph.nodes()) spare_domains.erase(node.proto->domain());
  for (const std::string_view domain : spare_domains) {
    if (graph.main_scope().opsets->size() > 1)
      graph.set_opset(domain, std::nullopt);  // A model needs one.
  }
}

/// Nodes with consecutive numbers, and the imports that they are written for.
struct InlinedBody {
  std::size_t first_node, end;
  const OpsetVersions* opsets;
};

bool has_other_opsets(const ModelProto& model) {
  OpsetVersions first = opset_versions(model);
  for (const FunctionProto& function : model.functions()) {
    for (const auto& [domain, version] : opset_versions(function.opset_import())) {
      if (first.try_emplace(domain, version).first->second != version) return true;
    }
  }
  return false;
}

Result<void> convert_bodies(GraphEditor& graph, const std::vector<InlinedBody>& bodies,
                            conversion::NodeConverter& converter) {
  for (const auto& [first_node, end, opsets] : bodies) {
    for (std::size_t id = first_node; id < end; ++id) {
      const GraphNode& node = graph.node(id);
      const auto own = opsets->find(canonical_domain(node.proto->domain()));
      if (own != opsets->end()) ONNXWIRE_TRY(converter.convert(node, own->second, opset_of(node)));
    }
  }
  converter.erase_spare_constants();
  return {};
}

/// `converter` is null if all the functions have the model's opsets.
Result<void> inline_all(GraphEditor& graph, const InlineOptions& options,
                        conversion::NodeConverter* converter) {
  ONNXWIRE_TRY(take_over_imports(graph));
  MemoryLimit limit(graph, options.max_memory);
  std::vector<const GraphValue*> left_out;
  std::vector<InlinedBody> bodies;
  // The calls in a body come later in this loop, as new nodes get higher numbers.
  for (std::size_t id = 0; id < graph.node_count(); ++id) {
    const GraphNode& node = graph.node(id);
    if (node.callee == nullptr || node.is_erased || node.scope->function != nullptr) continue;
    if (converter != nullptr && !node.subgraphs.empty()) {
      return failure(ErrorCode::invalid_argument,
                     {describe_node(*node.proto),
                      " passes a graph to a function, so all must import the same opsets"});
    }
    const std::size_t first_node = graph.node_count();
    ONNXWIRE_TRY(CallExpander(graph, node, limit).expand(left_out));
    if (converter != nullptr)
      bodies.push_back({first_node, graph.node_count(), node.callee->opsets});
  }
  for (const GraphValue* value : left_out) {
    while (!value->uses.empty())
      ONNXWIRE_TRY(graph.set_input(*value->uses.back().user, value->uses.back().input, nullptr));
  }
  if (converter != nullptr) ONNXWIRE_TRY(convert_bodies(graph, bodies, *converter));
  erase_functions(graph);
  return {};
}

Result<void> inline_and_convert(ModelProto& model, const InlineOptions& options,
                                PassReport& report) {
  ONNXWIRE_TRY_VALUE(const auto& old_faults, conversion::faults_of(model));
  GraphEditor graph(model);
  ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
  conversion::NodeConverter converter(graph, facts, report);
  ONNXWIRE_TRY(inline_all(graph, options, &converter));
  ONNXWIRE_TRY(graph.commit());
  return conversion::require_all_converted(model, old_faults, converter.refusals,
                                           "the model's opsets");
}

}  // namespace

Result<void> inline_functions(ModelProto& model, const InlineOptions& options) {
  if (model.functions().empty()) return {};
  if (!has_other_opsets(model))
    return edit_graph(model,
                      [&](GraphEditor& graph) { return inline_all(graph, options, nullptr); });
  ONNXWIRE_TRY(run_or_undo(
      model, [&](PassReport& report) { return inline_and_convert(model, options, report); }));
  return {};
}

Result<void> pass::inline_and_report(ModelProto& model, PassReport& report) {
  for (const FunctionProto& function : model.functions())
    report.note_changed("functions that were inlined", function.name());
  return inline_functions(model);
}

}  // namespace onnxwire
