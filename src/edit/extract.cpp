// Cutting a model down to a part of its main graph.
#include <set>

#include "base/strings.hpp"
#include "edit/changes.hpp"
#include "edit/needs.hpp"
#include "edit/run_edit.hpp"
#include "edit/value_finder.hpp"
#include "edit/value_types.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/models.hpp"

namespace onnxwire {
namespace detail {
namespace {

class Extractor {
 public:
  using Id = Wiring::Id;

  explicit Extractor(ModelProto& model)
      : model_(model),
        changes_(model),
        wiring_(changes_.wiring()),
        finder_(wiring_),
        types_(model, wiring_),
        needs_(model, wiring_) {}

  Result<void> run(const std::vector<std::string>& input_names,
                   const std::vector<std::string>& output_names) {
    ONNXWIRE_TRY_VALUE(const std::vector<Id> inputs, find_all(input_names));
    ONNXWIRE_TRY_VALUE(const std::vector<Id> outputs, find_all(output_names));
    for (const Id input : inputs) {
      needs_.cut_at(input);
      changes_.widen_reach(input);
      changes_.undeclare(input);
    }
    for (const Id output : outputs) {
      needs_.add(output);
      changes_.undeclare(output);
    }
    if (outputs.empty()) needs_.add_results(Wiring::root_scope);
    for (const Id input : inputs) needs_.add(input);
    ONNXWIRE_TRY(require_bound_inputs(!inputs.empty()));

    Document<GraphProto> interface;
    for (const Id input : inputs) ONNXWIRE_TRY(types_.declare(input, *interface->add_input()));
    for (const Id output : outputs) ONNXWIRE_TRY(types_.declare(output, *interface->add_output()));

    ONNXWIRE_TRY(needs_.drop_the_rest(changes_, true));
    model_.clear_training_info();
    if (inputs.empty() && outputs.empty()) return {};
    set_interface(interface);
    detach_from_makers(inputs);
    return {};
  }

 private:
  /// A name that is given twice counts once.
  Result<std::vector<Id>> find_all(const std::vector<std::string>& names) {
    std::vector<Id> values;
    std::vector<bool> is_seen(wiring_.value_count());
    for (const std::string& name : names) {
      ONNXWIRE_TRY_VALUE(const Id value, finder_.in_main_graph(name));
      if (!is_seen[value]) values.push_back(value);
      is_seen[value] = true;
    }
    return values;
  }

  Result<void> require_bound_inputs(bool inputs_are_given) const {
    if (!inputs_are_given) return {};
    constexpr std::size_t most_listed = 8;
    const Wiring::Scope& main = wiring_.scope(Wiring::root_scope);
    std::string listed;
    std::size_t count = 0;
    for (Id id = main.first_value; id < main.end_value; ++id) {
      const Wiring::Value& value = wiring_.value(id);
      if (!value.is_input || value.initializer != nullptr || value.producer != Wiring::none)
        continue;
      if (!needs_.has_value(id) || needs_.is_cut(id) || ++count > most_listed) continue;
      listed += concat({count > 1 ? ", " : "", quoted_name(value.name)});
    }
    if (count == 0) return {};
    return failure(ErrorCode::invalid_argument,
                   {"the cut leaves the input", count > 1 ? "s " : " ", listed,
                    count > most_listed ? " and more" : "", " unbound: the outputs need ",
                    count > 1 ? "them" : "it", " by a way that passes none of the given inputs"});
  }

  void set_interface(GraphProto& interface) {
    GraphProto& graph = *model_.mutable_graph();
    std::set<std::string_view> given;
    for (const ValueInfoProto& input : interface.input()) given.insert(input.name());
    const auto is_given = [&](const auto& named) { return given.contains(named.name()); };
    if (!given.empty()) {
      for (const ValueInfoProto& input : graph.input()) {
        if (!is_given(input)) interface.add_input(input);
      }
      graph.mutable_input()->assign(interface.input());
      graph.mutable_initializer()->erase_if(is_given);
      graph.mutable_sparse_initializer()->erase_if(
          [&](const SparseTensorProto& sparse) { return is_given(sparse.values()); });
    }
    if (!interface.output().empty()) graph.mutable_output()->assign(interface.output());
  }

  /// A node that stays for one of its outputs must no longer make another that is now an input.
  void detach_from_makers(const std::vector<Id>& inputs) {
    std::set<Id> makers;
    for (const Id input : inputs) {
      const Id maker = wiring_.value(input).producer;
      if (maker == Wiring::none || !needs_.has_node(maker)) continue;
      changes_.rename_afresh(input);
      makers.insert(maker);
    }
    for (const Id maker : makers) {
      for_each_mention(*wiring_.node(maker).proto, [&](const Mention& mention) {
        if (mention.role != Mention::Role::definition) return;
        mention.respell(changes_.name_of(wiring_.find(Wiring::root_scope, mention.name)));
      });
    }
  }

  ModelProto& model_;
  Changes changes_;
  const Wiring& wiring_;
  ValueFinder finder_;
  ValueTypes types_;
  Needs needs_;
};

}  // namespace
}  // namespace detail

Result<void> extract(ModelProto& model, const ExtractOptions& options) {
  return detail::run_edit(
      model, [&] { return detail::Extractor(model).run(options.inputs, options.outputs); });
}

}  // namespace onnxwire
