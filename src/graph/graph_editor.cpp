#include "onnxwire/graph_editor.hpp"

#include <algorithm>

#include "base/out_of_memory.hpp"
#include "graph/editor_state.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/describe_node.hpp"
#include "onnxwire/detach_names.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/type_checks.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace {

using detail::EditorState;
using detail::writable;

const ModelProto& with_names_detached(ModelProto& model) {
  detach_names(model);
  return model;
}

/// The value that keeps a value of `scope` from having the name, or null.
const GraphValue* holder_of_name(EditorState& state, const GraphScope& scope,
                                 std::string_view name) {
  const auto key = state.tables.names.key_for(name);
  for (const GraphScope* around = &scope; around != nullptr; around = around->parent) {
    const GraphValue* value = state.tables.names.find(*around, key);
    if (value != nullptr && detail::is_alive(*value)) return value;
  }
  // A training algorithm continues the main graph.
  if (scope.id != 0 || state.model.training_info().empty()) return nullptr;
  for (const GraphValue* value : state.inner_values_named(name)) {
    const bool in_algorithm = value->scope->kind == GraphScope::Kind::algorithm;
    if (in_algorithm && value->name == name && detail::is_alive(*value)) return value;
  }
  return nullptr;
}

Result<void> require_known_domain(const ModelProto& model, const GraphScope& scope,
                                  const NodeProto& node) {
  if (node.op_type().empty()) return failure(ErrorCode::invalid_argument, {"it names no operator"});
  if (is_default_domain(node.domain()) || model.ir_version() < 3 ||
      scope.opsets->contains(node.domain()))
    return {};
  return failure(ErrorCode::invalid_argument,
                 {"the domain ", quoted_name(node.domain()), " is not imported there"});
}

/// Calls `visit` for the node and for those in its subgraphs, until that fails.
template <class Visit>
Result<void> for_node_and_inner(NodeProto& node, Visit visit) {
  const auto has_graph = [](const AttributeProto& one) {
    return one.has_g() || !one.graphs().empty();
  };
  if (std::none_of(node.attribute().begin(), node.attribute().end(), has_graph)) return visit(node);
  return walk_mutable<NodeProto>(node, visit);
}

Result<const GraphNode*> add_copy(EditorState& state, const GraphScope& scope,
                                  const GraphNode* next, const NodeProto& node) {
  if (scope.is_erased) {
    return failure(ErrorCode::invalid_argument,
                   {"cannot insert ", describe_node(node), ": its scope is erased"});
  }
  NodeProto& copy = state.store(node);
  Result<void> fits = for_node_and_inner(copy, [&](NodeProto& one) {
    if (one.domain() != canonical_domain(one.domain())) one.clear_domain();
    return require_known_domain(state.model, scope, one);
  });
  std::vector<std::string_view> outputs(node.output().begin(), node.output().end());
  std::sort(outputs.begin(), outputs.end());
  for (std::size_t i = 0; fits && i < outputs.size(); ++i) {
    if (outputs[i].empty()) continue;
    const GraphValue* holder = holder_of_name(state, scope, outputs[i]);
    const bool is_listed_twice = i > 0 && outputs[i] == outputs[i - 1];
    // A value around the scope keeps the name only from a node that does not take an old one's
    // place.
    const GraphValue* own =
        holder == nullptr || holder->scope == &scope
            ? nullptr
            : state.tables.names.find(scope, state.tables.names.key_for(outputs[i]));
    if (is_listed_twice || (holder != nullptr && holder->is_defined() && own == nullptr)) {
      fits = failure(ErrorCode::invalid_argument,
                     {"another value is called ", quoted_name(outputs[i]), " already"});
    }
  }
  if (!fits) return about("cannot insert " + describe_node(node), fits.error());
  return &state.add_node(scope, next, copy);
}

Result<void> require_visible(const GraphValue& value, const GraphScope& from) {
  if (value.scope->encloses(from)) return {};
  return failure(
      ErrorCode::invalid_argument,
      {quoted_name(value.name),
       " belongs to another subgraph or function, and cannot be seen from where it would be used"});
}

