// The engine's part for graphs: their inputs, initializers, declarations and outputs.
#include <algorithm>

#include "graph/subgraphs.hpp"
#include "shape/inference/engine.hpp"

namespace onnxwire::detail::inference {
namespace {

/// Totals are sums over the whole model, and may be longer than other expressions.
Size long_sum(SizePool& pool, const Size& total, const Size& part, const Size& times) {
  pool.weight_limit = 8 * SizePool::usual_weight_limit;
  const Size sum = total + part * times;
  pool.weight_limit = SizePool::usual_weight_limit;
  return sum;
}

}  // namespace

Engine::Engine(Outcome& outcome)
    : options(outcome.options),
      store(outcome.store),
      pool(outcome.pool),
      constants(store, options.skip_data_files),
      declarations(options, pool, store),
      outcome_(outcome),
      catalog_(options.operators != nullptr ? *options.operators : built_in_),
      findings_(options.max_findings),
      functions_(outcome.model->functions().size()) {}

void Engine::run() {
  const GraphIndex& index = *outcome_.index;
  outcome_.values.assign(index.value_count(), &unknown_value);
  const Place root;
  infer_graph(index.main_scope(), root.in("graph"), {});
  const Work work = work_;

  is_unreachable_ = true;
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    if (!functions_[i].is_checked || outcome_.proof) infer_function(index.scope(1 + i), nullptr);
  }
  if (outcome_.proof) return;

  for (const InferredGraph& graph : outcome_.graphs) {
    for (const GraphValue& value : graph.scope->values)
      outcome_.writer.name_sizes(*outcome_.values[value.id], declarations);
  }
  outcome_.report = std::move(findings_).finish();
  if (!options.count_totals) return;
  outcome_.totals = {work.multiply_adds.string(), work.uncounted_nodes, {}, 0};
  find_largest_activations(outcome_, *outcome_.totals);
}

void Engine::count(const Size& multiply_adds) { count({multiply_adds, 0}, 1); }

void Engine::count(const Work& work, const Size& times) {
  if (!options.count_totals) return;
  work_.uncounted_nodes += work.uncounted_nodes;
  const Size sum = long_sum(pool, work_.multiply_adds, work.multiply_adds, times);
  if (is_determined(sum)) {
    work_.multiply_adds = sum;
  } else {
    ++work_.uncounted_nodes;
  }
}

bool Engine::can_expand(const Place& place) {
  const std::uint64_t running = store.steps - expanding_since_.value_or(store.steps);
  if (expansion_steps_ + running <= options.max_expansion) return true;
  findings_.add_once(
      {"expansion"}, Severity::warning, place,
      {"functions and loops take more than ", options.max_expansion,
       " steps to follow, so some shapes stay unknown", Advice::raise_max_expansion});
  return false;
}

bool Engine::can_nest(const Place& place) {
  if (nesting_ < deepest_nesting) return true;
  findings_.add_once({"nesting"}, Severity::warning, place,
                     {"graphs and calls nest more than ", deepest_nesting,
                      " deep, so the nodes below are not looked at"});
  return false;
}

Engine::Body Engine::enter(Call& call, std::string_view name, const Values& inputs, Visit visit) {
  call.has_entered_subgraphs = true;
  std::span<const GraphScope> rest = call.handle.subgraphs;
  std::size_t position = 0;
  for (const AttributeProto& attribute : call.node.attribute()) {
    const Place here = call.place.in("attribute", position++);
    const std::span<const GraphScope> own = take_subgraphs(rest, attribute);
    if (attribute.name() == name && attribute.has_g())
      return enter_graph(own[0], here.in("g"), inputs, visit);
  }
  return {};
}

void Engine::note_only_branch(const Call& call, std::string_view name) {
  if (!is_proving()) return;
  for (const GraphScope& branch : call.handle.subgraphs) {
    if (branch.graph == &call.attribute(name)->g())
      outcome_.proof->only_branches[call.handle.id] = &branch;
  }
}

