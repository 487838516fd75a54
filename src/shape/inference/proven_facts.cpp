#include "onnxwire/proven_facts.hpp"

#include <algorithm>
#include <numeric>

#include "base/out_of_memory.hpp"
#include "message/sources.hpp"
#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/node_rewriter.hpp"
#include "onnxwire/tensor_view.hpp"
#include "shape/inference/engine.hpp"

namespace onnxwire {

Result<ProvenFacts> ProvenFacts::find(const GraphEditor& graph) {
  const auto prove = [&]() -> Result<ProvenFacts> {
    ProvenFacts facts(graph);
    facts.outcome_.reset(detail::inference::run_proof(graph).release());
    facts.is_vague_ = detail::inference::find_withheld_values(*facts.outcome_);
    return facts;
  };
  return detail::catch_out_of_memory(
      [&] { return detail::MappedSources(graph.model()).read(prove); });
}

void ProvenFacts::Destroy::operator()(detail::inference::Outcome* outcome) const noexcept {
  delete outcome;
}

ValueFacts ProvenFacts::of(const GraphValue* value) {
  if (value == nullptr) return {};
  const auto& values = outcome_->proof->values;
  const bool is_new = value->id >= values.size() || values[value->id] == nullptr;
  if (const TensorProto* constant = is_new ? graph_->fixed_constant(*value) : nullptr) {
    const std::vector<SymbolicSize> dims(constant->dims().begin(), constant->dims().end());
    note(*value, {constant->data_type(), dims});
  } else if (is_new) {
    return {};
  }
  const detail::inference::Value& known = *values[value->id];
  if (!known.is_tensor()) return {};
  return {
      known.element_type, known.shape,
      detail::inference::is_floating(known.element_type) ? ValueFacts::Sizes() : known.elements};
}

void ProvenFacts::note(const GraphValue& added, const ValueFacts& facts) {
  using namespace detail::inference;
  Store& store = outcome_->store;
  Value value = tensor_value(facts.element_type);
  if (facts.shape) value.shape = keep_shape(*facts.shape, store);
  value.elements = store.keep_all(facts.elements);
  auto& values = outcome_->proof->values;
  if (added.id >= values.size()) values.resize(added.id + 1);
  values[added.id] = store.keep(value);
}

std::optional<std::vector<std::int64_t>> ProvenFacts::dims_of(const GraphValue* value) {
  const ValueFacts facts = of(value);
  return facts.shape ? numbers_of(*facts.shape) : std::nullopt;
}

std::optional<std::vector<std::int64_t>> ProvenFacts::integers_of(const GraphValue* value) {
  constexpr std::uint64_t most_read = 4096;
  const ValueFacts facts = of(value);
  if (!facts.elements.empty()) return numbers_of(facts.elements);
  const TensorProto* constant = value != nullptr ? graph_->fixed_constant(*value) : nullptr;
  if (constant == nullptr || detail::inference::is_floating(constant->data_type()) ||
      element_count(*constant).value_or(most_read + 1) > most_read)
    return std::nullopt;
  const Result<TensorView> view = view_tensor(*constant);
  auto integers = view ? view->to_vector<std::int64_t>() : view.error();
  return integers ? std::optional(*std::move(integers)) : std::nullopt;
}

std::optional<std::size_t> ProvenFacts::axis_of(const GraphValue* value, std::int64_t position) {
  const auto rank = static_cast<std::int64_t>(of(value).rank().value_or(0));
  if (position < -rank || position >= rank) return std::nullopt;
  return static_cast<std::size_t>(position < 0 ? position + rank : position);
}

std::optional<std::vector<std::int64_t>> ProvenFacts::list_of(const GraphNode& node,
                                                              std::string_view attribute,
                                                              std::size_t input) {
  if (const GraphValue* value = input_of(node, input)) return integers_of(value);
  auto list = get_node_attr_value<std::vector<std::int64_t>>(*node.proto, attribute, {});
  return list ? std::optional(*std::move(list)) : std::nullopt;
}

std::optional<std::vector<std::size_t>> ProvenFacts::permutation_of(const GraphNode& transpose) {
  const auto listed = list_of(transpose, "perm");
  const auto rank = listed && !listed->empty() ? listed->size() : of(input_of(transpose, 0)).rank();
  if (!listed || !rank || *rank > detail::inference::highest_rank) return std::nullopt;
  std::vector<std::size_t> reversed(*rank);
  std::iota(reversed.rbegin(), reversed.rend(), std::size_t{0});
  if (listed->empty()) return reversed;
  const std::vector<std::size_t> order(listed->begin(), listed->end());
  if (!std::is_permutation(order.begin(), order.end(), reversed.begin())) return std::nullopt;
  return order;
}

std::optional<std::vector<SliceRange>> ProvenFacts::ranges_of(const GraphNode& slice) {
  const auto starts = list_of(slice, "starts", 1), ends = list_of(slice, "ends", 2);
  const auto axes = list_of(slice, "axes", 3), steps = list_of(slice, "steps", 4);
  if (!starts || !ends || !axes || !steps || ends->size() != starts->size()) return std::nullopt;
  for (const auto* list : {&*axes, &*steps}) {
    if (!list->empty() && list->size() != starts->size()) return std::nullopt;
  }
  std::vector<SliceRange> ranges;
  for (std::size_t i = 0; i < starts->size(); ++i) {
    const auto axis = axis_of(input_of(slice, 0), axes->empty() ? std::ssize(ranges) : (*axes)[i]);
    if (!axis) return std::nullopt;
    ranges.push_back({*axis, (*starts)[i], (*ends)[i], steps->empty() ? 1 : (*steps)[i]});
  }
  return ranges;
}

bool ProvenFacts::is_understood(const GraphNode& node) const {
  const std::vector<bool>& is_understood = outcome_->proof->is_understood;
  return node.id >= is_understood.size() || is_understood[node.id];
}

const GraphScope* ProvenFacts::only_branch_of(const GraphNode& node) const {
  const auto& branches = outcome_->proof->only_branches;
  const auto found = branches.find(node.id);
  return found != branches.end() ? found->second : nullptr;
}

bool ProvenFacts::must_stay_vague(const GraphValue& value) const {
  return value.id < is_vague_.size() && is_vague_[value.id];
}

bool ProvenFacts::can_pass_identity(const GraphValue& value) const {
  const auto& values = outcome_->proof->values;
  return graph_->default_opset(*value.scope) >= 16 ||
         (value.id < values.size() && values[value.id] != nullptr && values[value.id]->is_tensor());
}

bool is_always_at_least(const SymbolicSize& a, const SymbolicSize& b) {
  return detail::inference::is_at_least(a, b);
}

std::pair<std::int64_t, std::int64_t> identity_of(const SymbolicSize& size) {
  using detail::inference::SizeAccess;
  const detail::inference::Polynomial* terms = SizeAccess::polynomial(size);
  return {terms != nullptr ? std::int64_t{terms->number} : -1, SizeAccess::constant(size)};
}

std::optional<std::vector<std::int64_t>> numbers_of(ValueFacts::Sizes sizes) {
  return detail::inference::numbers_in(std::vector(sizes.begin(), sizes.end()));
}

}  // namespace onnxwire
