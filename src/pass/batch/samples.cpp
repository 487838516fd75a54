#include "pass/batch/samples.hpp"

#include <algorithm>

#include "onnxwire/operator_facts.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire::batching {
namespace {

Integers list_of_ones(std::size_t length, std::size_t position, std::int64_t entry) {
  Integers list(length, 1);
  list[position] = entry;
  return list;
}

/// Whether each of `count` equal parts along the axis has the same bytes.
bool repeats_along(const TensorProto& tensor, std::size_t axis, std::int64_t count) {
  const Result<TensorView> view = view_tensor(tensor);
  const Result<Bytes> bytes = view ? view->share_bytes() : view.error();
  if (!bytes || element_bits(tensor.data_type()) % 8 != 0) return false;
  if (bytes->empty()) return true;
  std::size_t row = bytes->size();
  for (std::size_t i = 0; i < axis; ++i) row /= static_cast<std::size_t>(tensor.dims(i));
  const std::size_t part = row / static_cast<std::size_t>(count);
  for (std::string_view rest = bytes->view(); !rest.empty(); rest.remove_prefix(row)) {
    if (rest.substr(0, row - part) != rest.substr(part, row - part)) return false;
  }
  return true;
}

}  // namespace

Samples::Samples(GraphEditor& its_graph, ProvenFacts& its_facts, PassReport& report,
                 std::int64_t its_old_size, std::optional<std::int64_t> its_new_size)
    : graph(its_graph),
      facts(its_facts),
      old_size(its_old_size),
      new_size(its_new_size),
      report_(report),
      layouts_(graph.value_count()),
      follows_from_size_(graph.value_count()) {}

Result<void> Samples::follow(const std::vector<std::pair<const GraphValue*, std::size_t>>& inputs) {
  first_input_ = inputs.front();
  for (const auto& [input, axis] : inputs) set_layout(input, {axis});
  follow(graph.main_scope(), nullptr);
  for (const GraphValue* output : graph.main_scope().outputs) {
    if (output == nullptr || output->producer_node == nullptr) continue;
    const std::optional<Layout> layout = layout_of(output);
    if (layout ? !layout->outer.is(1) : follows_from_size_[output->id])
      note_lost(*output->producer_node);
  }
  return outcome_;
}

void Samples::follow(const GraphScope& scope, const GraphNode* loop) {
  for (const GraphNode& node : scope.nodes) {
    if (obstacle) return;
    if (node.is_erased) continue;
    bool has_samples = false, follows_from_size = false;
    for (const GraphValue* input : node.inputs) {
      has_samples = has_samples || layout_of(input);
      follows_from_size =
          follows_from_size || (input != nullptr && input->id < follows_from_size_.size() &&
                                follows_from_size_[input->id]);
    }
    for (const GraphValue* output : node.outputs) {
      if (output != nullptr) follows_from_size_[output->id] = follows_from_size || has_samples;
    }
    if (has_samples && (loop != nullptr || !facts.is_understood(node) || !node.subgraphs.empty()))
      return note_lost(loop != nullptr ? *loop : node);
    // The samples would share what each drew for itself.
    if (node.is_any(random_operators) && !node.is("Dropout")) return note_lost(node);
    if (has_samples) apply_rule(*this, node);
    for (const GraphScope& subgraph : node.subgraphs)
      follow(subgraph, loop != nullptr || node.is("If") ? loop : &node);
    if (!node.subgraphs.empty()) follow_branches(node);
  }
}

void Samples::follow_branches(const GraphNode& node) {
  for (const GraphScope& subgraph : node.subgraphs) {
    for (std::size_t i = 0; i < subgraph.outputs.size(); ++i) {
      const GraphValue* result = subgraph.outputs[i];
      for (const GraphValue* output :
           result != nullptr && follows_from_size_[result->id] ? node.outputs : GraphValues()) {
        if (output != nullptr) follows_from_size_[output->id] = true;
      }
      const std::optional<Layout> layout = layout_of(result);
      if (!layout) continue;
      const auto is_alike = [&](const GraphScope& other) {
        const auto its = i < other.outputs.size() ? layout_of(other.outputs[i]) : std::nullopt;
        return its && its->axis == layout->axis && its->outer.is(layout->outer);
      };
      if (!node.is("If") || !std::all_of(node.subgraphs.begin(), node.subgraphs.end(), is_alike))
        return note_lost(node);
      set_layout(output_of(node, i), *layout);
    }
  }
}

