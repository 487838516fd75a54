// Joining two models.
#include <algorithm>
#include <map>
#include <set>

#include "base/name_map.hpp"
#include "compose/merge_parts.hpp"
#include "compose/merge_versions.hpp"
#include "compose/wildcards.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/edit/interface.hpp"
#include "onnxwire/edit/nodes.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/fresh_names.hpp"
#include "onnxwire/graph_editor.hpp"
#include "onnxwire/helper/graph.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/pass_report.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/type_checks.hpp"
#include "onnxwire/value_names.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {
namespace {

using NameSet = std::set<std::string_view>;

/// Calls `visit` with the main graph and each step of training. Functions have names of their own.
template <class Visit>
void for_each_graph_root(const ModelProto& model, Visit visit) {
  visit(model.graph());
  for (const TrainingInfoProto& step : model.training_info()) visit(step);
}

void rename_outside_functions(ModelProto& model,
                              const std::function<std::string(std::string_view)>& new_name) {
  for_each_graph_root(model,
                      [&](const Message& root) { change_value_names(editable(root), new_name); });
}

void add_prefix(ModelProto& model, std::string_view prefix, const NameSet& spared) {
  if (prefix.empty()) return;
  rename_outside_functions(model, [&](std::string_view name) {
    return concat({spared.contains(name) ? "" : prefix, name});
  });
  for_each_graph_root(model, [&](const Message& root) {
    walk_mutable<NodeProto>(editable(root), [&](NodeProto& node) {
      if (!node.name().empty()) node.set_name(concat({prefix, node.name()}));
    });
  });
}

NameSet weight_names(const GraphProto& graph) {
  NameSet names;
  for (const TensorProto& tensor : graph.initializer()) names.insert(tensor.name());
  return names;
}

/// The names by which callers will know the model's part of the result.
NameSet interface_of(const ModelProto& model, const NameSet& lost_inputs,
                     const NameSet& lost_outputs) {
  const NameSet only_listed = model.ir_version() < 4 ? weight_names(model.graph()) : NameSet();
  NameSet names;
  for (const ValueInfoProto& input : model.graph().input()) {
    if (!lost_inputs.contains(input.name()) && !only_listed.contains(input.name()))
      names.insert(input.name());
  }
  for (const ValueInfoProto& output : model.graph().output()) {
    if (!lost_outputs.contains(output.name())) names.insert(output.name());
  }
  return names;
}

class ModelJoiner {
 public:
  ModelJoiner(ModelProto& first, const ModelProto& second, const MergeOptions& options)
      : first_(first), second_(second.clone()), options_(options) {}

  Result<void> run(std::vector<std::string>& notes) {
    GraphEditor second_graph(second_);
    ONNXWIRE_TRY(second_graph.commit());  // It refuses a model whose names are ambiguous.
    ONNXWIRE_TRY(find_connections(second_graph));
    ONNXWIRE_TRY(find_shared_inputs(second_graph));
    ONNXWIRE_TRY(require_distinct_interfaces());
    ONNXWIRE_TRY(settle_versions(first_, second_, notes));
    ONNXWIRE_TRY(separate_functions(first_, second_));
    ONNXWIRE_TRY(separate_configurations(first_, second_));

    separate_dimensions(first_, second_, connected_types_);
    ONNXWIRE_TRY(remove_outputs(first_, {connected_outputs_.begin(), connected_outputs_.end()}));
    unplug_inputs();
    add_prefix(first_, options_.first_prefix, shared_inputs_);
    add_prefix(second_, options_.second_prefix, {});
    separate_values();
    separate_nodes();
    append_second();
    return {};
  }

