#include "onnxwire/shapes.hpp"

#include <algorithm>

#include "base/out_of_memory.hpp"
#include "message/sources.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "shape/inference/engine.hpp"

namespace onnxwire {
namespace detail::inference {
namespace {

Result<void> check_bound_dimensions(const GraphProto& graph, const ShapeOptions& options) {
  if (options.dimensions.empty()) return {};
  NameMap<bool> seen;
  std::vector<std::string_view> names;
  for (const auto& list : {graph.input(), graph.output(), graph.value_info()}) {
    for (const ValueInfoProto& value : list) {
      walk<TensorShapeProto::Dimension>(value, [&](const TensorShapeProto::Dimension& dimension) {
        const std::string_view name = dimension.dim_param();
        if (!name.empty() && seen.emplace(name, true).second) names.push_back(name);
      });
    }
  }
  for (const auto& [name, size] : options.dimensions) {
    if (size < 0) {
      return failure(ErrorCode::invalid_argument,
                     {"the dimension ", quoted_name(name), " cannot be ", size});
    }
    if (seen.contains(name)) continue;
    NearMisses misses(name);
    for (const std::string_view other : names) misses.consider(other);
    const std::string otherwise = names.empty()
                                      ? "; it has no named dimensions"
                                      : concat({"; its first is ", quoted_name(names.front())});
    return failure(ErrorCode::not_found, {"the graph has no dimension named ", quoted_name(name),
                                          misses.advice(otherwise)});
  }
  return {};
}

/// `prepare` gives an outcome its model, index and options.
template <class Prepare>
std::unique_ptr<Outcome> run_passes(Prepare prepare) {
  auto first = std::make_unique<Outcome>();
  prepare(*first);
  Engine(*first).run();
  if (!first->pool.has_learned_late()) return first;
  // Exporters often compute a size before the window that bounds it, which takes a second pass.
  auto second = std::make_unique<Outcome>();
  prepare(*second);
  second->pool.take_bounds_from(first->pool);
  Engine(*second).run();
  return second;
}

void bind_input_dimensions(GraphProto& graph, const ShapeOptions& options) {
  for (ValueInfoProto& input : *graph.mutable_input()) {
    walk_mutable<TensorShapeProto::Dimension>(input, [&](TensorShapeProto::Dimension& dimension) {
      const auto bound = options.dimensions.find(std::string(dimension.dim_param()));
      if (bound != options.dimensions.end()) dimension.set_dim_value(bound->second);
    });
  }
}

void write_graph(const Outcome& outcome, const GraphScope& scope,
                 const std::vector<bool>& is_withheld) {
  // The default instance, which all models share, has no values. Any other graph is the model's.
  if (scope.values.empty()) return;
  auto& graph = const_cast<GraphProto&>(*scope.graph);
  const bool is_main = scope.kind == GraphScope::Kind::main;
  const bool keeps_declared = !outcome.options.ignore_declared_shapes;
  const std::size_t first_id = scope.values.front().id;
  std::vector<bool> is_declared(scope.values.size());
  const auto update = [&](ValueInfoProto& declared, bool needs_rank) {
    const GraphValue* handle = outcome.index->find(declared.name(), scope);
    if (handle == nullptr || handle->scope != &scope || !handle->is_defined()) return;
    is_declared[handle->id - first_id] = true;
    Value value = *outcome.values[handle->id];
    if (is_withheld[handle->id] || !DeclarationWriter::can_write(value)) return;
    const TypeProto::Tensor& old = declared.type().tensor_type();
    const Sizes blanks(needs_rank ? old.shape().dim().size() : 0);
    if (needs_rank && !value.shape && old.has_shape()) value.shape = blanks;
    outcome.writer.write(value, *declared.mutable_type(), keeps_declared);
  };
  // onnx's checker refuses an output of the model that has no shape.
  for (ValueInfoProto& output : *graph.mutable_output()) update(output, is_main);
  for (ValueInfoProto& declared : *graph.mutable_value_info()) update(declared, false);
  if (is_main) {
    bind_input_dimensions(graph, outcome.options);
  } else {
    for (ValueInfoProto& input : *graph.mutable_input()) update(input, false);
  }

  for (const GraphValue& handle : scope.values) {
    const Value& value = *outcome.values[handle.id];
    if (handle.producer_node == nullptr || is_declared[handle.id - first_id] ||
        is_withheld[handle.id] || !DeclarationWriter::can_write(value)) {
      continue;
    }
    ValueInfoProto& added = *graph.add_value_info();
    added.set_name(handle.name);
    outcome.writer.write(value, *added.mutable_type(), false);
  }
}

bool never_runs(const GraphNode& node, const Outcome& outcome) {
  const auto& only_branches = outcome.proof->only_branches;
  for (const GraphScope* scope = node.scope; scope->owner != nullptr; scope = scope->parent) {
    const auto only = only_branches.find(scope->owner->id);
    if (only != only_branches.end() && only->second != scope) return true;
  }
  return false;
}

}  // namespace

std::vector<bool> find_withheld_values(const Outcome& outcome) {
  const GraphIndex& index = *outcome.index;
  std::vector<bool> is_withheld(index.value_count()), is_followed(index.node_count());
  std::vector<const GraphNode*> pending = outcome.failing_in_branches;
  if (outcome.proof) std::erase_if(pending, [&](auto node) { return never_runs(*node, outcome); });
  const auto in_function = [](const GraphNode* node) { return node->scope->function != nullptr; };
  if (std::any_of(pending.begin(), pending.end(), in_function)) {
    for (const GraphNode& node : index.nodes()) {
      if (node.callee != nullptr) pending.push_back(&node);
    }
  }
  const auto withhold = [&](GraphValues values) {
    for (const GraphValue* value : values) {
      if (value == nullptr) continue;
      is_withheld[value->id] = true;
      const GraphNode* source = value->is_input ? value->scope->owner : value->producer_node;
      if (source != nullptr) pending.push_back(source);
    }
  };
  while (!pending.empty()) {
    const GraphNode& node = *pending.back();
    pending.pop_back();
    if (is_followed[node.id]) continue;
    is_followed[node.id] = true;
    withhold(node.inputs);
    for (const GraphScope& subgraph : node.subgraphs) withhold(subgraph.outputs);
  }
  return is_withheld;
}

std::unique_ptr<Outcome> run_inference(const ModelProto& model, const ShapeOptions& options,
                                       const std::optional<SizeLog>& log) {
  auto index = std::make_unique<const GraphIndex>(
      model, IndexOptions{.finds_uses = false, .evicts_weights = true});
  std::unique_ptr<Outcome> last = run_passes([&](Outcome& outcome) {
    outcome.model = &model;
    outcome.index = index.get();
    outcome.options = options;
    outcome.log = log;
  });
  last->own_index = std::move(index);
  return last;
}

std::unique_ptr<Outcome> run_proof(const GraphEditor& graph) {
  return run_passes([&](Outcome& outcome) {
    outcome.model = &graph.model();
    outcome.index = &graph;
    outcome.options = {.ignore_declared_shapes = true, .max_findings = 0};
    outcome.pool.assumes_nothing = true;
    outcome.proof = {
        std::vector<const Value*>(graph.value_count()), std::vector<bool>(graph.node_count()), {}};
  });
}

SizeLog log_sizes(const ModelProto& model, const SizeLog& start) {
  const ShapeOptions options = {.ignore_declared_shapes = true, .max_findings = 0};
  return *std::move(run_inference(model, options, start)->log);
}

}  // namespace detail::inference

Result<InferredShapes> infer_shapes(const ModelProto& model, const ShapeOptions& options) {
  const auto infer = [&]() -> Result<InferredShapes> {
    ONNXWIRE_TRY(detail::inference::check_bound_dimensions(model.graph(), options));
    InferredShapes shapes;
    shapes.outcome_.reset(detail::inference::run_inference(model, options).release());
    return shapes;
  };
  return detail::catch_out_of_memory([&] { return detail::MappedSources(model).read(infer); });
}

Result<void> write_shapes(ModelProto& model, const InferredShapes& shapes) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    const detail::inference::Outcome& outcome = *shapes.outcome_;
    if (outcome.model != &model)
      return Error(ErrorCode::invalid_argument, "the shapes were inferred for another model");
    const std::vector<bool> is_withheld = detail::inference::find_withheld_values(outcome);
    for (const auto& graph : outcome.graphs)
      detail::inference::write_graph(outcome, *graph.scope, is_withheld);
    return {};
  });
}

