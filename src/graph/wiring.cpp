#include "graph/wiring.hpp"

#include <bit>
#include <utility>

#include "base/compiler.hpp"
#include "base/out_of_memory.hpp"

namespace onnxwire::detail {
namespace {

/// The id of what is added to `items` next. Memory runs out long before the ids do.
template <class Items>
Wiring::Id next_id(const Items& items) {
  if (items.size() >= Wiring::none / 2) throw_out_of_memory();
  return static_cast<Wiring::Id>(items.size());
}

std::uint32_t hash_in_scope(std::size_t name_hash, Wiring::Id scope) {
  return static_cast<std::uint32_t>(name_hash) + scope * 0x9e37'79b9U;
}

}  // namespace

const Message& Wiring::Scope::body() const {
  if (graph != nullptr) return *graph;
  return *function;
}

Wiring::Wiring(const ModelProto& model) : scopes_{{ScopeKind::root, &model.graph()}} {
  for (const FunctionProto& function : model.functions()) {
    scopes_.push_back({ScopeKind::function, nullptr, &function});
  }
  training_ = scopes_.size();
  for (const TrainingInfoProto& step : model.training_info()) {
    scopes_.push_back({ScopeKind::initialization, &step.initialization()});
    scopes_.push_back({ScopeKind::algorithm, &step.algorithm(), nullptr, root_scope});
  }
  build();
}

Wiring::Wiring(const GraphProto& graph) : scopes_{{ScopeKind::root, &graph}} { build(); }

Wiring::Wiring(const FunctionProto& function) : scopes_{{ScopeKind::function, nullptr, &function}} {
  build();
}

void Wiring::build() {
  const Id outer_scopes = next_id(scopes_);
  std::size_t node_estimate = 1, value_estimate = 0;
  for (Id id = 0; id < outer_scopes; ++id) {
    const Scope scope = scopes_[id];
    node_estimate += scope.nodes().size();
    if (scope.graph != nullptr) {
      value_estimate += scope.graph->initializer().size() + scope.graph->input().size();
      continue;
    }
    for (const AttributeProto& fallback : scope.function->attribute_proto()) {
      add_subgraphs(fallback, id, none);
    }
  }
  value_estimate += node_estimate + node_estimate / 4;
  nodes_.reserve(node_estimate);
  inputs_.reserve(3 * node_estimate);
  outputs_.reserve(value_estimate);
  values_.reserve(value_estimate);
  make_room(value_estimate);

  for (Id id = 0; id < scopes_.size(); ++id) {
    const Id parent = scopes_[id].parent;
    scopes_[id].outermost = parent == none ? id : scopes_[parent].outermost;
    scopes_[id].first_value = next_id(values_);
    define_values(id);
    define_outputs(id);
    scopes_[id].end_value = next_id(values_);
    resolve_uses(id);
  }
  nodes_.push_back({nullptr, none, next_id(inputs_), next_id(outputs_), next_id(scopes_)});
}

void Wiring::add_subgraphs(const AttributeProto& attribute, Id parent, Id owner) {
  if (attribute.has_g()) {
    scopes_.push_back({ScopeKind::subgraph, &attribute.g(), nullptr, parent, owner});
  }
  for (const GraphProto& graph : attribute.graphs()) {
    scopes_.push_back({ScopeKind::subgraph, &graph, nullptr, parent, owner});
  }
}

void Wiring::define_values(Id scope) {
  const auto add_input = [&](std::string_view name) {
    if (const Id id = define(scope, name); id != none) values_[id].is_input = true;
  };
  const auto add_initializer = [&](std::string_view name, const Message& tensor, bool is_sparse) {
    const Id id = define(scope, name);
    if (id == none) return;
    values_[id].initializer = &tensor;
    values_[id].is_sparse = is_sparse;
  };
  const GraphProto* graph = scopes_[scope].graph;
  if (graph == nullptr) {
    for (const std::string_view name : scopes_[scope].function->input()) add_input(name);
    return;
  }
  for (const ValueInfoProto& input : graph->input()) add_input(input.name());
  for (const TensorProto& dense : graph->initializer()) add_initializer(dense.name(), dense, false);
  for (const SparseTensorProto& sparse : graph->sparse_initializer()) {
    add_initializer(sparse.values().name(), sparse, true);
  }
}

void Wiring::define_outputs(Id scope) {
  // Each place in a large table is a miss of the cache. So a batch of names is hashed first, and
  // their places are on their way by the time they are needed.
  constexpr std::size_t batch_size = 32;
  struct Waiting {
    std::string_view name;
    std::uint32_t hash;
    Id node;
  };
  Waiting batch[batch_size];
  std::size_t waiting = 0;
  const auto define_waiting = [&] {
    make_room(waiting);
    for (const auto& [name, hash, node] : std::span(batch, std::exchange(waiting, 0))) {
      const Id id = outputs_.emplace_back(define(scope, name, hash));
      if (id == none) continue;
      if (values_[id].producer != none) made_twice_ = id;
      values_[id].producer = node;
    }
  };

  scopes_[scope].first_node = next_id(nodes_);
  for (const NodeProto& proto : scopes_[scope].nodes()) {
    prefetch_ahead(&proto);
    const Id node = next_id(nodes_);
    nodes_.push_back(
        {&proto, scope, 0, next_id(outputs_) + static_cast<Id>(waiting), next_id(scopes_)});
    for (const std::string_view name : proto.output()) {
      prefetch_ahead(name.data());
      const std::uint32_t hash = hash_in_scope(hash_(name), scope);
      prefetch(&table_[hash & (table_.size() - 1)]);
      batch[waiting++] = {name, hash, node};
      if (waiting == batch_size) define_waiting();
    }
    for (const AttributeProto& attribute : proto.attribute()) add_subgraphs(attribute, scope, node);
  }
  define_waiting();
  scopes_[scope].end_node = next_id(nodes_);
}

void Wiring::resolve_uses(Id id) {
  Scope& scope = scopes_[id];
  // Most nodes read what one of the last few made, and the initializers in their order.
  constexpr Id recent_outputs = 3;
  Id next_initializer = none;
  const auto resolve_near = [&](Id node, std::string_view name) {
    const Id end = nodes_[node].first_output;
    for (Id back = 1; back <= recent_outputs && back <= end; ++back) {
      if (is_named(outputs_[end - back], id, name)) return outputs_[end - back];
    }
    const Id value = is_named(next_initializer, id, name) ? next_initializer : resolve(id, name);
    if (value != none && values_[value].initializer != nullptr) next_initializer = value + 1;
    return value;
  };
  for (Id node = scope.first_node; node < scope.end_node; ++node) {
    nodes_[node].first_input = next_id(inputs_);
    prefetch_ahead(nodes_[node].proto);
    for (const std::string_view name : nodes_[node].proto->input()) {
      prefetch_ahead(name.data());
      inputs_.push_back(resolve_near(node, name));
    }
  }

  const auto add_result = [&](std::string_view name) {
    const Id value = resolve(id, name);
    results_.push_back(value);
    if (value != none && values_[value].scope == id) values_[value].is_result = true;
  };
  scope.first_result = next_id(results_);
  if (scope.graph != nullptr) {
    for (const ValueInfoProto& output : scope.graph->output()) add_result(output.name());
  } else {
    for (const std::string_view name : scope.function->output()) add_result(name);
  }
  scope.end_result = next_id(results_);
}

void Wiring::make_room(std::size_t more_values) {
  const std::size_t wanted = values_.size() + more_values;
  if (wanted + wanted / 2 < table_.size()) return;
  os::BlockVector<Entry> larger(std::bit_ceil(wanted + wanted / 2 + 16));
  for (const Entry& entry : table_) {
    if (entry.value == none) continue;
    std::size_t place = entry.hash & (larger.size() - 1);
    while (larger[place].value != none) place = (place + 1) & (larger.size() - 1);
    larger[place] = entry;
  }
  table_ = std::move(larger);
}

std::size_t Wiring::place_of(Id scope, std::string_view name, std::uint32_t hash) const {
  for (std::size_t place = hash;; ++place) {
    place &= table_.size() - 1;
    const Entry& entry = table_[place];
    if (entry.value == none) return place;
    if (entry.hash != hash) continue;
    if (values_[entry.value].scope == scope && values_[entry.value].name == name) return place;
  }
}

Wiring::Id Wiring::define(Id scope, std::string_view name) {
  make_room(1);
  return define(scope, name, hash_in_scope(hash_(name), scope));
}

/// The table must have room.
Wiring::Id Wiring::define(Id scope, std::string_view name, std::uint32_t hash) {
  if (name.empty()) return none;
  Entry& entry = table_[place_of(scope, name, hash)];
  if (entry.value == none) {
    entry = {hash, next_id(values_)};
    values_.push_back({.name = name, .scope = scope});
  }
  return entry.value;
}

Wiring::Id Wiring::resolve(Id scope, std::string_view name) {
  const Id found = find(scope, name);
  return found != none ? found : define(scopes_[scope].outermost, name);
}

Wiring::Id Wiring::find(Id scope, std::string_view name, Id guess) const {
  if (is_named(guess, scope, name)) return guess;
  const std::size_t name_hash = hash_(name);
  for (; scope != none; scope = scopes_[scope].parent) {
    const Id found = table_[place_of(scope, name, hash_in_scope(name_hash, scope))].value;
    if (found != none) return found;
  }
  return none;
}

Wiring::Id Wiring::find_own(Id scope, std::string_view name) const {
  return table_[place_of(scope, name, hash_in_scope(hash_(name), scope))].value;
}

bool Wiring::is_in_default_attribute(Id scope) const {
  while (scopes_[scope].owner != none) scope = scopes_[scope].parent;
  return scopes_[scope].kind == ScopeKind::subgraph;
}

bool Wiring::encloses(Id outer, Id inner) const {
  while (inner != none && inner > outer) inner = scopes_[inner].parent;
  return inner == outer;
}

Wiring::Id Wiring::node_in(Id scope, Id node) const {
  while (node != none && nodes_[node].scope != scope) node = scopes_[nodes_[node].scope].owner;
  return node;
}

}  // namespace onnxwire::detail