 private:
  Result<void> find_connections(const GraphIndex& second_graph) {
    std::map<std::string_view, const ValueInfoProto*> outputs, inputs;
    for (const ValueInfoProto& one : first_.graph().output()) outputs.emplace(one.name(), &one);
    for (const ValueInfoProto& one : second_->graph().input()) inputs.emplace(one.name(), &one);
    for (const auto& [output, input] : options_.connections) {
      if (output.empty() || !outputs.contains(output)) {
        return not_among(names_in(first_.graph().output()), "output of the first model", output);
      }
      if (input.empty() || !inputs.contains(input)) {
        return not_among(names_in(second_->graph().input()), "input of the second model", input);
      }
      const TypeProto &made = outputs[output]->type(), &read = inputs[input]->type();
      if (const auto conflict = conflict_between(made, read)) {
        return failure(ErrorCode::invalid_argument,
                       {"the output ", quoted_name(output), " does not fit the input ",
                        quoted_name(input), ": ", *conflict});
      }
      if (!connected_inputs_.insert(input).second) {
        return failure(ErrorCode::invalid_argument,
                       {"the input ", quoted_name(input), " is connected twice"});
      }
      if (second_graph.find(input)->is_trained) {
        return failure(
            ErrorCode::invalid_argument,
            {"the input ", quoted_name(input), " cannot be connected, as training assigns to it"});
      }
      connected_outputs_.insert(output);
      connected_types_.emplace_back(&made, &read);
    }
    return {};
  }

  /// The second model's input is then connected to the first's, as it might be to an output.
  Result<void> find_shared_inputs(const GraphIndex& second_graph) {
    if (options_.shared_inputs.empty()) return {};
    std::map<std::string_view, const ValueInfoProto*> ours;
    for (const ValueInfoProto& one : first_.graph().input()) ours.emplace(one.name(), &one);
    std::vector<const ValueInfoProto*> common;
    std::vector<std::string_view> names;
    for (const ValueInfoProto& one : second_->graph().input()) {
      if (one.name().empty() || !ours.contains(one.name())) continue;
      common.push_back(&one);
      names.push_back(one.name());
    }
    for (const std::string& pattern : options_.shared_inputs) {
      const bool is_plain = std::count(names.begin(), names.end(), pattern) > 0;
      bool is_found = false;
      for (const ValueInfoProto* input : common) {
        if (is_plain ? input->name() != pattern : !matches_pattern(pattern, input->name()))
          continue;
        is_found = true;
        if (!is_plain && connected_inputs_.contains(input->name())) continue;
        ONNXWIRE_TRY(share_input(*ours[input->name()], *input, *second_graph.find(input->name())));
      }
      if (!is_found) return not_among(names, "input of both models", pattern);
    }
    return {};
  }

  Result<void> share_input(const ValueInfoProto& ours, const ValueInfoProto& theirs,
                           const GraphValue& value) {
    if (!shared_inputs_.insert(ours.name()).second) return {};
    std::optional<std::string> conflict = conflict_between(ours.type(), theirs.type());
    if (value.has_initializer) conflict = "the second model has a weight for it";
    if (!connected_inputs_.insert(ours.name()).second) conflict = "it is connected too";
    if (conflict) {
      return failure(ErrorCode::invalid_argument,
                     {"the input ", quoted_name(ours.name()), " cannot be shared: ", *conflict});
    }
    connected_types_.emplace_back(&ours.type(), &theirs.type());
    return {};
  }

  std::string name_in_first(std::string_view name) const {
    return concat({shared_inputs_.contains(name) ? "" : options_.first_prefix, name});
  }

  Result<void> require_distinct_interfaces() {
    for (const std::string_view name : interface_of(second_, connected_inputs_, {})) {
      second_interface_.insert(concat({options_.second_prefix, name}));
    }
    for (const std::string_view name : interface_of(first_, {}, connected_outputs_)) {
      const std::string prefixed = name_in_first(name);
      if (!second_interface_.contains(prefixed)) continue;
      return failure(ErrorCode::invalid_argument, {"both models have an input or output called ",
                                                   quoted_name(prefixed), Advice::add_prefix});
    }
    return {};
  }

  void unplug_inputs() {
    GraphProto& graph = *second_->mutable_graph();
    const auto is_connected = [&](const auto& named) {
      return connected_inputs_.contains(named.name());
    };
    graph.mutable_input()->erase_if(is_connected);
    graph.mutable_initializer()->erase_if(is_connected);
    graph.mutable_sparse_initializer()->erase_if(
        [&](const SparseTensorProto& sparse) { return is_connected(sparse.values()); });
  }

