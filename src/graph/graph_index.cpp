#include "onnxwire/graph_index.hpp"

#include "graph/tables.hpp"
#include "operator/table.hpp"

namespace onnxwire {
namespace {

template <class T>
const T& numbered(const detail::NumberedChunks<T>& items, std::size_t id) {
  if (id >= items.size()) detail::panic("the graph has no item with that number");
  return items[id];
}

}  // namespace

GraphIndex::GraphIndex(const ModelProto& model, const IndexOptions& options)
    : tables_(std::make_unique<detail::GraphTables>(model, options)) {}
GraphIndex::GraphIndex(const GraphProto& graph)
    : tables_(std::make_unique<detail::GraphTables>(&graph, nullptr)) {}
GraphIndex::GraphIndex(const FunctionProto& function)
    : tables_(std::make_unique<detail::GraphTables>(nullptr, &function)) {}
GraphIndex::GraphIndex(GraphIndex&&) noexcept = default;
GraphIndex& GraphIndex::operator=(GraphIndex&&) noexcept = default;
GraphIndex::~GraphIndex() = default;

const GraphValue* GraphIndex::find(std::string_view name) const {
  return tables_ ? find(name, main_scope()) : nullptr;
}

const GraphValue* GraphIndex::find(std::string_view name, const GraphProto& subgraph) const {
  if (!tables_) return nullptr;
  const auto scope = tables_->scopes_by_graph.find(&subgraph);
  return scope == tables_->scopes_by_graph.end() ? nullptr : find(name, *scope->second);
}

const GraphValue* GraphIndex::find(std::string_view name, const GraphScope& scope) const {
  return tables_->find(name, scope);
}

std::span<const GraphValue> GraphIndex::values() const {
  return tables_ ? tables_->first_values : std::span<const GraphValue>();
}

const GraphValue& GraphIndex::value(std::size_t id) const { return numbered(tables_->values, id); }
const GraphNode& GraphIndex::node(std::size_t id) const { return numbered(tables_->nodes, id); }
const GraphScope& GraphIndex::scope(std::size_t id) const { return numbered(tables_->scopes, id); }

std::size_t GraphIndex::value_count() const noexcept {
  return tables_ ? tables_->values.size() : 0;
}
std::size_t GraphIndex::node_count() const noexcept { return tables_ ? tables_->nodes.size() : 0; }
std::size_t GraphIndex::scope_count() const noexcept {
  return tables_ ? tables_->scopes.size() : 0;
}

const TensorProto* GraphIndex::fixed_constant(const GraphValue& value) const {
  // Before IR version 4 every initializer is listed as an input, and runtimes take it as fixed.
  const bool is_only_listed = tables_->lists_weights_as_inputs && value.producer_node == nullptr &&
                              value.scope->kind == GraphScope::Kind::main;
  const bool is_defined_twice = value.producer_node != nullptr && value.has_initializer;
  const bool can_change = value.is_trained || (value.is_input && !is_only_listed);
  return can_change || is_defined_twice ? nullptr : value.constant;
}

const GraphValue* GraphIndex::made_twice() const noexcept {
  return tables_ ? tables_->made_twice : nullptr;
}

std::int64_t opset_of(const GraphNode& node) {
  const std::string_view domain = canonical_domain(node.proto->domain());
  const auto found = node.scope->opsets->find(domain);
  if (found != node.scope->opsets->end()) return found->second;
  return domain.empty() ? 0 : detail::inference::newest_opset_of(domain).value_or(1);
}

}  // namespace onnxwire
