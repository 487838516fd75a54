// Giving a model another batch size.
#include <algorithm>
#include <map>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/edit/deploy.hpp"
#include "onnxwire/edit/sizes.hpp"
#include "onnxwire/helper/type.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "pass/batch/samples.hpp"

namespace onnxwire {
namespace batching {
namespace {

using Dimension = TensorShapeProto::Dimension;

/// An axis of one of the model's inputs, both by their positions.
using BatchAxes = std::vector<std::pair<std::size_t, std::size_t>>;

std::optional<std::int64_t> number_in(const Dimension& dim) {
  return dim.has_dim_value() && dim.dim_value() >= 0 ? std::optional(dim.dim_value())
                                                     : std::nullopt;
}

bool is_nameless(const Dimension& dim) { return !number_in(dim) && dim.dim_param().empty(); }

const Dimension& dimension_at(const ModelProto& model, const BatchAxes::value_type& place) {
  return model.graph().input(place.first).type().tensor_type().shape().dim(place.second);
}

/// The batch's axis in a value that a recurrent node reads as it is.
std::optional<std::size_t> recurrent_batch_axis(const GraphValue& value) {
  for (const GraphUse& use : value.uses) {
    if (!use.user->is_any("GRU LSTM RNN")) continue;
    if (use.input == 4) return 0;  // The lengths.
    if (use.input == 0 || use.input == 5 || use.input == 6)
      return int_attribute(*use.user, "layout") != 0 ? 0 : 1;
  }
  return std::nullopt;
}

/// The first input's first axis, and in each other input the axis with the same name, or else a
/// first axis of the same size, or else the only open axis if both have no name. A list is as
/// likely to be a parameter as to have an entry for each sample.
BatchAxes find_batch_axes(const ModelProto& model, PassReport& report) {
  const GraphIndex graph(model);
  BatchAxes found;
  for (std::size_t i = 0; i < model.graph().input().size(); ++i) {
    const GraphValue* input = graph.main_scope().inputs[i];
    const auto dims = model.graph().input(i).type().tensor_type().shape().dim();
    if (input == nullptr || input->has_initializer || dims.empty()) continue;
    const Dimension& batch = found.empty() ? dims[0] : dimension_at(model, found[0]);
    const auto named = std::find_if(dims.begin(), dims.end(), [&](const Dimension& dim) {
      return !dim.dim_param().empty() && dim.dim_param() == batch.dim_param();
    });
    const std::size_t recurrent = recurrent_batch_axis(*input).value_or(dims.size());
    if (recurrent < dims.size() &&
        (found.empty() || number_in(dims[recurrent]) == number_in(batch))) {
      found.emplace_back(i, recurrent);
    } else if (named != dims.end()) {
      found.emplace_back(i, named - dims.begin());
    } else if (found.empty() || (dims.size() > 1 && number_in(dims[0]) == number_in(batch))) {
      found.emplace_back(i, 0);
    } else if (dims.size() > 1 && is_nameless(batch) &&
               std::count_if(dims.begin(), dims.end(), is_nameless) == 1) {
      found.emplace_back(i, std::find_if(dims.begin(), dims.end(), is_nameless) - dims.begin());
    } else {
      report.note_left("inputs that all the samples share", input->name);
    }
  }
  return found;
}

/// An axis for each of some values, by their names.
using NamedAxes = std::map<std::string, std::size_t, std::less<>>;

void declare_batch(MutableRepeated<ValueInfoProto>& values, const NamedAxes& axes,
                   const Dimension& batch) {
  for (ValueInfoProto& value : values) {
    const auto axis = axes.find(value.name());
    if (axis == axes.end() || axis->second >= value.type().tensor_type().shape().dim().size())
      continue;
    Dimension& dim =
        *value.mutable_type()->mutable_tensor_type()->mutable_shape()->mutable_dim(axis->second);
    batch.has_dim_value() ? dim.set_dim_value(batch.dim_value())
                          : dim.set_dim_param(batch.dim_param());
  }
}

/// Each sample takes the branches that it took alone, though its condition may read the batch.
Result<void> settle_branches(ModelProto& model, PassReport& report) {
  const auto is_if = [](const NodeProto& node) { return node.op_type() == "If"; };
  for (bool may_have_more = !walk<NodeProto>(model, std::not_fn(is_if)); may_have_more;) {
    ONNXWIRE_TRY(edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
      ONNXWIRE_TRY_VALUE(const ProvenFacts& facts, ProvenFacts::find(graph));
      ONNXWIRE_TRY_VALUE(may_have_more, pass::take_only_branches(graph, facts, report));
      return {};
    }));
  }
  return {};
}

/// Gives the outputs that have an axis for just the samples.
Result<NamedAxes> rewrite_nodes(GraphEditor& graph, const BatchAxes& axes, std::int64_t old_size,
                                const Dimension& batch, PassReport& report) {
  ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
  Samples samples(graph, facts, report, old_size, number_in(batch));
  std::vector<std::pair<const GraphValue*, std::size_t>> inputs;
  for (const auto& [input, axis] : axes)
    inputs.emplace_back(graph.main_scope().inputs[input], axis);
  ONNXWIRE_TRY(samples.follow(inputs));
  if (const std::optional<Obstacle>& obstacle = samples.obstacle) {
    return failure(ErrorCode::invalid_argument,
                   {describe_node(*obstacle->node->proto),
                    obstacle->surely_mixes ? " would mix the samples of a batch"
                                           : " is not known to keep the samples of a batch apart"});
  }
  NamedAxes outputs;
  for (const GraphValue* output : graph.main_scope().outputs) {
    const std::optional<Layout> layout = samples.layout_of(output);
    if (layout && samples.size_of(output, layout->axis).is(old_size))
      outputs.emplace(output->name, layout->axis);
  }
  pass::prune(graph, {.keep_defaults = true});
  return outputs;
}

/// A batch that is open may still be held in constants, so the model is taken as it is for one
/// sample.
Result<void> rewrite_for_batch(ModelProto& model, const BatchAxes& axes, const Dimension& batch,
                               PassReport& report) {
  Document<Dimension> old;
  old->set_dim_value(number_in(dimension_at(model, axes[0])).value_or(1));
  if (old->dim_value() == 0)
    return failure(ErrorCode::invalid_argument, {"the model's batch is 0"});
  if (opset_versions(model).try_emplace("", 7).first->second < 7)
    return failure(ErrorCode::invalid_argument,
                   {"the batch can change from opset 7 on", Advice::set_opset});
  NamedAxes inputs;
  std::vector<std::string> names;
  for (const auto& [input, axis] : axes) {
    inputs.emplace(names.emplace_back(model.graph().input(input).name()), axis);
    report.note_changed("inputs that have the new batch", names.back());
  }
  ONNXWIRE_TRY(pass::inline_and_report(model, report));
  ONNXWIRE_TRY(sort_nodes(model));

  GraphProto& main = *model.mutable_graph();
  declare_batch(*main.mutable_input(), inputs, *old);
  ONNXWIRE_TRY(settle_branches(model, report));
  ONNXWIRE_TRY_VALUE(const NamedAxes& outputs, edit_graph(model, [&](GraphEditor& graph) {
                       return rewrite_nodes(graph, axes, old->dim_value(), batch, report);
                     }));
  declare_batch(*main.mutable_input(), inputs, batch);
  ONNXWIRE_TRY(infer_shapes_from(model, names));
  declare_batch(*main.mutable_output(), outputs, batch);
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
  Result<void> done = rewrite_for_batch(model, axes, batch, report);
  if (done || old_size || done.error().code() != ErrorCode::invalid_argument) return done;
  return failure(
      ErrorCode::invalid_argument,
      {done.error(), "; the batch is open, so it can be set as any dimension, unproven"});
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
