#include "graph/tables.hpp"

#include <algorithm>
#include <utility>

#include "graph/subgraphs.hpp"
#include "message/slots.hpp"
#include "message/sources.hpp"
#include "onnxwire/constant_node.hpp"
#include "operator/table.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire::detail {
namespace {

using Kind = GraphScope::Kind;

Repeated<NodeProto> nodes_in(const GraphScope& scope) {
  return scope.graph != nullptr ? scope.graph->node() : scope.function->node();
}

const GraphScope& outermost_around(const GraphScope& scope) {
  const GraphScope* around = &scope;
  while (around->parent != nullptr) around = around->parent;
  return *around;
}

bool is_called(const GraphValue* value, std::string_view name, const GraphScope& scope) {
  return value != nullptr && value->scope == &scope && value->name == name && !name.empty();
}

bool is_in_large_mapping(const ModelProto& model) {
  const Shared* input = mapped_input_of(model);
  return input != nullptr && input->mapped_bytes().size() >= RawReader::large_file;
}

bool may_be_large(const TensorProto& tensor) {
  return !tensor.has_raw_data() || tensor.raw_data().size() >= long_text_size;
}

bool may_hold_weights(const GraphNode& node) {
  const Repeated<AttributeProto> attributes = node.proto->attribute();
  return std::any_of(attributes.begin(), attributes.end(), [](const AttributeProto& attribute) {
    return attribute.has_t() && may_be_large(attribute.t());
  });
}

bool is_in_opset(const GraphNode& node) {
  const std::string_view domain = canonical_domain(node.proto->domain());
  const inference::SignatureRow* row =
      inference::find_row(domain, node.proto->op_type(), opset_of(node));
  return row != nullptr && !row->deprecated;
}

}  // namespace

GraphTables::GraphTables(const ModelProto& model, const IndexOptions& options)
    : lists_weights_as_inputs(model.ir_version() < 4), functions_(model) {
  opsets.push_back(opset_versions(model.opset_import()));
  const GraphScope& main = add_scope(Kind::main, &model.graph(), nullptr);
  for (const FunctionProto& function : model.functions()) add_function(function);
  for (const TrainingInfoProto& info : model.training_info()) {
    add_scope(Kind::initialization, &info.initialization(), nullptr);
    add_scope(Kind::algorithm, &info.algorithm(), &main);
  }
  skips_weights_ = options.evicts_weights && is_in_large_mapping(model);
  build_scopes(0, nullptr);
  skips_weights_ = copies_names_ = false;
  mark_trained_values(model);
  if (options.finds_uses) find_uses();
}

GraphTables::GraphTables(const GraphProto* graph, const FunctionProto* function) : opsets(1) {
  if (graph != nullptr) add_scope(Kind::main, graph, nullptr);
  if (function != nullptr) add_function(*function);
  build_scopes(0, nullptr);
  find_uses();
}

GraphScope& GraphTables::add_scope(Kind kind, const GraphProto* graph, const GraphScope* parent) {
  GraphScope& scope = scopes.add();
  scope.kind = kind;
  scope.graph = graph;
  scope.parent = parent;
  scope.function = parent != nullptr ? parent->function : nullptr;
  scope.opsets = parent != nullptr ? parent->opsets : &opsets.front();
  if (graph != nullptr) scopes_by_graph.emplace(graph, &scope);
  return scope;
}

void GraphTables::add_function(const FunctionProto& function) {
  GraphScope& scope = add_scope(Kind::function, nullptr, nullptr);
  scope.function = &function;
  scope.opsets = &opsets.emplace_back(opset_versions(function.opset_import()));
}

std::span<const GraphScope> GraphTables::add_subgraphs(const Repeated<AttributeProto>& attributes,
                                                       const GraphScope& parent,
                                                       const GraphNode* owner) {
  std::size_t count = 0;
  for (const AttributeProto& attribute : attributes) count += count_graphs(attribute);
  if (count == 0) return {};
  const GraphScope* const first = scopes.make_room(count);
  for (const AttributeProto& attribute : attributes) {
    if (attribute.has_g()) add_scope(Kind::subgraph, &attribute.g(), &parent).owner = owner;
    for (const GraphProto& graph : attribute.graphs())
      add_scope(Kind::subgraph, &graph, &parent).owner = owner;
  }
  return {first, count};
}