void erase_alone(EditorState& state, const GraphNode& node) {
  detail::GraphTables::for_each_use(node, [&](const GraphUse& use) { state.remove_use(use); });
  writable(node).is_erased = true;
  for (const GraphValue* output : node.outputs) {
    if (output == nullptr || output->producer_node != &node) continue;
    state.tables.set_producer(writable(*output), nullptr);
    state.of(*output).needs_definition = true;
  }
}

/// Erases the scopes with all that is in them.
void erase_scopes(EditorState& state, std::span<const GraphScope> outermost) {
  std::vector<const GraphScope*> pending;
  const auto add = [&](std::span<const GraphScope> scopes) {
    for (const GraphScope& scope : scopes) pending.push_back(&scope);
  };
  for (add(outermost); !pending.empty();) {
    GraphScope& scope = writable(*pending.back());
    pending.pop_back();
    scope.is_erased = true;
    add(scope.defaults);
    for (const GraphNode* node = state.of(scope).last_node; node != nullptr;
         node = state.of(*node).previous) {
      if (node->is_erased) continue;
      erase_alone(state, *node);
      add(node->subgraphs);
    }
  }
}

/// Gives the place and the name of the output `from` to a value with the contents of `to`.
const GraphValue& pass_on_output(EditorState& state, const GraphValue& from, const GraphValue& to) {
  const GraphScope& scope = *from.scope;
  const std::string_view name = from.name;
  writable(from).is_output = false;
  state.set_name(from, detail::is_alive(from) ? state.fresh_name(name) : "");

  const GraphValue* output = &to;
  if (to.scope == &scope && to.producer_node != nullptr && !to.is_output && !to.is_input &&
      !to.is_trained) {
    state.set_name(to, name);
  } else {
    NodeProto& identity = state.store(*Document<NodeProto>());
    identity.set_op_type("Identity");
    identity.add_input("");
    identity.add_output(name);
    const GraphNode& node = state.add_node(scope, nullptr, identity);
    state.move_use({node.proto, 0, nullptr, &node, node.inputs.data()}, &to);
    output = node.outputs[0];
  }
  writable(*output).is_output = true;
  if (from.type != nullptr) {
    writable(*output).type = from.type;
    writable(*output).declaration = from.declaration;
  }
  state.of(*output).leaves[detail::value_info_list] = true;
  state.of(*output).joins[detail::value_info_list] = nullptr;
  state.of(*output).updates_weight = std::exchange(state.of(from).updates_weight, false);
  state.of(from).was_output = true;
  while (auto position = state.output_positions.extract(&from)) {
    writable(scope.outputs[position.mapped()]) = output;
    position.key() = output;
    state.output_positions.insert(std::move(position));
  }
  return *output;
}

/// A copy for one of the value's lists, which is its declaration from now on.
const ValueInfoProto& store_declaration(EditorState& state, const GraphValue& value,
                                        const ValueInfoProto& declaration) {
  const ValueInfoProto& copy = state.store(declaration);
  if (copy.has_type()) {
    writable(value).declaration = &copy;
    writable(value).type = &copy.type();
  }
  return copy;
}

void drop_entries(EditorState& state, const GraphValue& value, detail::GraphList list) {
  state.of(value).leaves[list] = true;
  state.of(value).joins[list] = nullptr;
}

/// Whether its inputs and outputs are matched by position, so that their names are free.
bool is_called_by_position(const GraphScope& scope) {
  return scope.kind == GraphScope::Kind::subgraph || scope.kind == GraphScope::Kind::function;
}

/// For a value that is needed again after it has lost its name to another.
void give_a_name(EditorState& state, const GraphValue& value) {
  if (value.name.empty()) state.set_name(value, state.fresh_name(""));
}

void require_main_graph(const GraphValue& value) {
  if (value.scope->id != 0)
    detail::panic("only a value of the main graph can be its input or output");
}

}  // namespace

GraphEditor::GraphEditor(ModelProto& model)
    : GraphIndex(with_names_detached(model)),
      state_(std::make_unique<EditorState>(model, *tables_)) {}

GraphEditor::~GraphEditor() = default;

