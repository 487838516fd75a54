#include "edit/outputs.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "edit/run_edit.hpp"
#include "edit/value_finder.hpp"
#include "edit/value_types.hpp"
#include "edit/weights.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/interface.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire {
namespace detail {
namespace {

Result<void> require_fitting_type(const Wiring& wiring, Wiring::Id value, const TypeProto& type) {
  std::optional<std::string> fault = has_kind(type) ? fault_of_type(type, false) : "is empty";
  const auto compare = [&](const TypeProto& known) {
    const auto conflict = conflict_between(type, known);
    if (conflict && !fault) fault = "disagrees with the model: " + *conflict;
  };
  Document<TypeProto> constant;
  if (!wiring.value(value).is_input && describe_constant(constant, wiring, value))
    compare(constant);
  wiring.for_each_declaration(Wiring::root_scope, [&](Wiring::Id id, const ValueInfoProto& known) {
    if (id == value) compare(known.type());
  });
  if (!fault) return {};
  return failure(ErrorCode::invalid_argument,
                 {"the type given for ", quoted_name(wiring.value(value).name), " ", *fault});
}

/// `type` is null, or for all of them.
Result<void> expose(ModelProto& model, const std::vector<std::string>& names,
                    const TypeProto* type) {
  const Wiring wiring(model);
  ValueFinder finder(wiring);
  ValueTypes types(model, wiring);
  Document<GraphProto> added;
  NameSet seen;
  for (const std::string& name : names) {
    ONNXWIRE_TRY_VALUE(const Wiring::Id value, finder.in_main_graph(name));
    if (type != nullptr) ONNXWIRE_TRY(require_fitting_type(wiring, value, *type));
    if (wiring.value(value).is_result || !seen.insert(name).second) continue;
    ValueInfoProto& output = *added->add_output();
    if (type == nullptr) {
      ONNXWIRE_TRY(types.declare(value, output));
    } else {
      output.set_name(name);
      output.mutable_type()->copy_from(*type);
    }
  }
  if (seen.empty()) return {};
  GraphProto& graph = *model.mutable_graph();
  graph.mutable_output()->add_all(added->output());
  graph.mutable_value_info()->erase_if(
      [&](const auto& other) { return seen.contains(other.name()); });
  return {};
}

}  // namespace

Result<void> require_removable_outputs(const ModelProto& model, const NameSet& names) {
  NameSet missing = names;
  for (const ValueInfoProto& output : model.graph().output()) missing.erase(output.name());
  if (!missing.empty()) return not_declared(model.graph().output(), "output", *missing.begin());
  for (const TrainingInfoProto& step : model.training_info()) {
    for (const StringStringEntryProto& binding : step.update_binding()) {
      if (!names.contains(binding.value())) continue;
      return failure(ErrorCode::invalid_argument,
                     {"the output ", quoted_name(binding.value()),
                      " must stay, as training updates ", quoted_name(binding.key()), " from it"});
    }
  }
  return {};
}

void remove_outputs(GraphProto& graph, const NameSet& names) {
  NameSet undeclared = names;
  for (const ValueInfoProto& input : graph.input()) undeclared.erase(input.name());
  graph.mutable_value_info()->erase_if(
      [&](const ValueInfoProto& value) { return undeclared.contains(value.name()); });
  graph.mutable_output()->erase_if([&](const ValueInfoProto& output) {
    if (undeclared.erase(output.name()) > 0 && output.has_type()) graph.add_value_info(output);
    return names.contains(output.name());
  });
}

}  // namespace detail

Result<void> add_output(ModelProto& model, std::string_view name) {
  return detail::run_edit(model,
                          [&] { return detail::expose(model, {std::string(name)}, nullptr); });
}

Result<void> add_output(ModelProto& model, std::string_view name, const TypeProto& type) {
  return detail::run_edit(model, [&] { return detail::expose(model, {std::string(name)}, &type); });
}

Result<void> add_outputs(ModelProto& model, const std::vector<std::string>& names) {
  return detail::run_edit(model, [&] { return detail::expose(model, names, nullptr); });
}

Result<void> remove_output(ModelProto& model, std::string_view name) {
  return detail::catch_out_of_memory([&] { return remove_outputs(model, {std::string(name)}); });
}

Result<void> remove_outputs(ModelProto& model, const std::vector<std::string>& names) {
  return detail::run_edit(model, [&]() -> Result<void> {
    const detail::NameSet removed(names.begin(), names.end());
    ONNXWIRE_TRY(detail::require_removable_outputs(model, removed));
    detail::remove_outputs(*model.mutable_graph(), removed);
    return {};
  });
}

}  // namespace onnxwire
