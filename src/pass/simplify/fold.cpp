// Deciding whether a node on constants becomes a constant, which must not make the model larger.
#include <algorithm>
#include <set>

#include "onnxwire/external_data.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/try.hpp"
#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {
namespace {

constexpr std::string_view folded_words = "folded into constants";

/// About what a node takes in a file, and each of its inputs.
constexpr std::uint64_t bytes_of_a_node = 48, bytes_of_a_name = 8;

bool reads_only_constants(const Round& round, const GraphNode& node) {
  const auto is_constant = [&](const GraphValue* input) {
    return input == nullptr || round.graph.fixed_constant(*input) != nullptr;
  };
  return input_of(node, 0) != nullptr &&
         std::all_of(node.inputs.begin(), node.inputs.end(), is_constant);
}

/// Nothing unless the types and sizes of all are known.
std::optional<std::uint64_t> bytes_of_outputs(Round& round, const GraphNode& node) {
  SymbolicSize total = 0;
  for (const GraphValue* output : node.outputs) {
    const ValueFacts facts = round.facts.of(output);
    if (!facts.shape || facts.element_type == 0) return std::nullopt;
    SymbolicSize bits = std::max(element_bits(facts.element_type), 1);
    for (const SymbolicSize& size : *facts.shape) bits = bits * size;
    total = total + bits;
  }
  if (total.number().value_or(-1) < 0) return std::nullopt;
  return static_cast<std::uint64_t>(*total.number()) / 8;
}

/// Whether all that reads the weight takes a part of it, and the parts are no more than the whole.
bool is_only_parted(Round& round, const GraphValue& weight) {
  std::uint64_t left = weight.is_output ? 0 : byte_size(*weight.constant).value_or(0);
  for (const GraphUse& use : weight.uses) {
    const GraphNode& user = *use.user;
    if (use.input != 0 || !user.is_any("Gather Slice") || !round.is_free(user) ||
        !reads_only_constants(round, user))
      return false;
    const std::optional<std::uint64_t> bytes = bytes_of_outputs(round, user);
    if (!bytes || *bytes > left) return false;
    left -= *bytes;
  }
  return true;
}

/// `parted` remembers `is_only_parted` by value, from before the first part was folded.
std::uint64_t growth_from(Round& round, const GraphNode& node, std::uint64_t bytes,
                          std::vector<signed char>& parted) {
  const GraphValue& data = *node.inputs[0];
  if (data.id >= parted.size()) parted.resize(round.graph.value_count(), -1);
  if (parted[data.id] < 0)
    parted[data.id] = data.uses.size() > 1 && is_only_parted(round, data) ? 1 : 0;
  if (parted[data.id] != 0) return 0;
  std::uint64_t freed = bytes_of_a_node + bytes_of_a_name * node.inputs.size();
  for (const GraphValue* input : std::set(node.inputs.begin(), node.inputs.end()))
    freed += input != nullptr ? round.bytes_freed(*input, node) : 0;
  return bytes - std::min(bytes, freed);
}

/// The result has the bytes of the node's data, which are not read unless they are few.
Result<bool> fold_reshape(Round& round, const GraphNode& node, const Integers& dims) {
  Document<TensorProto> tensor = node.inputs[0]->constant->clone();
  const std::uint64_t count = element_count(tensor).value_or(0);
  // A runtime may need a small tensor's elements before it opens any data file.
  if (is_external(tensor) && byte_size(tensor).value_or(0) <= small_tensor) {
    const std::optional<TensorView> view = round.view_of(node.inputs[0]);
    const Result<Bytes> bytes = view ? view->share_bytes() : Result<Bytes>(Bytes());
    if (!view || !bytes || !set_tensor_bytes(tensor, *bytes)) return false;
    tensor->clear_external_data();
  }
  tensor->mutable_dims()->assign(dims);
  if (element_count(tensor).value_or(count + 1) != count) return false;
  round.graph.set_constant(*node.outputs[0], tensor);
  return round.changed(node, folded_words);
}

}  // namespace

Result<bool> fold_constants(Round& round, const GraphNode& node, std::vector<signed char>& parted) {
  if (!reads_only_constants(round, node)) return false;
  const std::optional<std::uint64_t> bytes = bytes_of_outputs(round, node);
  if (!bytes) return false;
  const bool keeps_bytes = node.is_any(reshaping_operators);
  std::vector<TensorRecipe> recipes;
  for (const GraphValue* output : node.outputs) {
    const std::optional<Integers> dims = round.facts.dims_of(output);
    if (!dims || !round.can_be_constant(*output)) return false;
    TensorRecipe& recipe =
        recipes.emplace_back(TensorRecipe{round.facts.of(output).element_type, *dims});
    if (!keeps_bytes && !plan_movement(round, node, recipes.size() - 1, recipe) &&
        !plan_arithmetic(round, node, recipe))
      return false;
  }
  if (!round.may_grow_by(growth_from(round, node, *bytes, parted))) {
    round.report.note_left("constants that would make the model larger", label_of(node));
    return false;
  }
  if (keeps_bytes) return fold_reshape(round, node, recipes[0].dims);

  const std::vector outputs(node.outputs.begin(), node.outputs.end());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto store = [&round, output = outputs[i]](const TensorProto& tensor) {
      if (output->producer_node == nullptr) return Result<void>();
      ++round.change_count;
      round.report.note_changed(folded_words, output->name);
      round.graph.set_constant(*output, tensor);
      return Result<void>();
    };
    ONNXWIRE_TRY(round.compute(std::move(recipes[i]), store));
  }
  return true;
}

}  // namespace onnxwire::simplification