EditorState& GraphEditor::state() {
  if (state_->is_committed) detail::panic("an editor is used after its commit");
  return *state_;
}

const ModelProto& GraphEditor::model() const noexcept { return state_->model; }

std::string GraphEditor::fresh_name(std::string_view base) { return state().fresh_name(base); }

Result<const GraphNode*> GraphEditor::add_node(const GraphScope& scope, const NodeProto& node) {
  if (scope.id == 0 && !model().has_graph())
    return failure(ErrorCode::invalid_model, {"the model has no graph"});
  return add_copy(state(), scope, nullptr, node);
}

Result<const GraphNode*> GraphEditor::add_node_before(const GraphNode& next,
                                                      const NodeProto& node) {
  return add_copy(state(), *next.scope, &next, node);
}

Result<void> GraphEditor::set_input(const GraphNode& node, std::size_t input,
                                    const GraphValue* value) {
  if (node.is_erased || input >= node.inputs.size()) {
    return failure(ErrorCode::invalid_argument,
                   {describe_node(*node.proto), node.is_erased ? " is erased, and" : "",
                    " has no input ", input});
  }
  if (value != nullptr) ONNXWIRE_TRY(require_visible(*value, *node.scope));
  state().move_use({node.proto, input, nullptr, &node, &node.inputs[input]}, value);
  return {};
}

void GraphEditor::erase(const GraphNode& node) {
  if (node.is_erased) return;
  erase_alone(state(), node);
  erase_scopes(state(), node.subgraphs);
  state().of(*node.scope).has_new_nodes = true;
}

void GraphEditor::sort() { state().needs_order = true; }

Result<void> GraphEditor::replace_uses(const GraphValue& from, const GraphValue& to,
                                       const std::function<bool(const GraphUse&)>& stays) {
  if (&from == &to || from.scope->is_erased) return {};
  ONNXWIRE_TRY(require_visible(to, *from.scope));
  if (from.is_input && from.is_output && !is_called_by_position(*from.scope)) {
    return failure(ErrorCode::invalid_argument,
                   {quoted_name(from.name),
                    " is both an input and an output of the graph, so the output cannot become "
                    "another value and keep its name"});
  }
  // From the end, since the last use takes the place of one that moves.
  for (std::size_t i = from.uses.size(); i-- > 0;) {
    if (!stays || !stays(from.uses[i])) state().move_use(from.uses[i], &to);
  }
  const GraphValue& replacement = from.is_output ? pass_on_output(state(), from, to) : to;
  state().of(replacement).replacement = nullptr;
  state().of(from).replacement = &replacement;
  return {};
}

Result<void> GraphEditor::rename(const GraphValue& value, std::string_view name) {
  if (name.empty())
    return failure(ErrorCode::invalid_argument,
                   {"the new name for ", quoted_name(value.name), " is empty"});
  if (name == value.name) return {};
  if (holder_of_name(state(), *value.scope, name) != nullptr) {
    return failure(ErrorCode::invalid_argument,
                   {"cannot rename ", quoted_name(value.name), " to ", quoted_name(name),
                    ": another value has that name"});
  }
  if (const GraphValue* unused = tables_->names.find(*value.scope, tables_->names.key_for(name)))
    state().set_name(*unused, "");
  state().set_name(value, name);
  return {};
}

void GraphEditor::erase(const GraphValue& value) {
  EditorState& edits = state();
  if (const GraphNode* producer = value.producer_node) {
    const GraphValue& unused = edits.add_value(*value.scope, value.name);
    writable(*std::find(producer->outputs.begin(), producer->outputs.end(), &value)) = &unused;
    tables_->set_producer(writable(unused), producer);
    edits.of(*producer).has_new_names = true;
  }
  tables_->set_producer(writable(value), nullptr);
  writable(value).has_initializer = false;
  drop_entries(edits, value, detail::initializer_list);
  edits.of(value).needs_definition = true;
  if (value.scope->id != 0) return;
  writable(value).is_input = false;
  drop_entries(edits, value, detail::input_list);
}