Engine::Body Engine::enter_graph(const GraphScope& scope, const Place& place, const Values& inputs,
                                 Visit visit) {
  const Expansion expansion(*this, visit == Visit::trial);
  if (!can_nest(place) || (expanding_since_ && !can_expand(place))) return {{}, {0, 1}};
  const bool was_trial = std::exchange(is_trial_, is_trial_ || visit == Visit::trial);
  const bool was_unreachable =
      std::exchange(is_unreachable_, is_unreachable_ || visit == Visit::unreachable);
  const bool was_certain = std::exchange(is_certain_, is_certain_ && visit == Visit::certain);
  const Work outer_work = std::exchange(work_, {});
  ++nesting_;
  Values outputs = infer_graph(scope, place, inputs);
  --nesting_;
  is_trial_ = was_trial;
  is_unreachable_ = was_unreachable;
  is_certain_ = was_certain;

  return {std::move(outputs), std::exchange(work_, outer_work)};
}

Values Engine::infer_graph(const GraphScope& scope, const Place& place, const Values& inputs) {
  define_inputs(scope, inputs);
  define_initializers(scope);
  infer_nodes(scope, place);

  Values outputs;
  for (const GraphValue* output : scope.outputs) {
    const Value* found = value_of(output);
    outputs.push_back(found != nullptr ? *found : Value());
  }
  if (scope.function == nullptr && !is_trial_) {
    outcome_.graphs.push_back({&scope, !is_unreachable_});
  } else {
    forget_values(scope);
  }
  return outputs;
}

/// Gives the shape that the log asks for, and notes it there.
SizeSpan Engine::log_input(std::size_t position, std::string_view name, SizeSpan declared) {
  SizeLog& log = *outcome_.log;
  if (log.inputs.size() <= position) log.inputs.resize(position + 1);
  const SizeLog::Shape& given = log.inputs[position];
  Sizes shape(declared.size());
  for (std::size_t i = 0; i < shape.size() && log.only_input.value_or(name) == name; ++i)
    shape[i] = i < given.size() && given[i] != SizeLog::unknown ? given[i] : declared[i];
  log.inputs[position] = logged_shape(shape);
  return keep_shape(shape, store).value_or(declared);
}

void Engine::define_inputs(const GraphScope& scope, const Values& given) {
  for (std::size_t i = 0; i < scope.inputs.size(); ++i) {
    const ValueInfoProto& input = scope.graph->input(i);
    if (scope.kind == GraphScope::Kind::main) {
      Value value = declarations.read_input(input.type());
      if (outcome_.log && value.shape) value.shape = log_input(i, input.name(), *value.shape);
      define(scope.inputs[i], value, unnamed_input);
      continue;
    }
    // What the node passes in wins, as a loop's body often declares the shapes of its first
    // iteration.
    Value value = i < given.size() ? given[i] : Value();
    const Value declared = read_declared(input.type(), scope);
    if (value.kind == TypeKind::unknown) value = declared;
    if (value.element_type == 0) value = with_declared(value, type_alone(declared, store), store);
    define(scope.inputs[i], value);
  }
}

void Engine::define_initializers(const GraphScope& scope) {
  // From IR version 4, an initializer of an input is only a default, which a caller may replace.
  const bool has_defaults =
      scope.kind == GraphScope::Kind::main && outcome_.model->ir_version() >= 4 && !outcome_.log;
  const GraphValue* const* next = scope.initializers.data();
  const auto define_all = [&](const auto& tensors) {
    for (const auto& tensor : tensors) {
      const GraphValue* handle = *next++;
      const bool is_default = has_defaults && handle != nullptr && handle->is_input &&
                              outcome_.values[handle->id]->kind != TypeKind::unknown;
      if (!is_default) define(handle, constants.value_of(tensor));
    }
  };
  define_all(scope.graph->initializer());
  define_all(scope.graph->sparse_initializer());
}