  /// A name that both have stays with the first model, unless callers know the second by it.
  void separate_values() {
    FreshNames names(first_);
    NameMap<bool> ours;
    for_each_graph_root(first_, [&](const Message& root) {
      for_each_value_name(root, [&](std::string_view name) { ours.try_emplace(name); });
    });
    for_each_value_name(second_, [&](std::string_view name) { names.reserve(name); });
    // A connected value that is mentioned nowhere else still needs a name of its own.
    std::vector<Connection> connections = options_.connections;
    for (const std::string_view name : shared_inputs_)
      connections.push_back({std::string(name), std::string(name)});
    for (const auto& [output, input] : connections)
      names.reserve(concat({options_.second_prefix, input}));

    std::map<std::string, std::string, std::less<>> fresh;
    const auto new_name = [&](std::string_view name, bool in_first) {
      if (!ours.contains(name) || second_interface_.contains(name) != in_first)
        return std::string(name);
      const auto [entry, is_new] = fresh.try_emplace(std::string(name));
      if (is_new) entry->second = names.make(name);
      return entry->second;
    };
    rename_outside_functions(first_, [&](std::string_view name) { return new_name(name, true); });
    rename_outside_functions(second_, [&](std::string_view name) { return new_name(name, false); });
    for (const auto& [output, input] : connections) {
      links_.push_back({new_name(name_in_first(output), true),
                        new_name(concat({options_.second_prefix, input}), false)});
    }
  }

  void separate_nodes() {
    NameMap<bool> ours;
    for (const NodeProto& node : first_.graph().node()) ours.try_emplace(node.name());
    FreshNames names(first_);
    for (const NodeProto& node : second_->graph().node()) names.reserve(node.name());
    for (const NodeProto& node : second_->graph().node()) {
      if (!node.name().empty() && ours.contains(node.name()))
        editable(node).set_name(names.make(node.name()));
    }
  }

  void append_second() {
    GraphProto& graph = *first_.mutable_graph();
    std::vector<const NodeProto*> identities;
    for (const auto& [output, input] : links_) {
      identities.push_back(graph.add_node(make_node("Identity", {output}, {input})));
    }
    const GraphProto& other = second_->graph();
    graph.mutable_node()->add_all(other.node());
    graph.mutable_input()->add_all(other.input());
    graph.mutable_output()->add_all(other.output());
    graph.mutable_initializer()->add_all(other.initializer());
    graph.mutable_sparse_initializer()->add_all(other.sparse_initializer());
    graph.mutable_value_info()->add_all(other.value_info());
    graph.mutable_quantization_annotation()->add_all(other.quantization_annotation());
    add_new_keys(*graph.mutable_metadata_props(), other.metadata_props());
    add_new_keys(*first_.mutable_metadata_props(), second_->metadata_props());
    first_.mutable_functions()->add_all(second_->functions());
    first_.mutable_training_info()->add_all(second_->training_info());
    first_.mutable_configuration()->add_all(second_->configuration());
    // A cycle that a model had before keeps the links from being removed, and they then simply
    // stay.
    const Result<void> removed = remove_nodes(first_, identities);
    if (!removed && removed.error().code() == ErrorCode::out_of_memory) throw_out_of_memory();
  }

  static void add_new_keys(MutableRepeated<StringStringEntryProto>& entries,
                           const Repeated<StringStringEntryProto>& others) {
    NameSet keys;
    for (const StringStringEntryProto& entry : entries) keys.insert(entry.key());
    for (const StringStringEntryProto& entry : others) {
      if (keys.insert(entry.key()).second) entries.add(entry);
    }
  }

  ModelProto& first_;
  Document<ModelProto> second_;
  const MergeOptions& options_;
  NameSet connected_outputs_, connected_inputs_, shared_inputs_;
  std::vector<std::pair<const TypeProto*, const TypeProto*>> connected_types_;
  std::set<std::string, std::less<>> second_interface_;  // With its prefix.
  std::vector<Connection> links_;                        // By their names in the result.
};

}  // namespace
}  // namespace detail

Result<void> merge(ModelProto& first, const ModelProto& second, const MergeOptions& options) {
  if (!first.has_graph() || !second.has_graph()) {
    return failure(ErrorCode::invalid_model,
                   {"the ", first.has_graph() ? "second" : "first", " model has no graph"});
  }
  std::vector<std::string> notes;
  ONNXWIRE_TRY(run_or_undo(first, [&](PassReport& /*report*/) {
    return detail::ModelJoiner(first, second, options).run(notes);
  }));
  for (const std::string& note : notes) {
    if (options.on_note) options.on_note(note);
  }
  return {};
}

}  // namespace onnxwire