void GraphEditor::set_constant(const GraphValue& value, const TensorProto& tensor) {
  EditorState& edits = state();
  const GraphScope& scope = *value.scope;
  if (scope.is_erased) return;
  if (value.is_input && is_called_by_position(scope)) {
    // The input has to stay, and what is passed for it would override an initializer.
    replace_uses(value, add_constant(scope, value.name, tensor)).value();
    return;
  }
  give_a_name(edits, value);
  const GraphNode* const producer = value.producer_node;
  const bool is_plain = producer != nullptr && value.constant != nullptr &&
                        !constant_attribute(*producer->proto)->has_t();
  if (value.constant != nullptr && !is_plain) {
    // The tensor stays where it is in the model, so that references to it see the new elements.
    edits.overwrites.emplace_back(value.constant, &edits.store(tensor));
    writable(value).constant = edits.overwrites.back().second;
    return;
  }

  const bool was_constant_node =
      producer != nullptr && constant_attribute(*producer->proto) != nullptr;
  const auto is_spare = [&](const GraphValue* one) {
    return one == nullptr || one == &value || !one->is_used();
  };
  if (producer != nullptr &&
      std::all_of(producer->outputs.begin(), producer->outputs.end(), is_spare))
    erase(*producer);
  const bool stays_input = value.is_input && value.has_initializer;
  if (!stays_input) erase(value);
  edits.of(value).is_exposed = true;
  edits.of(value).replacement = nullptr;

  const bool must_be_listed = tables_->lists_weights_as_inputs;
  const bool needs_node = was_constant_node || scope.function != nullptr ||
                          (must_be_listed && scope.id != 0) ||
                          (value.is_output && !value.has_initializer);
  if (needs_node && !value.is_input) {
    NodeProto& constant = edits.store(*Document<NodeProto>());
    constant.set_op_type("Constant");
    constant.add_output(value.name);
    if (was_constant_node && !producer->proto->name().empty())
      constant.set_name(producer->proto->name());
    AttributeProto& attribute = *constant.add_attribute();
    attribute.set_name("value");
    attribute.set_type(AttributeProto::TENSOR);
    attribute.mutable_t()->copy_from(tensor);
    edits.add_node(scope, producer, constant);
    return;
  }
  const TensorProto& initializer = edits.store(tensor);
  edits.add_entry(value, detail::initializer_list, initializer);
  writable(value).has_initializer = true;
  writable(value).constant = &initializer;
  writable(value).sparse_constant = nullptr;
  if (!must_be_listed || value.is_input) return;
  Document<ValueInfoProto> input;
  describe_initializer(*input->mutable_type(), initializer);
  add_input(value, input);
}

const GraphValue& GraphEditor::add_constant(const GraphScope& scope, std::string_view name,
                                            const TensorProto& tensor) {
  const GraphValue& value = state().add_value(scope, name);
  set_constant(value, tensor);
  return value;
}

void GraphEditor::declare(const GraphValue& value, const ValueInfoProto& declaration) {
  // The type of an input or output counts for more than a `value_info`.
  const bool keeps_type = (value.is_input || value.is_output) && value.type != nullptr;
  state().add_entry(
      value, detail::value_info_list,
      keeps_type ? state().store(declaration) : store_declaration(state(), value, declaration));
}

std::vector<GraphEditor::QuantizationLink> GraphEditor::quantization_links() const {
  std::vector<QuantizationLink> links;
  const GraphValue* described = nullptr;  // Each parameter follows the name of its tensor.
  for (const detail::ResolvedMention& resolved : state_->mentions) {
    const detail::Mention::Role role = resolved.mention.role;
    if (role == detail::Mention::Role::description) described = state_->described_by(resolved);
    if (role != detail::Mention::Role::use || resolved.scope->is_erased) continue;
    if (described != nullptr && resolved.value != nullptr)
      links.push_back({described, state_->latest(resolved.value, false)});
  }
  return links;
}

void GraphEditor::add_input(const GraphValue& value, const ValueInfoProto& declaration) {
  require_main_graph(value);
  if (value.producer_node != nullptr && !value.is_input) erase(value);
  give_a_name(state(), value);
  state().of(value).replacement = nullptr;
  state().add_entry(value, detail::input_list, store_declaration(state(), value, declaration));
  drop_entries(state(), value, detail::value_info_list);
  state().of(value).is_exposed = writable(value).is_input = true;
}

