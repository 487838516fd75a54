#include "edit/instantiate.hpp"

#include <map>
#include <set>

#include "base/strings.hpp"
#include "graph/function_table.hpp"
#include "graph/in_place.hpp"
#include "graph/mentions.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::detail {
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

/// New names start with that of the call, which may itself be new, so they could grow with the
/// depth.
constexpr std::size_t longest_prefix = 120;

class Instantiator {
 public:
  Instantiator(const FunctionProto& function, const NodeProto& call, FreshNames& names,
               const std::function<bool()>& has_room)
      : function_(function),
        call_(call),
        names_(names),
        has_room_(has_room),
        prefix_(
            concat({(call.name().empty() || call.name().size() > longest_prefix ? function.name()
                                                                                : call.name())
                        .substr(0, longest_prefix),
                    "_"})),
        given_(attributes_by_name(call.attribute())),
        defaults_(attributes_by_name(function.attribute_proto())) {}

  std::optional<Instance> run(const Wiring::Scope& scope) {
    const auto forwards = bind_parameters();
    for (const NodeProto& original : function_.node()) {
      if (!has_room_()) return std::nullopt;
      NodeProto& node = new_node(scope);
      node.copy_from(original);
      adapt(node);
      instance_.nodes.push_back(&node);
    }
    for (const auto& [formal, actual] : forwards) {
      if (!has_room_()) return std::nullopt;
      NodeProto& identity = new_node(scope);
      make_identity(identity, actual_name(formal), actual);
      instance_.nodes.push_back(&identity);
    }
    if (!has_room_()) return std::nullopt;
    declare_inner_values();
    return std::move(instance_);
  }

 private:
  /// Gives the outputs that need an Identity, since their value has a name outside already.
  std::vector<std::pair<std::string_view, std::string_view>> bind_parameters() {
    for (std::size_t i = 0; i < function_.input().size(); ++i) {
      actuals_[function_.input(i)] = i < call_.input().size() ? call_.input(i) : "";
    }
    std::vector<std::pair<std::string_view, std::string_view>> forwards;
    for (std::size_t i = 0; i < call_.output().size(); ++i) {
      if (call_.output(i).empty()) continue;
      if (actuals_.emplace(function_.output(i), call_.output(i)).second) continue;
      forwards.emplace_back(function_.output(i), call_.output(i));
    }
    for (const auto& [formal, actual] : actuals_) parameters_.insert(formal);
    return forwards;
  }

  std::string_view actual_name(std::string_view formal) {
    const auto [entry, is_new] = actuals_.try_emplace(formal);
    if (is_new) entry->second = names_.make(concat({prefix_, formal}));
    return entry->second;
  }

  // A default speaks in the function's names and the call's attribute in the caller's, so the one
  // goes in before the renaming and the other after.
  void adapt(NodeProto& root) {
    std::vector<NodeProto*> nodes;
    walk_mutable<NodeProto>(root, [&](NodeProto& node) { nodes.push_back(&node); });
    std::vector<AttributeProto*> waiting;
    for (NodeProto* node : nodes) resolve_references(*node, waiting);

    for_each_mention_below(root, [&](const Mention& one) {
      if (has_room_()) one.respell(actual_name(one.name));
    });
    walk_mutable<NodeProto>(root, [&](NodeProto& node) {
      if (!node.name().empty()) node.set_name(names_.make(concat({prefix_, node.name()})));
      if (node.domain() != canonical_domain(node.domain())) node.clear_domain();
    });
    forget_dimension_names(root);

    for (AttributeProto* reference : waiting) {
      take_value(*reference, *given_.find(reference->ref_attr_name())->second);
      if (reference->has_g() || !reference->graphs().empty()) instance_.has_callers_graph = true;
    }
  }

  void take_value(AttributeProto& reference, const AttributeProto& value) const {
    if (!has_room_()) return;
    const std::string_view name = reference.name();
    reference.copy_from(value);
    reference.set_name(name);
  }

  void resolve_references(NodeProto& node, std::vector<AttributeProto*>& waiting) const {
    bool has_unset = false;
    const auto is_unset = [&](const AttributeProto& attribute) {
      const std::string_view source = attribute.ref_attr_name();
      return !source.empty() && !given_.contains(source) && !defaults_.contains(source);
    };
    for (const AttributeProto& attribute : node.attribute()) {
      const std::string_view source = attribute.ref_attr_name();
      if (source.empty()) continue;
      if (is_unset(attribute)) {
        has_unset = true;
      } else if (given_.contains(source)) {
        waiting.push_back(&editable(attribute));
      } else {
        take_value(editable(attribute), *defaults_.find(source)->second);
      }
    }
    if (has_unset) node.mutable_attribute()->erase_if(is_unset);
  }

  void declare_inner_values() {
    for (const ValueInfoProto& original : function_.value_info()) {
      const auto actual = actuals_.find(original.name());
      if (actual == actuals_.end() || parameters_.contains(original.name())) continue;
      ValueInfoProto& declaration = *instance_.declarations->add_value_info(original);
      declaration.set_name(actual->second);
      forget_dimension_names(declaration);
    }
  }

  const FunctionProto& function_;
  const NodeProto& call_;
  FreshNames& names_;
  const std::function<bool()>& has_room_;
  const std::string prefix_;
  const AttributesByName given_, defaults_;
  std::map<std::string_view, std::string> actuals_;
  std::set<std::string_view> parameters_;
  Instance instance_;
};

}  // namespace

std::optional<Instance> instantiate(const FunctionProto& function, const NodeProto& call,
                                    const Wiring::Scope& scope, FreshNames& names,
                                    const std::function<bool()>& has_room) {
  return Instantiator(function, call, names, has_room).run(scope);
}

}  // namespace onnxwire::detail