void InferredShapes::Destroy::operator()(detail::inference::Outcome* outcome) const noexcept {
  delete outcome;
}

std::vector<std::string_view> InferredShapes::names() const {
  std::vector<std::string_view> all;
  for (const GraphValue& value : outcome_->index->main_scope().values) all.push_back(value.name);
  return all;
}

std::optional<Document<TypeProto>> InferredShapes::type_of(std::string_view name) const {
  const GraphValue* value = outcome_->index->find(name);
  return value != nullptr ? type_of(*value) : std::nullopt;
}

std::optional<Document<TypeProto>> InferredShapes::type_of(const GraphValue& value) const {
  if (value.id >= outcome_->values.size()) return std::nullopt;
  if (value.producer != nullptr && value.producer != outcome_->index->value(value.id).producer)
    return std::nullopt;
  const detail::inference::Value& inferred = *outcome_->values[value.id];
  if (!outcome_->writer.can_write(inferred)) return std::nullopt;
  Document<TypeProto> type;
  outcome_->writer.write(inferred, type, false);
  return type;
}

const CheckReport& InferredShapes::report() const noexcept { return outcome_->report; }

const std::optional<ShapeTotals>& InferredShapes::totals() const noexcept {
  return outcome_->totals;
}

}  // namespace onnxwire