void GraphEditor::add_output(const GraphValue& value, const ValueInfoProto& declaration) {
  require_main_graph(value);
  EditorState& edits = state();
  give_a_name(edits, value);
  edits.output_positions.emplace(&value, edits.main_outputs.size());
  edits.main_outputs.push_back(&value);
  edits.main_output_declarations.push_back(&store_declaration(edits, value, declaration));
  tables_->scopes[0].outputs = edits.main_outputs;
  writable(value).is_output = true;
  drop_entries(edits, value, detail::value_info_list);
}

Result<void> GraphEditor::remove_output(const GraphValue& value) {
  require_main_graph(value);
  EditorState& edits = state();
  const auto is_training = [&](std::size_t id) { return !scope(id).is_erased; };
  const std::size_t first_step = 1 + model().functions().size();
  for (std::size_t step = 0;
       edits.of(value).updates_weight && step < model().training_info().size(); ++step) {
    if (!is_training(first_step + 2 * step)) continue;
    return failure(ErrorCode::invalid_argument,
                   {"the output ", quoted_name(value.name),
                    " must stay, as training updates a weight from it"});
  }
  while (const auto position = edits.output_positions.extract(&value)) {
    edits.main_outputs[position.mapped()] = nullptr;
    const ValueInfoProto* old =
        std::exchange(edits.main_output_declarations[position.mapped()], nullptr);
    if (!value.is_input && old->has_type()) declare(value, *old);
  }
  writable(value).is_output = false;
  return {};
}

void GraphEditor::erase(const GraphScope& scope) {
  if (scope.kind == GraphScope::Kind::main || scope.kind == GraphScope::Kind::subgraph)
    detail::panic("only a function or a step of training can be erased as a scope");
  erase_scopes(state(), {&scope, 1});
  if (scope.kind != GraphScope::Kind::function)
    erase_scopes(
        state(),
        {&this->scope(scope.kind == GraphScope::Kind::algorithm ? scope.id - 1 : scope.id + 1), 1});
}

void GraphEditor::remove_dangling_value_info() { state().drops_strays = true; }

void GraphEditor::set_opset(std::string_view domain, std::optional<std::int64_t> version) {
  OpsetVersions& versions = tables_->opsets.front();
  domain = canonical_domain(domain);
  state().has_new_opsets = true;
  versions.erase(domain);
  if (!version) return;
  versions[detail::text_in(detail::Storage::store_text(state().model, domain))] = *version;
  if (domain.empty()) state().default_opset = *version;
}

std::int64_t GraphEditor::default_opset(const GraphScope& scope) const {
  const auto found = scope.opsets->find("");
  return found != scope.opsets->end() ? found->second : state_->default_opset;
}

std::uint64_t GraphEditor::memory_used() const {
  // A value comes with its name, and with entries in several tables.
  constexpr std::uint64_t for_node = sizeof(GraphNode) + sizeof(detail::NodeState);
  constexpr std::uint64_t for_value = 2 * (sizeof(GraphValue) + sizeof(detail::ValueState));
  constexpr std::uint64_t for_scope = 2 * sizeof(GraphScope);
  return document_size(model()) - state_->first_document_size +
         document_size(tables_->plain_constants()) +
         for_node * (node_count() - state_->first_new_node) +
         for_value * (value_count() - values().size()) +
         for_scope * (scope_count() - state_->first_new_scope) +
         sizeof(GraphUse) * (tables_->uses.size() - state_->first_use_count);
}

Result<void> GraphEditor::commit() {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY(detail::commit_edits(state()));
    state_->is_committed = true;
    return {};
  });
}

std::uint64_t document_size(const Message& message) noexcept {
  return detail::arena_of(message).content_size();
}

Result<void> detail::run_and_commit(ModelProto& model,
                                    const std::function<Result<void>(GraphEditor&)>& pass) {
  return catch_out_of_memory([&]() -> Result<void> {
    GraphEditor editor(model);
    ONNXWIRE_TRY(pass(editor));
    return editor.commit();
  });
}

}  // namespace onnxwire
