// Giving a model another batch size.
#include <algorithm>
#include <map>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/edit/deploy.hpp"
#include "onnxwire/edit/sizes.hpp"
#include "onnxwire/helper/type.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "pass/batch/samples.hpp"

namespace onnxwire {
namespace batching {
namespace {

using Dimension = TensorShapeProto::Dimension;

/// An axis of one of the model's inputs, both by their positions.
using BatchAxes = std::vector<std::pair<std::size_t, std::size_t>>;

std::optional<std::int64_t> number_in(const Dimension& dim) {
  return dim.has_dim_value() && dim.dim_value() >= 0 ? std::optional(dim.dim_value()) : std::nullopt;
}

const Dimension& dimension_at(const ModelProto& model, const BatchAxes::value_type& place) {
  return model.graph().input(place.first).type().tensor_type().shape().dim(place.second);
}

/// The first input's first axis, each axis with the same name, and else each first axis of the same
/// size. A list is as likely to be a parameter as to have an entry for each sample.
BatchAxes find_batch_axes(const ModelProto& model, PassReport& report) {
  const GraphIndex graph(model, {.finds_uses = false});
  BatchAxes found;
  for (std::size_t i = 0; i < model.graph().input().size(); ++i) {
    const GraphValue* input = graph.main_scope().inputs[i];
    const auto dims = model.graph().input(i).type().tensor_type().shape().dim();
    if (input == nullptr || input->has_initializer || dims.empty()) continue;
    const Dimension& batch = found.empty() ? dims[0] : dimension_at(model, found[0]);
    const auto named = std::find_if(dims.begin(), dims.end(), [&](const Dimension& dim) {
      return !dim.dim_param().empty() && dim.dim_param() == batch.dim_param();
    });
    if (named != dims.end()) {
      found.emplace_back(i, named - dims.begin());
    } else if (found.empty() || (dims.size() > 1 && number_in(dims[0]) == number_in(batch))) {
      found.emplace_back(i, 0);
    } else {
      report.note_left("inputs that all the samples share", input->name);
    }
  }
  return found;
}

void write_dimension(Dimension& target, const Dimension& source) {
  source.has_dim_value() ? target.set_dim_value(source.dim_value())
                         : target.set_dim_param(source.dim_param());
}

void declare_batch(ModelProto& model, const BatchAxes& axes, const Dimension& batch) {
  for (const auto& [input, axis] : axes) {
    TypeProto& type = *model.mutable_graph()->mutable_input(input)->mutable_type();
    write_dimension(*type.mutable_tensor_type()->mutable_shape()->mutable_dim(axis), batch);
  }
}

void declare_batch(ModelProto& model, const BatchAxes& axes, std::int64_t size) {
  Document<Dimension> batch;
  batch->set_dim_value(size);
  declare_batch(model, axes, *batch);
}

Result<void> follow_from_inputs(Samples& samples, const BatchAxes& axes) {
  std::vector<std::pair<const GraphValue*, std::size_t>> inputs;
  for (const auto& [input, axis] : axes)
    inputs.emplace_back(samples.graph.main_scope().inputs[input], axis);
  return samples.follow(inputs);
}

Error refusal_for(const Obstacle& obstacle) {
  return failure(ErrorCode::invalid_argument,
                 {describe_node(*obstacle.node->proto),
                  obstacle.surely_mixes ? " would mix the samples of a batch"
                                        : " is not known to keep the samples of a batch apart"});
}

Result<void> prepare_for_following(ModelProto& model, PassReport& report) {
  ONNXWIRE_TRY(pass::inline_and_report(model, report));
  if (find_opset_version(model.opset_import(), "").value_or(0) < 7)
    return failure(ErrorCode::invalid_argument, {"the batch can change from opset 7 on", Advice::set_opset});
  return sort_nodes(model);
}

/// For a model whose batch is open: whether each value that holds samples grows with the batch.
Result<bool> suits_any_batch(const ModelProto& model, const BatchAxes& axes, PassReport& report) {
  constexpr std::int64_t other_size = 3;
  PassReport unused;
  Document<ModelProto> one = model.clone();
  ONNXWIRE_TRY(prepare_for_following(one, unused));
  Document<ModelProto> several = one->clone();
  declare_batch(one, axes, 1);
  declare_batch(several, axes, other_size);
  GraphEditor graph(one), other_graph(several);
  ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
  ONNXWIRE_TRY_VALUE(ProvenFacts other_facts, ProvenFacts::find(other_graph));
  Samples samples(graph, facts, unused, 1, other_size);
  ONNXWIRE_TRY(follow_from_inputs(samples, axes));
  if (samples.obstacle && samples.obstacle->surely_mixes) return refusal_for(*samples.obstacle);
  if (samples.obstacle) {
    report.note_left("nodes that the samples cannot be followed through, though the batch was open",
                     label_of(*samples.obstacle->node));
  }
  const auto grows = [&](const GraphValue& value) {
    const std::optional<Layout> layout = samples.layout_of(&graph.value(value.id));
    if (!layout) return true;
    const auto old_size = samples.size_of(&graph.value(value.id), layout->axis).number();
    const ValueFacts other = other_facts.of(&value);
    if (value.producer_node != nullptr && !other_facts.is_understood(*value.producer_node))
      return false;
    const auto size = layout->axis < other.rank().value_or(0) ? (*other.shape)[layout->axis].number()
                                                              : std::nullopt;
    return !old_size || !size || (SymbolicSize(*old_size) * other_size).is(*size);
  };
  return !samples.picks_by_constant &&
         std::all_of(other_graph.values().begin(), other_graph.values().end(), grows);
}

Result<void> redeclare(ModelProto& model, const BatchAxes& axes, const Dimension& batch) {
  const std::string old_name(dimension_at(model, axes[0]).dim_param());
  const auto has_old_name = [&](const auto& place) {
    return dimension_at(model, place).dim_param() == old_name;
  };
  if (batch.has_dim_value() && !old_name.empty() && std::all_of(axes.begin(), axes.end(), has_old_name))
    return set_dim(model, old_name, batch.dim_value());
  std::vector<std::string> names;
  for (const auto& [input, axis] : axes) names.emplace_back(model.graph().input(input).name());
  return check_sizes_after(model, [&] {
    declare_batch(model, axes, batch);
    return infer_shapes_from(model, names);
  });
}

Result<void> rewrite_for_batch(ModelProto& model, const BatchAxes& axes, const Dimension& batch,
                               PassReport& report) {
  const std::int64_t old_size = number_in(dimension_at(model, axes[0])).value_or(1);
  if (old_size == 0) return failure(ErrorCode::invalid_argument, {"the model's batch is 0"});
  ONNXWIRE_TRY(prepare_for_following(model, report));
  declare_batch(model, axes, old_size);
  std::vector<std::string> inputs;
  std::map<std::string, std::size_t, std::less<>> batch_of_outputs;
  ONNXWIRE_TRY(edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
    ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
    Samples samples(graph, facts, report, old_size, number_in(batch));
    ONNXWIRE_TRY(follow_from_inputs(samples, axes));
    if (samples.obstacle) return refusal_for(*samples.obstacle);
    for (const auto& [input, axis] : axes) inputs.emplace_back(graph.main_scope().inputs[input]->name);
    for (const GraphValue* output : graph.main_scope().outputs) {
      const std::optional<Layout> layout = samples.layout_of(output);
      if (layout && samples.size_of(output, layout->axis).is(old_size))
        batch_of_outputs.emplace(output->name, layout->axis);
    }
    pass::prune(graph, {.keep_defaults = true});
    return {};
  }));
  // An older model lists its new constants among the inputs, and loses those that it had.
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto listed = model.graph().input();
    const auto place = std::find_if(listed.begin(), listed.end(),
                                    [&](const auto& one) { return one.name() == inputs[i]; });
    declare_batch(model, {{place - listed.begin(), axes[i].second}}, batch);
  }
  ONNXWIRE_TRY(infer_shapes_from(model, inputs));
  for (ValueInfoProto& output : *model.mutable_graph()->mutable_output()) {
    const auto found = batch_of_outputs.find(output.name());
    if (found == batch_of_outputs.end() ||
        found->second >= output.type().tensor_type().shape().dim().size())
      continue;
    TensorShapeProto& shape = *output.mutable_type()->mutable_tensor_type()->mutable_shape();
    write_dimension(*shape.mutable_dim(found->second), batch);
  }
  return {};
}