void Engine::infer_nodes(const GraphScope& scope, const Place& place) {
  Call::Lists lists;
  std::size_t position = 0;
  for (const GraphNode& node : scope.nodes) {
    const Place here = place.in("node", position++);
    if (expanding_since_ && !can_expand(here)) {
      ++work_.uncounted_nodes;
      return;
    }
    pool.allow_for_names(node.inputs.size() + node.outputs.size());
    Call call(*this, node, here, lists);
    infer_node(call);
    define_outputs(call);
  }
}

bool Engine::leads_to_failure(const Call& call, const Values& outputs, std::size_t most_nodes) {
  constexpr std::uint64_t most_steps = 1'000'000;
  if (is_trial_ || is_unreachable_ || lookahead_steps_ > most_steps) return false;
  const std::uint64_t start = store.steps;
  const bool was_certain = std::exchange(is_certain_, true);
  const Work work = work_;
  is_trial_ = true;
  has_failed_ = false;
  ++nesting_;

  const std::span<const GraphNode> all = call.handle.scope->nodes;
  const auto first = static_cast<std::size_t>(&call.handle - all.data());
  std::size_t end = first + 1;
  for (std::size_t i = 0; i < outputs.size(); ++i) define(call.handle.outputs[i], outputs[i]);
  Call::Lists lists;
  for (; end < std::min(all.size(), first + most_nodes) && !has_failed_; ++end) {
    Call next(*this, all[end], call.place, lists);
    infer_node(next);
    define_outputs(next);
  }
  for (const GraphNode& node : all.subspan(first, end - first)) {
    for (const GraphValue* output : node.outputs) {
      if (output != nullptr) outcome_.values[output->id] = &unknown_value;
    }
  }

  --nesting_;
  is_trial_ = false;
  work_ = work;
  is_certain_ = was_certain;
  lookahead_steps_ += store.steps - start;
  return has_failed_;
}

/// A function's shapes differ from call to call, and the names of its dimensions are its own.
Value Engine::read_declared(const TypeProto& type, const GraphScope& scope) {
  const Value declared = declarations.read(type);
  return options.ignore_declared_shapes || scope.function != nullptr ? type_alone(declared, store)
                                                                     : declared;
}

void Engine::define_outputs(Call& call) {
  const GraphScope& scope = *call.handle.scope;
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const GraphValue* handle = call.handle.outputs[i];
    Value& value = call.outputs[i];
    // An input's declaration says nothing of a node that wrongly makes the same name.
    if (handle != nullptr && handle->type != nullptr && !handle->is_input) {
      Value declared = read_declared(*handle->type, scope);
      // In a loop, a sequence is often declared with the shape of its first item.
      if (scope.kind == GraphScope::Kind::subgraph && value.inner != nullptr)
        declared = type_alone(declared, store);
      if (!contradicts(value, declared)) {
        value = with_declared(value, declared, store);
      } else if (call.is_beyond_signature) {
        value = declared;
      } else if (reports_types()) {
        report(call, Severity::error, "declared",
               {"it makes ", quoted_name(handle->name), " ", value_words(value),
                ", but that is declared as ", value_words(declared)});
      }
    }
    define(handle, value);
  }
}

void Engine::define(const GraphValue* handle, const Value& value, Origin origin) {
  if (handle == nullptr) {
    ++store.steps;
    return;
  }
  Value* kept = store.keep(value);
  outcome_.values[handle->id] = kept;
  if (is_proving()) outcome_.proof->values[handle->id] = kept;
  const auto is_known = [](const Size& size) { return size.is_known(); };
  if (!value.shape || std::all_of(value.shape->begin(), value.shape->end(), is_known)) return;
  const std::span<Size> shape = store.keep_all(*value.shape);
  for (Size& size : shape) {
    if (!size.is_known()) size = pool.symbol(origin);
  }
  kept->shape = shape;
}

const Value* Engine::value_of(const GraphValue* handle) {
  ++store.steps;
  return handle == nullptr ? nullptr : outcome_.values[handle->id];
}

void Engine::forget_values(const GraphScope& scope) {
  for (const GraphValue& value : scope.values) outcome_.values[value.id] = &unknown_value;
}

}  // namespace onnxwire::detail::inference