GraphNode& GraphTables::place_node(const GraphScope& scope, const NodeProto& proto) {
  GraphNode& node = nodes.add();
  node.proto = &proto;
  node.scope = &scope;
  const GraphValues entries = entries_.add(proto.input().size() + proto.output().size());
  node.inputs = entries.first(proto.input().size());
  node.outputs = entries.last(proto.output().size());
  node.subgraphs = add_subgraphs(proto.attribute(), scope, &node);
  // As in ONNX Runtime, an operator that the opset has wins over a function of the same name.
  const auto position = functions_ ? functions_->callee_of(proto) : std::nullopt;
  if (position && !is_in_opset(node)) node.callee = &scopes[1 + *position];
  return node;
}

GraphNode& GraphTables::add_node(const GraphScope& scope, const NodeProto& proto) {
  const std::size_t first_subgraph = scopes.size();
  GraphNode& node = place_node(scope, proto);
  for (std::size_t i = 0; i < node.inputs.size(); ++i)
    writable(node.inputs[i]) = resolve(proto.input(i), scope, scope);
  define_outputs({&node, 1});
  if (!node.subgraphs.empty()) build_scopes(first_subgraph, &scope);
  return node;
}

void GraphTables::build_scopes(std::size_t first, const GraphScope* home) {
  // Any name may be a new value, and the values of a first build must lie side by side.
  std::size_t name_count = 0;
  const std::size_t first_node = nodes.size();
  for (std::size_t id = first; id < scopes.size(); ++id) name_count += place_nodes(scopes[id]);
  const GraphValue* const first_value = values.make_room(name_count);
  const std::size_t initializers =
      scopes[first].graph != nullptr ? scopes[first].graph->initializer().size() : 0;
  names.make_room((nodes.size() - first_node) * 5 / 4 + initializers);

  for (std::size_t id = first; id < scopes.size(); ++id) {
    GraphScope& scope = scopes[id];
    const GraphScope& own_home = home != nullptr ? *home : outermost_around(scope);
    const std::size_t first_own = values.size();
    const GraphValue* const own = values.make_room(0);
    define_sources(scope);
    define_outputs(scope.nodes);
    scope.values = {own, values.size() - first_own};
    resolve_inputs(scope.nodes, own_home);
    resolve_outputs(scope, own_home);
    read_declarations(scope);
  }
  if (first == 0) first_values = {first_value, values.size()};
}

/// Gives the number of names that the scope and its nodes define or read.
std::size_t GraphTables::place_nodes(GraphScope& scope) {
  const GraphProto* graph = scope.graph;
  scope.inputs = entries_.add(graph ? graph->input().size() : scope.function->input().size());
  scope.outputs = entries_.add(graph ? graph->output().size() : scope.function->output().size());
  if (graph != nullptr) {
    scope.initializers =
        entries_.add(graph->initializer().size() + graph->sparse_initializer().size());
  } else {
    scope.defaults = add_subgraphs(scope.function->attribute_proto(), scope, nullptr);
  }
  std::size_t count = scope.inputs.size() + scope.outputs.size() + scope.initializers.size();
  const Repeated<NodeProto> protos = nodes_in(scope);
  scope.nodes = {nodes.make_room(protos.size()), protos.size()};
  entries_.make_room(4 * protos.size());
  for (const NodeProto& proto : protos) {
    prefetch_ahead(&proto);
    const GraphNode& node = place_node(scope, proto);
    count += node.inputs.size() + node.outputs.size();
    if (skips_weights_) skip_weights_of(node);
  }
  return count;
}

