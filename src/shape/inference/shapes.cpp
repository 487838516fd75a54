#include "onnxwire/shapes.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/detail/near_misses.hpp"
#include "onnxwire/detail/try.hpp"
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

std::unique_ptr<Outcome> run_pass(const ModelProto& model, const ShapeOptions& options,
                                  const std::optional<SizeLog>& log, const Outcome* first_pass) {
  auto outcome = std::make_unique<Outcome>();
  outcome->model = &model;
  outcome->options = options;
  outcome->log = log;
  if (first_pass != nullptr) outcome->pool.take_bounds_from(first_pass->pool);
  Engine(*outcome).run();
  return outcome;
}

void bind_input_dimensions(GraphProto& graph, const ShapeOptions& options) {
  for (ValueInfoProto& input : *graph.mutable_input()) {
    walk_mutable<TensorShapeProto::Dimension>(input, [&](TensorShapeProto::Dimension& dimension) {
      const auto bound = options.dimensions.find(std::string(dimension.dim_param()));
      if (bound != options.dimensions.end()) dimension.set_dim_value(bound->second);
    });
  }
}

void write_graph(const Outcome& outcome, const GraphRecord& record, GraphProto& graph) {
  ValueNames declared_values;
  for (const auto& [name, value, role, is_declared] : record.entries) {
    if (is_declared || role == GraphRecord::Role::input) declared_values.set(name, value);
  }

  const bool is_main = &record == &outcome.records.back();
  const bool keeps_declared = !outcome.options.ignore_declared_shapes;
  ValueNames other_declared;  // Among them, all that an earlier call added.
  const auto update = [&](ValueInfoProto& declared, bool needs_rank) {
    const Value* const found = declared_values.find(declared.name());
    if (found == &unknown_value) other_declared.set(declared.name(), nullptr);
    Value value = *found;
    if (!DeclarationWriter::can_write(value)) return;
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

  for (const GraphRecord::Entry& entry : record.entries) {
    if (entry.role != GraphRecord::Role::result || entry.is_declared ||
        other_declared.find(entry.name) != &unknown_value ||
        !DeclarationWriter::can_write(*entry.value)) {
      continue;
    }
    ValueInfoProto& added = *graph.add_value_info();
    added.set_name(entry.name);
    outcome.writer.write(*entry.value, *added.mutable_type(), false);
  }
}

}  // namespace

std::unique_ptr<Outcome> run_inference(const ModelProto& model, const ShapeOptions& options,
                                       const std::optional<SizeLog>& log) {
  std::unique_ptr<Outcome> first = run_pass(model, options, log, nullptr);
  if (!first->pool.has_learned_late()) return first;
  // Exporters often compute a size before the window that bounds it, which takes a second pass.
  return run_pass(model, options, log, first.get());
}

SizeLog log_sizes(const ModelProto& model, std::optional<std::string_view> only_input) {
  const ShapeOptions options = {.ignore_declared_shapes = true, .max_findings = 0};
  return *std::move(run_inference(model, options, SizeLog{only_input})->log);
}

}  // namespace detail::inference

Result<InferredShapes> infer_shapes(const ModelProto& model, const ShapeOptions& options) {
  return detail::catch_out_of_memory([&]() -> Result<InferredShapes> {
    ONNXWIRE_TRY(detail::inference::check_bound_dimensions(model.graph(), options));
    InferredShapes shapes;
    shapes.outcome_.reset(detail::inference::run_inference(model, options).release());
    return shapes;
  });
}

Result<void> write_shapes(ModelProto& model, const InferredShapes& shapes) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    const detail::inference::Outcome& outcome = *shapes.outcome_;
    if (outcome.model != &model)
      return Error(ErrorCode::invalid_argument, "the shapes were inferred for another model");
    for (const detail::inference::GraphRecord& record : outcome.records) {
      // A graph with values is part of the model, which is not const. An absent one is shared.
      if (!record.entries.empty())
        detail::inference::write_graph(outcome, record, const_cast<GraphProto&>(*record.graph));
    }
    return {};
  });
}

void InferredShapes::Destroy::operator()(detail::inference::Outcome* outcome) const noexcept {
  delete outcome;
}

std::vector<std::string_view> InferredShapes::names() const {
  std::vector<std::string_view> all;
  for (const auto& entry : outcome_->records.back().entries) {
    // Before IR version 4, an initializer is an input too, and hides it.
    if (outcome_->main_values.find(entry.name) == entry.value) all.push_back(entry.name);
  }
  return all;
}

std::optional<Document<TypeProto>> InferredShapes::type_of(std::string_view name) const {
  const detail::inference::Value& value = *outcome_->main_values.find(name);
  if (!outcome_->writer.can_write(value)) return std::nullopt;
  Document<TypeProto> type;
  outcome_->writer.write(value, type, false);
  return type;
}

const CheckReport& InferredShapes::report() const noexcept { return outcome_->report; }

const std::optional<ShapeTotals>& InferredShapes::totals() const noexcept {
  return outcome_->totals;
}

}  // namespace onnxwire