Result<void> change_batch(ModelProto& model, const Dimension& batch, PassReport& report) {
  if (batch.has_dim_value() ? batch.dim_value() < 1 : batch.dim_param().empty())
    return failure(ErrorCode::invalid_argument, {"a batch has a name, or a size of 1 or more"});
  const BatchAxes axes = find_batch_axes(model, report);
  if (axes.empty())
    return failure(ErrorCode::invalid_argument, {"no input of the model declares an axis"});
  const std::optional<std::int64_t> old_size = number_in(dimension_at(model, axes[0]));
  if (old_size && old_size == number_in(batch)) return {};
  for (const auto& [input, axis] : axes)
    report.note_changed("inputs that have the new batch", model.graph().input(input).name());
  ONNXWIRE_TRY_VALUE(const bool suits, old_size ? false : suits_any_batch(model, axes, report));
  return suits ? redeclare(model, axes, batch) : rewrite_for_batch(model, axes, batch, report);
}

}  // namespace
}  // namespace batching

Result<PassReport> set_batch(ModelProto& model, const Dim& batch) {
  return run_or_undo(model, [&](PassReport& report) {
    const Document<TypeProto> type = make_tensor_type_proto(TensorProto::FLOAT, {batch});
    return batching::change_batch(model, type->tensor_type().shape().dim(0), report);
  });
}

}  // namespace onnxwire