void GraphTables::define_sources(GraphScope& scope) {
  for (std::size_t i = 0; i < scope.inputs.size(); ++i) {
    GraphValue* value =
        define(scope, scope.graph ? scope.graph->input(i).name() : scope.function->input(i));
    if (value != nullptr) value->is_input = true;
    writable(scope.inputs[i]) = value;
  }
  if (scope.graph == nullptr) return;
  const GraphValue* const* entry = scope.initializers.data();
  const auto add = [&](const TensorProto& named, const SparseTensorProto* sparse) {
    GraphValue* value = define(scope, named.name());
    writable(*entry++) = value;
    skip_weight(named);
    if (value == nullptr) return;
    value->has_initializer = true;
    value->constant = sparse == nullptr ? &named : nullptr;
    value->sparse_constant = sparse;
  };
  for (const TensorProto& dense : scope.graph->initializer()) add(dense, nullptr);
  for (const SparseTensorProto& sparse : scope.graph->sparse_initializer())
    add(sparse.values(), &sparse);
}

void GraphTables::define_outputs(std::span<const GraphNode> in_nodes) {
  // Each entry of a large table is a miss of the cache. So a batch of names is hashed first, and
  // their entries are on their way by the time they are needed.
  constexpr std::size_t batch_size = 32;
  struct Waiting {
    NameTable::Key key;
    const GraphNode* node;
    std::size_t output;
  };
  Waiting batch[batch_size];
  std::size_t waiting = 0;
  const auto define_waiting = [&] {
    for (const auto& [key, node, output] : std::span(batch, std::exchange(waiting, 0))) {
      GraphValue* value = define(*node->scope, key);
      if (value == nullptr) continue;
      if (value->producer_node != nullptr) made_twice = value;
      set_producer(*value, node);
      writable(node->outputs[output]) = value;
    }
  };
  for (const GraphNode& node : in_nodes) {
    prefetch_ahead(node.proto);
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      const NameTable::Key key = names.key_for(node.proto->output(i));
      prefetch_ahead(key.name.data());
      names.prefetch_entry(*node.scope, key);
      batch[waiting++] = {key, &node, i};
      if (waiting == batch_size) define_waiting();
    }
    if (skips_weights_ && may_hold_weights(node)) {
      define_waiting();
      skip_weights_of(node);
    }
  }
  define_waiting();
}

void GraphTables::set_producer(GraphValue& value, const GraphNode* producer) {
  value.producer_node = producer;
  value.producer = producer != nullptr ? producer->proto : nullptr;
  value.constant = nullptr;
  value.sparse_constant = nullptr;
  const AttributeProto* attribute =
      producer != nullptr ? constant_attribute(*producer->proto) : nullptr;
  if (attribute == nullptr) return;
  if (attribute->has_t()) {
    value.constant = &attribute->t();
  } else if (attribute->has_sparse_tensor()) {
    value.sparse_constant = &attribute->sparse_tensor();
  } else {
    TensorProto* tensor = plain_constants_->add_initializer();
    fill_from_plain_constant(*tensor, *attribute);
    value.constant = tensor;
  }
}

void GraphTables::resolve_inputs(std::span<const GraphNode> in_nodes, const GraphScope& home) {
  // Most nodes read what one of the last few made, and the initializers in their order.
  constexpr std::ptrdiff_t recent_nodes = 6;
  const GraphValue* next_initializer = nullptr;
  const auto resolve_near = [&](const GraphNode& node, std::string_view name) -> const GraphValue* {
    for (std::ptrdiff_t back = 1; back <= std::min(recent_nodes, &node - in_nodes.data()); ++back) {
      const GraphValues made = (&node - back)->outputs;
      if (!made.empty() && is_called(made[0], name, *node.scope)) return made[0];
    }
    const GraphValue* value = resolve(name, *node.scope, home, next_initializer);
    if (value != nullptr && value->has_initializer) next_initializer = after(value);
    return value;
  };
  for (const GraphNode& node : in_nodes) {
    prefetch_ahead(node.proto);
    const GraphValue* const* entry = node.inputs.data();
    for (const std::string_view name : node.proto->input()) {
      prefetch_ahead(name.data());
      writable(*entry++) = resolve_near(node, name);
    }
    if (skips_weights_) skip_weights_of(node);
  }
}

void GraphTables::resolve_outputs(GraphScope& scope, const GraphScope& home) {
  for (std::size_t i = 0; i < scope.outputs.size(); ++i) {
    GraphValue* value = resolve(
        scope.graph ? scope.graph->output(i).name() : scope.function->output(i), scope, home);
    if (value != nullptr && value->scope == &scope) value->is_output = true;
    writable(scope.outputs[i]) = value;
  }
}

