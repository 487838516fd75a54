#include "compose/merge_parts.hpp"

#include <algorithm>

#include "graph/function_table.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/fresh_names.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "shape/edit/dimension_names.hpp"

namespace onnxwire::detail {
namespace {

/// Fails if an operator that `user` calls would turn into a function of the other model.
Result<void> require_no_captured_calls(const ModelProto& user, const FunctionTable& own,
                                       const FunctionTable& others) {
  return walk<NodeProto>(user, [&](const NodeProto& node) -> Result<void> {
    if (own.callee_of(node) || !others.callee_of(node)) return {};
    return failure(ErrorCode::invalid_argument,
                   {quoted_name(node.op_type()), " of the domain ", quoted_name(node.domain()),
                    " is a function in one model and an operator in the other"});
  });
}

/// Equal references may lead to different data files.
bool is_same_function(const FunctionProto& a, const FunctionProto& b) {
  return a == b && walk<TensorProto>(a, [](const TensorProto& one) { return !is_external(one); });
}

}  // namespace

Result<void> separate_functions(const ModelProto& first, ModelProto& second) {
  if (first.functions().empty() && second.functions().empty()) return {};
  const FunctionTable ours(first), theirs(second);
  ONNXWIRE_TRY(require_no_captured_calls(first, ours, theirs));
  ONNXWIRE_TRY(require_no_captured_calls(second, theirs, ours));

  // Equal bodies do the same only if what they call is equal too, so all are shared or none.
  const auto is_shared = [&](const FunctionProto& function) {
    const auto twin = ours.find_same_name(function);
    return !twin || is_same_function(first.functions(*twin), function);
  };
  if (std::all_of(second.functions().begin(), second.functions().end(), is_shared)) {
    second.mutable_functions()->erase_if(
        [&](const auto& one) { return ours.find_same_name(one).has_value(); });
    return {};
  }

  FreshNames names;
  for (const ModelProto* model : {&first, &std::as_const(second)}) {
    for (const FunctionProto& function : model->functions()) names.reserve(function.name());
    walk<NodeProto>(*model, [&](const NodeProto& node) { names.reserve(node.op_type()); });
  }
  std::map<std::size_t, std::string> new_names;  // By position.
  for (const FunctionProto& function : second.functions()) {
    if (!ours.find_same_name(function)) continue;
    const auto [entry, is_new] = new_names.try_emplace(theirs.find_same_name(function).value_or(0));
    if (is_new) entry->second = names.make(function.name());
    editable(function).set_name(entry->second);
  }
  walk_mutable<NodeProto>(second, [&](NodeProto& node) {
    const auto callee = theirs.callee_of(node);
    if (callee && new_names.contains(*callee)) node.set_op_type(new_names[*callee]);
  });
  return {};
}

Result<void> separate_configurations(const ModelProto& first, ModelProto& second) {
  std::map<std::string_view, const DeviceConfigurationProto*> ours;
  for (const DeviceConfigurationProto& one : first.configuration()) ours[one.name()] = &one;
  for (const DeviceConfigurationProto& one : second.configuration()) {
    if (!ours.contains(one.name()) || *ours[one.name()] == one) continue;
    return failure(ErrorCode::invalid_argument, {"the models have different device configurations "
                                                 "called ",
                                                 quoted_name(one.name())});
  }
  second.mutable_configuration()->erase_if(
      [&](const auto& one) { return ours.contains(one.name()); });
  return {};
}

void separate_dimensions(
    const ModelProto& first, ModelProto& second,
    const std::vector<std::pair<const TypeProto*, const TypeProto*>>& connected) {
  using Dimension = TensorShapeProto::Dimension;
  const auto for_each_name = [](const Dimension& dim, auto visit) {
    rename_in_dimension(dim.dim_param(), [&](std::string_view name) {
      visit(name);
      return name;
    });
  };
  std::map<std::string_view, std::string> clashing;  // With the new name, once there is one.
  FreshNames names;
  walk<Dimension>(first, [&](const Dimension& dim) {
    for_each_name(dim, [&](std::string_view name) { clashing.try_emplace(name); });
  });
  for (const auto& [name, new_name] : clashing) names.reserve(name);
  walk<Dimension>(second, [&](const Dimension& dim) {
    for_each_name(dim, [&](std::string_view name) { names.reserve(name); });
  });

  for (const auto& [output, input] : connected) {
    const auto ours = output->tensor_type().shape().dim();
    const auto theirs = input->tensor_type().shape().dim();
    for (std::size_t i = 0; i < ours.size() && i < theirs.size(); ++i) {
      if (ours[i].dim_param() != theirs[i].dim_param()) continue;
      for_each_name(ours[i], [&](std::string_view name) { clashing.erase(name); });
    }
  }
  const auto name_in_second = [&](std::string_view name) -> std::string_view {
    const auto clash = clashing.find(name);
    if (clash == clashing.end()) return name;
    if (clash->second.empty()) clash->second = names.make(name);
    return clash->second;
  };
  const auto rename_dimension = [&](Dimension& dim) {
    if (!dim.dim_param().empty())
      dim.set_dim_param(rename_in_dimension(dim.dim_param(), name_in_second));
  };
  walk_mutable<Dimension>(*second.mutable_graph(), rename_dimension);
  for (TrainingInfoProto& step : *second.mutable_training_info())
    walk_mutable<Dimension>(step, rename_dimension);
}

}  // namespace onnxwire::detail
