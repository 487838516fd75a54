#include "pass/simplify/round.hpp"

#include <algorithm>
#include <tuple>

#include "onnxwire/external_data.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::simplification {
namespace {

std::uint64_t bytes_made_by(const TensorRecipe& recipe) {
  auto bytes = static_cast<std::uint64_t>(element_bits(recipe.data_type) / 8);
  for (const std::int64_t size : recipe.dims) bytes *= static_cast<std::uint64_t>(size);
  return bytes;
}

Result<Document<TensorProto>> tensor_from(const TensorRecipe& recipe, const Bytes& bytes) {
  const TensorView* largest = nullptr;
  for (const TensorRecipe::Part& part : recipe.parts) {
    for (const TensorRecipe::Source& source : part.sources) {
      if (largest == nullptr || source.view.byte_size() > largest->byte_size())
        largest = &source.view;
    }
  }
  Document<TensorProto> tensor;
  if (largest != nullptr && bytes.size() > small_tensor) tensor = largest->tensor().clone();
  tensor->set_data_type(recipe.data_type);
  tensor->mutable_dims()->assign(recipe.dims);
  ONNXWIRE_TRY(set_tensor_bytes(tensor, bytes));
  return tensor;
}

}  // namespace

Round::Round(GraphEditor& its_graph, ProvenFacts& its_facts, PassReport& its_report,
             Allowances& allowances, const ConversionOptions& options)
    : graph(its_graph),
      facts(its_facts),
      report(its_report),
      allowances_(allowances),
      options_(options),
      is_annotated_(graph.value_count()),
      shares_its_bytes_(graph.value_count()) {
  for (const auto& [tensor, parameter] : graph.quantization_links())
    is_annotated_[tensor->id] = is_annotated_[parameter->id] = true;
  find_overlapping_weights();
}

/// Tied weights share a range of a data file, which stays for as long as one of them does.
void Round::find_overlapping_weights() {
  std::vector<std::tuple<std::string_view, std::uint64_t, std::uint64_t, std::uint32_t>> ranges;
  for (const GraphValue& value : graph.values()) {
    // One that has been computed, and waits for a data file, has no range yet.
    if (value.constant == nullptr || !is_external(*value.constant)) continue;
    if (const Result<ExternalData> data = external_data_of(*value.constant)) {
      ranges.emplace_back(data->location, data->offset,
                          data->offset + byte_size(*value.constant).value_or(0), value.id);
    }
  }
  std::sort(ranges.begin(), ranges.end());
  for (std::size_t furthest = 0, i = 1; i < ranges.size(); ++i) {
    const auto& [file, start, end, id] = ranges[i];
    const auto& [last_file, last_start, last_end, last_id] = ranges[furthest];
    if (file == last_file && start < last_end)
      shares_its_bytes_[id] = shares_its_bytes_[last_id] = true;
    if (file != last_file || end > last_end) furthest = i;
  }
}

bool Round::is_free(const GraphValue& value) const {
  const bool is_annotated = value.id < is_annotated_.size() && is_annotated_[value.id];
  return !is_annotated && !value.is_trained && !facts.must_stay_vague(value);
}

bool Round::is_free(const GraphNode& node) const {
  const auto is_free_output = [&](const GraphValue* output) {
    return output == nullptr || (is_free(*output) && !output->is_input && !output->has_initializer);
  };
  return !node.is_erased && facts.is_understood(node) && node.callee == nullptr &&
         is_default_domain(node.proto->domain()) && output_of(node, 0) != nullptr &&
         node.proto->device_configurations().empty() &&
         std::all_of(node.outputs.begin(), node.outputs.end(), is_free_output);
}

const GraphNode* Round::free_producer(const GraphValue* value, std::string_view op_types) const {
  const GraphNode* node = value != nullptr ? value->producer_node : nullptr;
  return node != nullptr && node->is_any(op_types) && is_free(*node) ? node : nullptr;
}

std::optional<TensorView> Round::view_of(const GraphValue* value) const {
  const TensorProto* constant = value != nullptr ? graph.fixed_constant(*value) : nullptr;
  if (constant == nullptr) return std::nullopt;
  Result<TensorView> view = view_tensor(*constant);
  if (view) return *std::move(view);
  report.note_left("weights that cannot be read", value->name);
  return std::nullopt;
}