std::optional<Layout> Samples::layout_of(const GraphValue* value) const {
  return value != nullptr && value->id < layouts_.size() ? layouts_[value->id] : std::nullopt;
}

void Samples::set_layout(const GraphValue* value, const Layout& layout) {
  if (value == nullptr) return;
  if (layout.axis < facts.of(value).rank().value_or(0)) {
    layouts_[value->id] = layout;
  } else if (value->producer_node != nullptr) {
    note_lost(*value->producer_node);
  }
}

SymbolicSize Samples::size_of(const GraphValue* value, std::size_t axis) {
  const ValueFacts known = facts.of(value);
  return axis < known.rank().value_or(0) ? (*known.shape)[axis] : SymbolicSize();
}

void Samples::note_mixing(const GraphNode& node) {
  if (!obstacle) obstacle = {&node, true};
}

void Samples::note_lost(const GraphNode& node) {
  if (!obstacle) obstacle = {&node, false};
}

void Samples::rewrite_input(const GraphNode& node, std::size_t input, const GraphValue* value) {
  if (value == nullptr) return note_lost(node);
  if (outcome_) outcome_ = graph.set_input(node, input, value);
  report_.note_changed("nodes that read the old batch from an input", label_of(node));
}

/// Exporters often pick one size from a shape. False if anything else is done with it.
bool Samples::freeze_picked_sizes(const GraphValue& shape, std::int64_t position,
                                  std::int64_t length) {
  std::vector<const GraphValue*> picked;
  for (const GraphUse& use : shape.uses) {
    const auto index = use.user->is("Gather") && use.input == 0
                           ? facts.integers_of(use.user->inputs[1])
                           : std::nullopt;
    if (!index || index->size() != 1) return false;
    if (index->front() != position && index->front() != position - length) continue;
    if (!facts.integers_of(picked.emplace_back(output_of(*use.user, 0)))) return false;
  }
  if (shape.is_output) return false;
  follows_from_size_[shape.id] = false;
  for (const GraphValue* size : picked) freeze_as_constant(*size);
  return true;
}

bool Samples::freeze_as_constant(const GraphValue& sizes) {
  const std::optional<Integers> numbers = facts.integers_of(&sizes), dims = facts.dims_of(&sizes);
  if (!numbers || !dims) return false;
  const Elements elements = {TensorProto::INT64, numbers->data(), numbers->size()};
  graph.set_constant(sizes, make_raw_tensor(TensorProto::INT64, *dims, elements).value());
  follows_from_size_[sizes.id] = true;
  return true;
}

void Samples::freeze_sizes(const GraphNode& node, const Layout& layout) {
  const GraphValue *data = node.inputs[0], *result = output_of(node, 0);
  const auto rank = static_cast<std::int64_t>(facts.of(data).rank().value_or(0));
  const std::optional<Integers> dims = facts.dims_of(result);
  if (!dims) return note_lost(node);
  const std::int64_t start = int_attribute(node, "start");
  const std::int64_t position = static_cast<std::int64_t>(layout.axis) -
                                std::clamp<std::int64_t>(start < 0 ? start + rank : start, 0, rank);
  if (node.is("Shape") && (position < 0 || position >= dims->at(0))) {
    follows_from_size_[result->id] = false;
    return;
  }
  if (freeze_as_constant(*result)) return;
  if (node.is("Size")) return note_lost(node);
  if (freeze_picked_sizes(*result, position, dims->at(0))) return;

  NodeRewriter out(graph, node);
  const auto length = static_cast<std::size_t>(dims->at(0)),
             at = static_cast<std::size_t>(position);
  const GraphValue* sizes = out.add("Shape", {data}, node.proto->attribute());
  facts.note(*sizes, {TensorProto::INT64, facts.of(result).shape});
  if (const std::optional<std::int64_t> size = size_of(data, layout.axis).number()) {
    sizes = with_entry(node, sizes, at, *size);
  } else {
    sizes = out.add("Mul", {out.add("Div", {sizes, factors(node, length, at)}),
                            out.integers(list_of_ones(length, at, old_size))});
  }
  if (outcome_) outcome_ = out.define(*result, "Identity", {sizes});
}

const GraphValue* Samples::batch(const GraphNode& node) {
  if (new_size) return NodeRewriter(graph, node).integers({*new_size});
  if (batch_ == nullptr) {
    NodeRewriter out(graph, graph.main_scope().nodes.front());
    batch_ = out.add("Gather", {out.add("Shape", {first_input_.first}),
                                out.integers({static_cast<std::int64_t>(first_input_.second)})});
  }
  return batch_;
}

