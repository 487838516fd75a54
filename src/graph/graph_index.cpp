#include "onnxwire/graph_index.hpp"

#include <unordered_map>

#include "graph/wiring.hpp"
#include "onnxwire/detail/constants.hpp"
#include "onnxwire/document.hpp"

namespace onnxwire {

struct GraphIndex::Tables {
  using Wiring = detail::Wiring;
  using Id = Wiring::Id;

  template <class Root>
  explicit Tables(const Root& root) : wiring(root) {
    add_values();
    add_uses();
    for (Id id = 0; id < wiring.scope_count(); ++id) {
      scopes.emplace(wiring.scope(id).graph, id);
      wiring.for_each_declaration(id, [&](Id value, const ValueInfoProto& declaration) {
        if (declaration.has_type()) values[value].type = &declaration.type();
      });
    }
  }

  void add_values() {
    values.reserve(wiring.value_count());
    for (const Wiring::Value& value : wiring.values()) {
      GraphValue& added = values.emplace_back();
      added.name = value.name;
      added.graph = wiring.scope(value.scope).graph;
      added.is_input = value.is_input;
      added.is_output = value.is_result;
      if (value.producer != Wiring::none) {
        added.producer = wiring.node(value.producer).proto;
        add_constant(added);
      } else if (value.is_sparse) {
        added.sparse_constant = static_cast<const SparseTensorProto*>(value.initializer);
      } else {
        added.constant = value.dense_initializer();
      }
    }
  }

  void add_constant(GraphValue& value) {
    const AttributeProto* attribute = detail::constant_attribute(*value.producer);
    if (attribute == nullptr) return;
    if (attribute->has_t()) {
      value.constant = &attribute->t();
    } else if (attribute->has_sparse_tensor()) {
      value.sparse_constant = &attribute->sparse_tensor();
    } else {
      TensorProto* tensor = plain_constants->add_initializer();
      detail::fill_from_plain_constant(*tensor, *attribute);
      value.constant = tensor;
    }
  }

  void add_uses() {
    os::BlockVector<Id> next(wiring.value_count() + 1);
    wiring.for_each_use([&](Id value, Id /*node*/, std::size_t /*input*/) { ++next[value + 1]; });
    for (Id id = 0; id < wiring.value_count(); ++id) next[id + 1] += next[id];
    uses.resize(next.back());
    for (Id id = 0; id < wiring.value_count(); ++id) {
      values[id].uses = {uses.data() + next[id], next[id + 1] - next[id]};
    }
    wiring.for_each_use([&](Id value, Id node, std::size_t input) {
      const Id outer = wiring.node_in(wiring.value(value).scope, node);
      uses[next[value]++] = {wiring.node(node).proto, input,
                             outer == Wiring::none ? nullptr : wiring.node(outer).proto};
    });
  }

  const GraphValue* find(Id scope, std::string_view name) const {
    const Id found = wiring.find(scope, name);
    return found == Wiring::none ? nullptr : &values[found];
  }

  Wiring wiring;
  os::BlockVector<GraphValue> values;
  os::BlockVector<GraphUse> uses;
  std::unordered_map<const GraphProto*, Id> scopes;
  Document<GraphProto> plain_constants;
};

static_assert(GraphUse::subgraph_output == detail::Wiring::as_result);

GraphIndex::GraphIndex(const GraphProto& graph) : tables_(std::make_unique<Tables>(graph)) {}
GraphIndex::GraphIndex(const FunctionProto& function)
    : tables_(std::make_unique<Tables>(function)) {}
GraphIndex::GraphIndex(GraphIndex&&) noexcept = default;
GraphIndex& GraphIndex::operator=(GraphIndex&&) noexcept = default;
GraphIndex::~GraphIndex() = default;

const GraphValue* GraphIndex::find(std::string_view name) const {
  return tables_ ? tables_->find(detail::Wiring::root_scope, name) : nullptr;
}

const GraphValue* GraphIndex::find(std::string_view name, const GraphProto& subgraph) const {
  if (!tables_) return nullptr;
  const auto scope = tables_->scopes.find(&subgraph);
  return scope == tables_->scopes.end() ? nullptr : tables_->find(scope->second, name);
}

std::span<const GraphValue> GraphIndex::values() const {
  if (!tables_) return {};
  return tables_->values;
}

}  // namespace onnxwire