std::optional<std::vector<double>> Round::reals_of(const GraphValue* value,
                                                   std::uint64_t most) const {
  if (value == nullptr || value->constant == nullptr ||
      element_count(*value->constant).value_or(most + 1) > most ||
      element_kind(value->constant->data_type()) == ElementKind::complex)
    return std::nullopt;
  const std::optional<TensorView> view = view_of(value);
  if (!view) return std::nullopt;
  Result<std::vector<double>> reals = view->to_vector<double>();
  return reals ? std::optional(*std::move(reals)) : std::nullopt;
}

std::uint64_t Round::bytes_freed(const GraphValue& constant, const GraphNode& node) const {
  const auto is_ours = [&](const GraphUse& use) { return use.user == &node; };
  const bool stays = constant.is_output || !is_free(constant) ||
                     (constant.id < shares_its_bytes_.size() && shares_its_bytes_[constant.id]) ||
                     constant.uses.size() > node.inputs.size() ||
                     !std::all_of(constant.uses.begin(), constant.uses.end(), is_ours);
  return stays ? 0 : byte_size(*constant.constant).value_or(0);
}

/// Until opset 9 a Constant node, which is all that some graphs can have, held only floats.
bool Round::can_be_constant(const GraphValue& value) const {
  const std::int32_t type = facts.of(&value).element_type;
  return graph.default_opset(*value.scope) >= 9 || type == TensorProto::FLOAT ||
         (!value.is_output && value.scope->id == 0);
}

bool Round::may_grow_by(std::uint64_t bytes) {
  if (bytes > allowances_.growth) return false;
  allowances_.growth -= bytes;
  return true;
}

Result<bool> Round::bypass(const GraphNode& node, const GraphValue& same, std::string_view what) {
  const GraphValue& output = *node.outputs[0];
  // An output keeps its name, so it needs a node of its own unless `same` can take the name over.
  const bool needs_identity =
      output.is_output && (same.scope != output.scope || same.producer_node == nullptr ||
                           same.is_output || !is_free(same));
  if (&same == &output || (needs_identity && node.is_any("Constant Identity"))) return false;
  if (needs_identity && !facts.can_pass_identity(output)) return false;
  changed(node, what);
  if (needs_identity) {
    ONNXWIRE_TRY(NodeRewriter(graph, node).define(output, "Identity", {&same}));
    return true;
  }
  graph.erase(node);
  ONNXWIRE_TRY(graph.replace_uses(output, same));
  return true;
}

bool Round::changed(const GraphNode& node, std::string_view what) {
  ++change_count;
  report.note_changed(what, label_of(node));
  return true;
}

Result<void> Round::compute(TensorRecipe recipe, Use use) {
  const std::uint64_t bytes = bytes_made_by(recipe);
  if (bytes > small_tensor && bytes > allowances_.memory) {
    waiting_recipes_.push_back(std::move(recipe));
    waiting_uses_.push_back(std::move(use));
    return {};
  }
  allowances_.memory -= std::min(bytes, allowances_.memory);
  return deliver({std::move(recipe)}, {std::move(use)}, {});
}

Result<void> Round::finish() { return deliver(waiting_recipes_, waiting_uses_, options_); }

Result<void> Round::deliver(const std::vector<TensorRecipe>& recipes, const std::vector<Use>& uses,
                            const ConversionOptions& options) {
  ONNXWIRE_TRY_VALUE(const auto& results, compute_tensors(recipes, options));
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    if (!results[i]) continue;
    ONNXWIRE_TRY_VALUE(const auto& tensor, tensor_from(recipes[i], *results[i]));
    ONNXWIRE_TRY(uses[i](tensor));
  }
  return {};
}

bool are_same_shape(const ValueFacts& a, const ValueFacts& b) {
  return a.shape && b.shape &&
         std::equal(a.shape->begin(), a.shape->end(), b.shape->begin(), b.shape->end(),
                    [](const SymbolicSize& x, const SymbolicSize& y) { return x.is(y); });
}

}  // namespace onnxwire::simplification
