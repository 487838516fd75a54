// The engine's part for graphs: their scopes, and what they declare.
#include <algorithm>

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

void Engine::DeclaredTypes::add(const ValueInfoProto& declared) {
  marks_ |= mark_of(declared.name());
  const TypeProto*& type = types_[declared.name()];
  if (type == nullptr || declared.has_type()) type = &declared.type();
}

const TypeProto* Engine::DeclaredTypes::find(std::string_view name) const {
  const auto found = (marks_ & mark_of(name)) == 0 ? types_.end() : types_.find(name);
  return found == types_.end() ? nullptr : found->second;
}

Engine::Engine(Outcome& outcome)
    : options(outcome.options),
      store(outcome.store),
      pool(outcome.pool),
      constants(store, options.skip_data_files),
      declarations(options, pool, store),
      outcome_(outcome),
      model_(*outcome.model),
      catalog_(options.operators != nullptr ? *options.operators : built_in_),
      findings_(options.max_findings),
      functions_(model_),
      function_states_(model_.functions().size()) {}

void Engine::run() {
  const GraphProto& graph = model_.graph();
  Domains domains = domains_of(model_.opset_import());
  Frame frame = {domains, outcome_.main_values};
  frame.values =
      ValueNames(graph.node().size() + graph.initializer().size() + graph.input().size());
  frame_ = &frame;
  const Place root;
  infer_graph(graph, root.in("graph"), nullptr);
  const Work work = work_;

  is_unreachable_ = true;
  for (std::size_t i = 0; i < function_states_.size(); ++i) {
    if (!function_states_[i].is_checked) infer_function(i, nullptr);
  }
  frame_ = nullptr;

  for (const GraphRecord& record : outcome_.records) {
    for (const auto& entry : record.entries) outcome_.writer.name_sizes(*entry.value, declarations);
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
  findings_.add_once({"expansion"}, Severity::warning, place,
                     {"functions and loops take more than ", options.max_expansion,
                      " steps to follow, so some shapes stay unknown; raise max_expansion"});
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
  std::size_t position = 0;
  for (const AttributeProto& attribute : call.node.attribute()) {
    const Place here = call.place.in("attribute", position++);
    if (attribute.name() == name) return enter_graph(attribute.g(), here.in("g"), inputs, visit);
  }
  return {};
}

Engine::Body Engine::enter_graph(const GraphProto& graph, const Place& place, const Values& inputs,
                                 Visit visit) {
  const Expansion expansion(*this, visit == Visit::trial);
  if (!can_nest(place) || (expanding_since_ && !can_expand(place))) return {{}, {0, 1}};
  const bool was_trial = std::exchange(is_trial_, is_trial_ || visit == Visit::trial);
  const bool was_unreachable =
      std::exchange(is_unreachable_, is_unreachable_ || visit == Visit::unreachable);
  const bool was_certain = std::exchange(is_certain_, is_certain_ && visit == Visit::certain);
  const Work outer_work = std::exchange(work_, {});
  ++nesting_;
  Values outputs = infer_graph(graph, place, &inputs);
  --nesting_;
  is_trial_ = was_trial;
  is_unreachable_ = was_unreachable;
  is_certain_ = was_certain;

  return {std::move(outputs), std::exchange(work_, outer_work)};
}

Values Engine::infer_graph(const GraphProto& graph, const Place& place, const Values* inputs) {
  Level level;
  level.is_subgraph = inputs != nullptr;
  level.is_recorded = frame_->function == nullptr && !is_trial_;
  level.record = {&graph, !is_unreachable_, {}};

  for (const auto& list : {graph.value_info(), graph.output()}) {
    for (const ValueInfoProto& declared : list) {
      store.steps += 1 + declared.name().size() / Store::bytes_in_a_step;
      level.declared.add(declared);
    }
  }
  define_sources(graph, inputs, level);
  infer_nodes(graph.node(), place, level);

  Values outputs;
  for (const ValueInfoProto& output : graph.output()) {
    const Value* found = find_value(output.name());
    outputs.push_back(found != nullptr ? *found : Value());
  }
  for (; !level.hidden.empty(); level.hidden.pop_back())
    frame_->values.set(level.hidden.back().first, level.hidden.back().second);
  if (level.is_recorded) outcome_.records.push_back(std::move(level.record));
  return outputs;
}

void Engine::define_sources(const GraphProto& graph, const Values* inputs, Level& level) {
  // From IR version 4, an initializer of an input is only a default, which a caller may replace.
  DeclaredTypes defaulted;
  const auto is_replaceable = [&](std::string_view name) {
    return !outcome_.log && defaulted.find(name) != nullptr;
  };

  std::size_t position = 0;
  for (const ValueInfoProto& input : graph.input()) {
    Value value;
    if (inputs == nullptr) {
      value = declarations.read_input(input.type());
      if (outcome_.log && value.shape &&
          outcome_.log->only_input.value_or(input.name()) != input.name()) {
        value.shape = keep_shape(Sizes(value.shape->size()), store);
      }
      if (model_.ir_version() >= 4 && value.kind != TypeKind::unknown) defaulted.add(input);
    } else {
      // A loop's body often declares the shapes of its first turn.
      if (position < inputs->size()) value = (*inputs)[position];
      const Value declared = read_declared(input.type());
      if (value.kind == TypeKind::unknown) value = declared;
      if (value.element_type == 0) value = with_declared(value, type_alone(declared, store), store);
    }
    define(input.name(), value, GraphRecord::Role::input, level);
    ++position;
  }
  for (const TensorProto& tensor : graph.initializer()) {
    const std::string_view name = constants.keep(tensor.name());
    Value value = constants.value_of(tensor);
    if (!is_replaceable(name)) define(name, value, GraphRecord::Role::initializer, level);
  }
  for (const SparseTensorProto& tensor : graph.sparse_initializer()) {
    const std::string_view name = tensor.values().name();
    Value value = constants.value_of(tensor);
    if (!is_replaceable(name)) define(name, value, GraphRecord::Role::initializer, level);
  }
}

void Engine::infer_nodes(const Repeated<NodeProto>& nodes, const Place& place, Level& level) {
  if (level.is_recorded) level.record.entries.reserve(level.record.entries.size() + nodes.size());
  Call::Lists lists;
  std::size_t position = 0;
  for (const NodeProto& node : nodes) {
    const Place here = place.in("node", position++);
    if (expanding_since_ && !can_expand(here)) {
      ++work_.uncounted_nodes;
      return;
    }
    pool.allow_for_names(node.input().size() + node.output().size());
    Call call(*this, node, here, lists);
    infer_node(call);
    define_results(call, level);
  }
}

/// The names in a function's declarations are its own, and its shapes differ from call to call.
Value Engine::read_declared(const TypeProto& type) {
  const Value declared = declarations.read(type);
  return options.ignore_declared_shapes || frame_->function != nullptr ? type_alone(declared, store)
                                                                       : declared;
}

void Engine::define_results(Call& call, Level& level) {
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const std::string_view name = call.node.output(i);
    if (name.empty()) continue;
    Value& value = call.outputs[i];
    const TypeProto* type = level.declared.find(name);
    if (type != nullptr) {
      Value declared = read_declared(*type);
      // In a loop, a sequence is often declared with the shape of its first item.
      if (level.is_subgraph && value.inner != nullptr) declared = type_alone(declared, store);
      if (!contradicts(value, declared)) {
        value = with_declared(value, declared, store);
      } else if (judges_types()) {
        report(call, Severity::error, "declared",
               {"it makes ", quoted_name(name), " ", value_words(value),
                ", but that is declared as ", value_words(declared)});
      }
    }
    define(constants.keep(name), value, GraphRecord::Role::result, level);
    if (level.is_recorded) level.record.entries.back().is_declared = type != nullptr;
  }
}

void Engine::define(std::string_view name, Value& value, GraphRecord::Role role, Level& level) {
  const auto is_known = [](const Size& size) { return size.is_known(); };
  if (value.shape && !std::all_of(value.shape->begin(), value.shape->end(), is_known)) {
    const bool is_models_input = role == GraphRecord::Role::input && !level.is_subgraph;
    const std::span<Size> shape = store.keep_all(*value.shape);
    for (Size& size : shape) {
      if (!size.is_known()) size = pool.symbol(is_models_input ? unnamed_input : inner_value);
    }
    value.shape = shape;
  }
  store.steps += name.size() / Store::bytes_in_a_step;
  const Value* kept = store.keep(value);
  const Value* outer = frame_->values.set(name, kept);
  if (level.is_subgraph) level.hidden.emplace_back(name, outer);
  if (!level.is_recorded) return;
  const bool is_source = role != GraphRecord::Role::result;
  level.record.entries.push_back(
      {name, kept, role, is_source && level.declared.find(name) != nullptr});
}

const Value* Engine::find_value(std::string_view name) {
  store.steps += 1 + name.size() / Store::bytes_in_a_step;
  return name.empty() ? nullptr : frame_->values.find(name);
}

}  // namespace onnxwire::detail::inference
