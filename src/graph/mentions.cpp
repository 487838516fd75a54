#include "graph/mentions.hpp"

#include "graph/in_place.hpp"
#include "onnxwire/value_names.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {
namespace {

using Role = Mention::Role;

struct MentionReporter {
  const MentionVisitor& visit;

  void one(Role role, std::string_view name, const Message& holder, std::string_view field,
           std::size_t index = Mention::singular) const {
    if (!name.empty()) visit({role, name, &holder, field, index});
  }

  void list(Role role, Repeated<std::string_view> names, const Message& holder,
            std::string_view field) const {
    for (std::size_t i = 0; i < names.size(); ++i) one(role, names[i], holder, field, i);
  }

  template <class Named>
  void named(Role role, const Repeated<Named>& items) const {
    for (const Named& item : items) one(role, item.name(), item, "name");
  }

  void in_graph(const GraphProto& graph) const {
    named(Role::definition, graph.input());
    named(Role::definition, graph.initializer());
    for (const SparseTensorProto& sparse : graph.sparse_initializer()) {
      one(Role::definition, sparse.values().name(), sparse.values(), "name");
    }
    named(Role::result, graph.output());
    named(Role::description, graph.value_info());
    for (const TensorAnnotation& annotation : graph.quantization_annotation()) {
      one(Role::description, annotation.tensor_name(), annotation, "tensor_name");
      for (const StringStringEntryProto& parameter : annotation.quant_parameter_tensor_names()) {
        one(Role::use, parameter.value(), parameter, "value");
      }
    }
  }

  void in_function(const FunctionProto& function) const {
    list(Role::definition, function.input(), function, "input");
    list(Role::result, function.output(), function, "output");
    named(Role::description, function.value_info());
  }

  void in_node(const NodeProto& node) const {
    list(Role::use, node.input(), node, "input");
    list(Role::definition, node.output(), node, "output");
    for (const NodeDeviceConfigurationProto& configuration : node.device_configurations()) {
      for (const ShardingSpecProto& sharding : configuration.sharding_spec())
        one(Role::description, sharding.tensor_name(), sharding, "tensor_name");
    }
  }
};

void for_each_mention_below(const Message& root, const MentionVisitor& visit) {
  walk<Message>(root, [&](const Message& message) {
    if (const auto* node = if_is<NodeProto>(message)) return MentionReporter{visit}.in_node(*node);
    if (const auto* step = if_is<TrainingInfoProto>(message))
      return for_each_binding(*step, visit, visit);
    for_each_mention_outside_nodes(message, visit);
  });
}

}  // namespace

void Mention::rename(std::string_view new_name) const {
  if (new_name == name) return;
  Message& message = editable(*holder);
  const int field_number = field_named(message, field).number;
  const Slot text = Storage::store_text(message, new_name);
  if (index == singular) return Storage::set(message, field_number, text);
  static_cast<Slot*>(Storage::mutable_elements(message, field_number))[index] = text;
}

void for_each_mention_outside_nodes(const Message& body, const MentionVisitor& visit) {
  if (const auto* graph = if_is<GraphProto>(body)) MentionReporter{visit}.in_graph(*graph);
  if (const auto* function = if_is<FunctionProto>(body)) {
    MentionReporter{visit}.in_function(*function);
  }
}

void for_each_binding(const TrainingInfoProto& step, const MentionVisitor& in_initialization,
                      const MentionVisitor& in_algorithm) {
  using Entry = StringStringEntryProto;
  const auto report = [&](const Repeated<Entry>& bindings, const MentionVisitor& visit_source) {
    for (const Entry& entry : bindings) {
      MentionReporter{in_algorithm}.one(Role::definition, entry.key(), entry, "key");
      MentionReporter{visit_source}.one(Role::result, entry.value(), entry, "value");
    }
  };
  report(step.initialization_binding(), in_initialization);
  report(step.update_binding(), in_algorithm);
}

}  // namespace detail

void for_each_value_name(const Message& root, const std::function<void(std::string_view)>& visit) {
  detail::for_each_mention_below(root,
                                 [&](const detail::Mention& mention) { visit(mention.name); });
}

void change_value_names(Message& root,
                        const std::function<std::string(std::string_view)>& new_name) {
  detail::for_each_mention_below(
      root, [&](const detail::Mention& mention) { mention.rename(new_name(mention.name)); });
}

}  // namespace onnxwire