const GraphValue* Samples::factors(const GraphNode& node, std::size_t length,
                                   std::size_t position) {
  NodeRewriter out(graph, node);
  if (new_size) return out.integers(list_of_ones(length, position, *new_size));
  const GraphValue* both = out.add("Concat", {batch(node), out.integers({1})}, {{"axis", 0}});
  return out.add("Gather", {both, out.integers(list_of_ones(length, position, 0))});
}

const GraphValue* Samples::with_entry(const GraphNode& node, const GraphValue* list,
                                      std::size_t position, std::int64_t entry) {
  NodeRewriter out(graph, node);
  if (std::optional<Integers> numbers = facts.integers_of(list)) {
    numbers->at(position) = entry;
    return out.integers(*numbers);
  }
  const ValueFacts known = facts.of(list);
  const auto length = static_cast<std::size_t>(size_of(list, 0).number().value_or(0));
  if (position >= length || length > 64 || known.element_type != TensorProto::INT64) return nullptr;
  Integers added(length);
  added[position] = entry;
  const GraphValue* others =
      out.add("Mul", {list, out.integers(list_of_ones(length, position, 0))});
  const GraphValue* result = out.add("Add", {others, out.integers(added)});
  facts.note(*result, {known.element_type, known.shape});
  return result;
}

const GraphValue* Samples::with_batch(const GraphNode& node, const GraphValue* list,
                                      std::size_t position) {
  NodeRewriter out(graph, node);
  const auto length = static_cast<std::size_t>(size_of(list, 0).number().value_or(0));
  if (position >= length || length > 64) return nullptr;
  if (const std::optional<Integers> numbers = new_size ? facts.integers_of(list) : std::nullopt) {
    const auto entry = (SymbolicSize((*numbers)[position] / old_size) * *new_size).number();
    return entry ? with_entry(node, list, position, *entry) : nullptr;
  }
  if (old_size != 1)
    list = out.add("Div", {list, out.integers(list_of_ones(length, position, old_size))});
  return out.add("Mul", {list, factors(node, length, position)});
}

bool Samples::is_alike_for_all(const GraphValue& value, std::size_t axis, int depth) {
  if (size_of(&value, axis).is(1)) return true;
  if (const TensorProto* constant = graph.fixed_constant(value))
    return repeats_along(*constant, axis, old_size);
  const GraphNode* node = value.producer_node;
  if (node == nullptr || depth == 0 || !facts.is_understood(*node)) return false;
  if (node->is("ConstantOfShape")) return true;
  const bool has_one_source = node->is("Expand") || node->is_any(unary_operators);
  if (!has_one_source && !node->is_any(broadcasting_operators)) return false;
  const std::size_t from_end = facts.of(&value).rank().value_or(0) - axis;
  const GraphValues sources = has_one_source ? node->inputs.first(1) : node->inputs;
  return sources.size() <= 3 &&
         std::all_of(sources.begin(), sources.end(), [&](const GraphValue* source) {
           const std::optional<std::size_t> rank = facts.of(source).rank();
           return rank &&
                  (*rank < from_end || is_alike_for_all(*source, *rank - from_end, depth - 1));
         });
}

void Samples::spread(const GraphNode& node, std::size_t input, const Layout& layout,
                     bool may_broadcast) {
  constexpr int most_nodes_back = 5;
  const GraphValue* value = node.inputs[input];
  const std::optional<std::int64_t> size = size_of(value, layout.axis).number();
  if (!layout.outer.is(1) || (old_size != 1 && !size)) return note_lost(node);
  NodeRewriter out(graph, node);
  const std::size_t rank = facts.of(value).rank().value_or(0);
  if (old_size != 1) {
    if (!is_alike_for_all(*value, layout.axis, most_nodes_back)) return note_lost(node);
    const Integers start = {0}, end = {*size / old_size};
    const Integers axis = {static_cast<std::int64_t>(layout.axis)};
    value =
        opset_of(node) < 10
            ? out.add("Slice", {value}, {{"axes", axis}, {"ends", end}, {"starts", start}})
            : out.add("Slice", {value, out.integers(start), out.integers(end), out.integers(axis)});
  }
  if (!may_broadcast || size != old_size)
    value = out.add("Tile", {value, factors(node, rank, layout.axis)});
  rewrite_input(node, input, value);
}

}  // namespace onnxwire::batching