/// Those that count most come last.
void GraphTables::read_declarations(const GraphScope& scope) {
  const auto declare = [&](const GraphValue* value, const ValueInfoProto& declaration) {
    if (value == nullptr || value->scope != &scope || !declaration.has_type()) return;
    writable(*value).declaration = &declaration;
    writable(*value).type = &declaration.type();
  };
  const GraphValue* last = nullptr;
  for (const ValueInfoProto& declaration :
       scope.graph ? scope.graph->value_info() : scope.function->value_info()) {
    last = find(declaration.name(), scope, after(last));
    declare(last, declaration);
  }
  if (scope.graph == nullptr) return;
  for (std::size_t i = 0; i < scope.outputs.size(); ++i)
    declare(scope.outputs[i], scope.graph->output(i));
  for (std::size_t i = 0; i < scope.inputs.size(); ++i)
    declare(scope.inputs[i], scope.graph->input(i));
}

void GraphTables::find_uses() {
  const auto for_all_uses = [&](auto visit) {
    for (std::size_t id = 0; id < nodes.size(); ++id) for_each_use(nodes[id], visit);
  };
  os::BlockVector<std::size_t> next(values.size() + 1);
  for_all_uses([&](const GraphUse& use) { ++next[(*use.entry)->id + 1]; });
  for (std::size_t id = 0; id < values.size(); ++id) next[id + 1] += next[id];
  const std::span<GraphUse> all = uses.add(next.back());
  for (std::size_t id = 0; id < values.size(); ++id)
    values[id].uses = all.subspan(next[id], next[id + 1] - next[id]);
  for_all_uses([&](const GraphUse& use) { all[next[(*use.entry)->id]++] = use; });
}

void GraphTables::mark_trained_values(const ModelProto& model) {
  std::size_t algorithm = model.functions().size();
  for (const TrainingInfoProto& info : model.training_info()) {
    algorithm += 2;
    for (const auto& bindings : {info.initialization_binding(), info.update_binding()}) {
      for (const StringStringEntryProto& binding : bindings) {
        if (GraphValue* value = find(binding.key(), scopes[algorithm])) value->is_trained = true;
      }
    }
  }
}

void GraphTables::skip_weight(const TensorProto& tensor) {
  if (skips_weights_ && may_be_large(tensor) && RawReader::skip(tensor) >= RawReader::large_weight)
    copies_names_ = true;
}

void GraphTables::skip_weights_of(const GraphNode& node) {
  for (const AttributeProto& attribute : node.proto->attribute()) {
    if (attribute.has_t()) skip_weight(attribute.t());
  }
}

std::string_view GraphTables::name_to_keep(std::string_view name) {
  if (!copies_names_) return name;
  const std::span<const char> copy = copied_names_.add_copy(name);
  return {copy.data(), copy.size()};
}

GraphValue* GraphTables::define(const GraphScope& scope, std::string_view name) {
  return define(scope, names.key_for(name));
}

GraphValue* GraphTables::define(const GraphScope& scope, NameTable::Key key) {
  if (key.name.empty()) return nullptr;
  if (GraphValue* known = names.find(scope, key)) return known;
  GraphValue& value = values.add();
  value.name = name_to_keep(key.name);
  value.scope = &scope;
  value.graph = scope.graph;
  names.insert(value, key);
  return &value;
}

GraphValue* GraphTables::resolve(std::string_view name, const GraphScope& scope,
                                 const GraphScope& home, const GraphValue* guess) {
  GraphValue* found = find(name, scope, guess);
  return found != nullptr ? found : define(home, name);
}

GraphValue* GraphTables::find(std::string_view name, const GraphScope& scope,
                              const GraphValue* guess) const {
  if (is_called(guess, name, scope)) return &writable(*guess);
  const NameTable::Key key = names.key_for(name);
  for (const GraphScope* around = &scope; around != nullptr; around = around->parent) {
    if (GraphValue* found = names.find(*around, key)) return found;
  }
  return nullptr;
}

}  // namespace onnxwire::detail
