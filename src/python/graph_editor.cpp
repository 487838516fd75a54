// GraphIndex, GraphEditor and their handles. What would abort in C++ raises here.
#include "onnxwire/graph_editor.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "bindings.hpp"
#include "long_call.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/type_checks.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

using namespace nb::literals;

/// What an index or editor shares with its handles. It is read and changed in the tree's turns.
struct SharedGraph {
  enum class State { open, half_edited, closed };

  std::shared_ptr<Tree> tree;
  std::uint64_t edits_seen = 0;
  std::shared_ptr<GraphIndex> index = {};
  std::optional<InferredShapes> shapes = {};
  State state = State::open;
};

/// What keeps a handle's target alive.
struct GraphOwner {
  std::shared_ptr<SharedGraph> shared;
  nb::object model;

  Place& place() const { return nb::cast<Place&>(model); }
  void wait() const { wait_to_read(*shared->tree, *shared->tree); }

  void require_current() const {
    if (shared->state == SharedGraph::State::closed)
      raise(PyExc_RuntimeError, "the editor is closed; make a new one");
    if (shared->state == SharedGraph::State::half_edited)
      raise(PyExc_RuntimeError, "a pass has failed halfway, so the editor's edits are dropped");
    if (shared->edits_seen != shared->tree->edits)
      raise(PyExc_RuntimeError, "the model was edited by other means since this graph was made");
  }
};

template <class Item>
struct GraphHandle {
  GraphOwner owner;
  const Item* item;

  const Item& read() const {
    owner.wait();
    return *item;
  }

  const Item& in(const GraphOwner& graph) const {
    if (graph.shared != owner.shared) raise(PyExc_ValueError, "the handle is of another graph");
    return *item;
  }
};

using ValueHandle = GraphHandle<GraphValue>;
using NodeHandle = GraphHandle<GraphNode>;
using ScopeHandle = GraphHandle<GraphScope>;

/// It holds a copy, as an edit reorders a value's uses.
struct UseHandle {
  GraphOwner owner;
  GraphUse use;
};

struct IndexObject : GraphOwner {
  const GraphIndex& read() const {
    wait();
    return *shared->index;
  }
};

struct EditorObject : IndexObject {
  GraphEditor& editor() const { return static_cast<GraphEditor&>(*shared->index); }

  /// Waits for a turn that does not count as an edit, since the messages stay as they are.
  void take_turn(const Tree& source) const {
    wait_to_edit(*shared->tree, source);
    --shared->tree->edits;
    require_current();
  }

  /// Returns `change(editor)`, which may read `source`.
  template <class Change>
  auto edit(Change change, const Place* source = nullptr) const {
    take_turn(source != nullptr ? *source->tree() : *shared->tree);
    try {
      return change(editor());
    } catch (const std::bad_alloc&) {
      shared->state = SharedGraph::State::half_edited;
      throw;
    }
  }

  /// Runs `pass(editor)` as a long call.
  template <class Pass>
  void run(Pass pass) const {
    take_turn(*shared->tree);
    Hold hold(shared->tree, Hold::To::edit);
    shared->tree->edits = shared->edits_seen;
    take(long_call([hold = std::move(hold), graph = shared, pass](const Stop&) -> Result<void> {
      graph->state = SharedGraph::State::half_edited;
      ONNXWIRE_TRY(pass(static_cast<GraphEditor&>(*graph->index)));
      graph->state = SharedGraph::State::open;
      return {};
    }));
  }

  void commit() const {
    take_turn(*shared->tree);
    place().open();
    Hold hold(shared->tree, Hold::To::edit);
    shared->edits_seen = shared->tree->edits;  // A refused commit may be tried again.
    take(long_call([hold = std::move(hold), graph = shared](const Stop&) -> Result<void> {
      ONNXWIRE_TRY(static_cast<GraphEditor&>(*graph->index).commit());
      graph->state = SharedGraph::State::closed;
      return {};
    }));
  }
};

template <class Index>
GraphOwner make_graph_of(nb::handle given, Hold::To use) {
  const nb::object object = as_ours(given);
  Place& place = as_message(object, ModelProto::descriptor());
  Hold hold(place.tree(), use);
  if (use == Hold::To::edit) --place.tree()->edits;  // Opening an editor changes no message.
  auto shared = std::make_shared<SharedGraph>(SharedGraph{place.tree(), place.tree()->edits});
  auto& model = static_cast<ModelProto&>(place.tree()->document.root());  // No message holds one.
  shared->index = long_call(
      [hold = std::move(hold), &model](const Stop&) { return std::make_shared<Index>(model); });
  return {std::move(shared), object};
}

// Each `wrap` gives what Python gets for a member. Lists are gathered before any object is made.

template <class Item>
std::optional<GraphHandle<Item>> wrap(const GraphOwner& owner, const Item* item) {
  if (item == nullptr) return std::nullopt;
  return GraphHandle<Item>{owner, item};
}

template <class Item>
auto wrap(const GraphOwner& owner, std::span<const Item> items) {
  std::vector<std::optional<GraphHandle<std::remove_cvref_t<std::remove_pointer_t<Item>>>>> all;
  for (const Item& item : items) {
    if constexpr (std::is_pointer_v<Item>) {
      all.push_back(wrap(owner, item));
    } else {
      all.push_back(wrap(owner, &item));
    }
  }
  return all;
}

std::vector<UseHandle> wrap(const GraphOwner& owner, std::span<const GraphUse> uses) {
  std::vector<UseHandle> all;
  for (const GraphUse& use : uses) all.push_back({owner, use});
  return all;
}

bool wrap(const GraphOwner& /*owner*/, bool flag) { return flag; }
std::uint32_t wrap(const GraphOwner& /*owner*/, std::uint32_t id) { return id; }
nb::object wrap(const GraphOwner& /*owner*/, std::string_view name) { return text_object(name); }

template <class Item, class Member>
auto member(Member Item::*field) {
  return [field](const GraphHandle<Item>& self) { return wrap(self.owner, self.read().*field); };
}

/// The model's own message, or None if it has none there.
template <class M>
nb::object message_in(const GraphOwner& owner, const M* message) {
  static const Message* const absent_graph = &Document<ModelProto>()->graph();
  if (message == nullptr || message == absent_graph) return nb::none();
  return owner.place().object_for(*message, M::descriptor());
}

/// For a message that may lie outside the model.
nb::object copy_or_none(const Message* message) {
  return message != nullptr ? object_for(message->clone()) : nb::none();
}

template <class Handle, class Identity>
nb::class_<Handle> bind_handle(nb::module_& module, const char* name, Identity identity) {
  return nb::class_<Handle>(module, name)
      .def(
          "__eq__", [=](const Handle& a, const Handle& b) { return identity(a) == identity(b); },
          nb::is_operator())
      .def("__hash__",
           [=](const Handle& self) { return std::hash<const void*>()(identity(self)); });
}

template <class Item>
nb::class_<GraphHandle<Item>> bind_item(nb::module_& module, const char* name) {
  return bind_handle<GraphHandle<Item>>(module, name, [](const auto& self) { return self.item; })
      .def_prop_ro("id", member(&Item::id));
}

void bind_values(nb::module_& module) {
  bind_item<GraphValue>(module, "GraphValue")
      .def_prop_ro("name", member(&GraphValue::name))
      .def_prop_ro("scope", member(&GraphValue::scope))
      .def_prop_ro("producer_node", member(&GraphValue::producer_node))
      .def_prop_ro("uses", member(&GraphValue::uses))
      .def_prop_ro("is_input", member(&GraphValue::is_input))
      .def_prop_ro("is_output", member(&GraphValue::is_output))
      .def_prop_ro("is_trained", member(&GraphValue::is_trained))
      .def_prop_ro("has_initializer", member(&GraphValue::has_initializer))
      .def_prop_ro("is_defined", [](const ValueHandle& self) { return self.read().is_defined(); })
      .def_prop_ro("is_used", [](const ValueHandle& self) { return self.read().is_used(); })
      .def_prop_ro("type", [](const ValueHandle& self) { return copy_or_none(self.read().type); })
      .def_prop_ro("constant",
                   [](const ValueHandle& self) { return copy_or_none(self.read().constant); })
      .def_prop_ro(
          "sparse_constant",
          [](const ValueHandle& self) { return copy_or_none(self.read().sparse_constant); })
      .def("__repr__", [](const ValueHandle& self) {
        return nb::str("<GraphValue {!r}>").format(text_object(self.read().name));
      });

  bind_handle<UseHandle>(module, "GraphUse", [](const UseHandle& self) {
    return self.use.entry;
  }).def_prop_ro("user", [](const UseHandle& self) {
      return wrap(self.owner, self.use.user);
    }).def_prop_ro("input", [](const UseHandle& self) {
    const bool is_input = self.use.input != GraphUse::subgraph_output;
    return is_input ? std::optional(self.use.input) : std::nullopt;
  });
}

void bind_nodes_and_scopes(nb::module_& module) {
  bind_item<GraphNode>(module, "GraphNode")
      .def_prop_ro("proto",
                   [](const NodeHandle& self) { return message_in(self.owner, self.read().proto); })
      .def_prop_ro("scope", member(&GraphNode::scope))
      .def_prop_ro("inputs", member(&GraphNode::inputs))
      .def_prop_ro("outputs", member(&GraphNode::outputs))
      .def_prop_ro("subgraphs", member(&GraphNode::subgraphs))
      .def_prop_ro("callee", member(&GraphNode::callee))
      .def_prop_ro("is_erased", member(&GraphNode::is_erased))
      .def_prop_ro("opset", [](const NodeHandle& self) { return opset_of(self.read()); })
      .def(
          "is_",
          [](const NodeHandle& self, std::string_view op_type, std::string_view domain) {
            return self.read().is(op_type, canonical_domain(domain));
          },
          "op_type"_a, "domain"_a = "")
      .def("__repr__", [](const NodeHandle& self) {
        return nb::str("<GraphNode {} {!r}>")
            .format(self.item->id, text_object(self.read().proto->op_type()));
      });

  bind_item<GraphScope>(module, "GraphScope")
      .def_prop_ro(
          "graph",
          [](const ScopeHandle& self) { return message_in(self.owner, self.read().graph); })
      .def_prop_ro(
          "function",
          [](const ScopeHandle& self) { return message_in(self.owner, self.read().function); })
      .def_prop_ro("parent", member(&GraphScope::parent))
      .def_prop_ro("owner", member(&GraphScope::owner))
      .def_prop_ro("inputs", member(&GraphScope::inputs))
      .def_prop_ro("outputs", member(&GraphScope::outputs))
      .def_prop_ro("initializers", member(&GraphScope::initializers))
      .def_prop_ro("nodes", member(&GraphScope::nodes))
      .def_prop_ro("is_erased", member(&GraphScope::is_erased))
      .def("encloses", [](const ScopeHandle& self, const ScopeHandle& inner) {
        return self.read().encloses(inner.in(self.owner));
      });
}

template <class Item, const Item& (GraphIndex::*At)(std::size_t) const,
          std::size_t (GraphIndex::*Count)() const noexcept>
std::vector<GraphHandle<Item>> all_items(const IndexObject& self) {
  const GraphIndex& index = self.read();
  std::vector<GraphHandle<Item>> all;
  for (std::size_t id = 0; id < (index.*Count)(); ++id) all.push_back({self, &(index.*At)(id)});
  return all;
}

/// An iterator over those that are not erased by the time it reaches them.
template <class Handle>
nb::object unless_erased(std::vector<Handle> all) {
  const nb::object is_erased = nb::module_::import_("operator").attr("attrgetter")("is_erased");
  return nb::module_::import_("itertools").attr("filterfalse")(is_erased, std::move(all));
}

nb::object best_type_of(const IndexObject& self, const ValueHandle& handle) {
  const GraphValue& value = handle.in(self);
  SharedGraph& graph = *self.shared;
  if (!graph.shapes) {
    Hold hold(graph.tree, Hold::To::read);
    self.require_current();
    graph.shapes =
        take(long_call([hold = std::move(hold), model = &self.place().read_as<ModelProto>()](
                           const Stop&) { return infer_shapes(*model); }));
  }
  self.wait();
  self.require_current();
  if (const auto outline = outline_of(value); outline && !value.is_input) {
    Document<TypeProto> type;
    describe_initializer(type, **outline);
    return object_for(std::move(type));
  }
  std::optional<Document<TypeProto>> inferred = graph.shapes->type_of(value);
  return inferred ? object_for(std::move(*inferred)) : copy_or_none(value.type);
}

void bind_index(nb::module_& module) {
  nb::class_<IndexObject>(module, "GraphIndex")
      .def(
          "__init__",
          [](nb::pointer_and_handle<IndexObject> self, nb::handle model) {
            if (nb::isinstance(self.h, nb::type<EditorObject>()))
              raise(PyExc_TypeError, "an editor needs GraphEditor.__init__");
            new (self.p) IndexObject{make_graph_of<GraphIndex>(model, Hold::To::read)};
          },
          "model"_a)
      .def_prop_ro("main_scope",
                   [](const IndexObject& self) { return wrap(self, &self.read().main_scope()); })
      .def("values", all_items<GraphValue, &GraphIndex::value, &GraphIndex::value_count>)
      .def("nodes",
           [](const IndexObject& self) {
             return unless_erased(
                 all_items<GraphNode, &GraphIndex::node, &GraphIndex::node_count>(self));
           })
      .def("scopes",
           [](const IndexObject& self) {
             return unless_erased(
                 all_items<GraphScope, &GraphIndex::scope, &GraphIndex::scope_count>(self));
           })
      .def(
          "find",
          [](const IndexObject& self, std::string_view name, const ScopeHandle* scope) {
            const GraphIndex& index = self.read();
            return wrap(self, index.find(name, scope ? scope->in(self) : index.main_scope()));
          },
          "name"_a, "scope"_a = nb::none())
      .def("fixed_constant",
           [](const IndexObject& self, const ValueHandle& value) {
             return copy_or_none(self.read().fixed_constant(value.in(self)));
           })
      .def("type_of", best_type_of);
}

const GraphValue& main_graph_value(const EditorObject& self, const ValueHandle& handle) {
  if (handle.in(self).scope->id != 0)
    raise(PyExc_ValueError, "only a value of the main graph can be its input or output");
  return *handle.item;
}

/// Calls the editor's `Method` with a handle and a message.
template <auto Method, class Item, class M>
auto edit_with(const EditorObject& self, const Item& item, Place& message) {
  return self.edit([&](GraphEditor& graph) { return (graph.*Method)(item, message.read_as<M>()); },
                   &message);
}

template <class Item>
void erase_item(const EditorObject& self, const GraphHandle<Item>& handle) {
  const Item& item = handle.in(self);
  if constexpr (std::is_same_v<Item, GraphScope>) {
    if (item.kind == GraphScope::Kind::main || item.kind == GraphScope::Kind::subgraph)
      raise(PyExc_ValueError, "only a function or a step of training can be erased as a scope");
  }
  self.edit([&](GraphEditor& graph) { graph.erase(item); });
}

void bind_node_methods(nb::class_<EditorObject, IndexObject>& editor) {
  using Self = const EditorObject&;
  editor
      .def("add_node",
           [](Self self, const ScopeHandle& scope, Place& node) {
             constexpr auto add = edit_with<&GraphEditor::add_node, GraphScope, NodeProto>;
             return wrap(self, take(add(self, scope.in(self), node)));
           })
      .def("add_node_before",
           [](Self self, const NodeHandle& next, Place& node) {
             constexpr auto add = edit_with<&GraphEditor::add_node_before, GraphNode, NodeProto>;
             return wrap(self, take(add(self, next.in(self), node)));
           })
      .def(
          "set_input",
          [](Self self, const NodeHandle& node, std::size_t input, const ValueHandle* value) {
            take(self.edit([&](GraphEditor& graph) {
              return graph.set_input(node.in(self), input, value ? &value->in(self) : nullptr);
            }));
          },
          nb::arg(), nb::arg(), nb::arg().none())
      .def("erase", erase_item<GraphNode>)
      .def("erase", erase_item<GraphValue>)
      .def("erase", erase_item<GraphScope>)
      .def("sort", [](Self self) { self.edit([](GraphEditor& graph) { graph.sort(); }); })
      .def(
          "set_opset",
          [](Self self, std::string_view domain, std::optional<std::int64_t> version) {
            self.edit([&](GraphEditor& graph) { graph.set_opset(domain, version); });
          },
          nb::arg(), nb::arg().none());
}

void bind_value_methods(nb::class_<EditorObject, IndexObject>& editor) {
  using Self = const EditorObject&;
  using Value = const ValueHandle&;
  editor
      .def("find_one",
           [](Self self, std::string_view name) {
             return wrap(self,
                         take(self.edit([&](GraphEditor& graph) { return graph.find_one(name); })));
           })
      .def("fresh_name",
           [](Self self, std::string_view base) {
             return self.edit([&](GraphEditor& graph) { return graph.fresh_name(base); });
           })
      .def("_replace_uses",
           [](Self self, Value from, Value to, const std::vector<UseHandle>& staying) {
             std::unordered_set<const void*> entries;
             for (const UseHandle& each : staying) entries.insert(each.use.entry);
             const auto stays = [&](const GraphUse& use) { return entries.contains(use.entry); };
             take(self.edit([&](GraphEditor& graph) {
               return graph.replace_uses(from.in(self), to.in(self), stays);
             }));
           })
      .def(
          "rename",
          [](Self self, Value value, std::string_view name) {
            take(self.edit([&](GraphEditor& graph) { return graph.rename(value.in(self), name); }));
          })
      .def("set_constant",
           [](Self self, Value value, Place& tensor) {
             edit_with<&GraphEditor::set_constant, GraphValue, TensorProto>(self, value.in(self),
                                                                            tensor);
           })
      .def("add_constant",
           [](Self self, const ScopeHandle& scope, std::string_view name, Place& tensor) {
             const auto add = [&](GraphEditor& graph) {
               return &graph.add_constant(scope.in(self), name, tensor.read_as<TensorProto>());
             };
             return wrap(self, self.edit(add, &tensor));
           })
      .def("declare",
           [](Self self, Value value, Place& declaration) {
             edit_with<&GraphEditor::declare, GraphValue, ValueInfoProto>(self, value.in(self),
                                                                          declaration);
           })
      .def("_add_input",
           [](Self self, Value value, Place& declaration) {
             edit_with<&GraphEditor::add_input, GraphValue, ValueInfoProto>(
                 self, main_graph_value(self, value), declaration);
           })
      .def("_add_output",
           [](Self self, Value value, Place& declaration) {
             edit_with<&GraphEditor::add_output, GraphValue, ValueInfoProto>(
                 self, main_graph_value(self, value), declaration);
           })
      .def("remove_output", [](Self self, Value value) {
        take(self.edit([&](GraphEditor& graph) {
          return graph.remove_output(main_graph_value(self, value));
        }));
      });
}

void bind_pass_methods(nb::class_<EditorObject, IndexObject>& editor) {
  using Self = const EditorObject&;
  editor
      .def("remove_node",
           [](Self self, const NodeHandle& node) {
             take(self.edit(
                 [&](GraphEditor& graph) { return pass::remove_node(graph, node.in(self)); }));
           })
      .def(
          "prune",
          [](Self self, bool remove_inputs) {
            self.run([remove_inputs](GraphEditor& graph) {
              pass::prune(graph, {remove_inputs});
              return Result<void>();
            });
          },
          nb::kw_only(), "remove_inputs"_a = false)
      .def("dedupe_weights", [](Self self) { self.run(&pass::dedupe_weights); })
      .def("lift_constants", [](Self self) {
        self.run([](GraphEditor& graph) {
          pass::lift_constants(graph);
          return Result<void>();
        });
      });
}

}  // namespace

void bind_graph_editor(nb::module_& module) {
  bind_values(module);
  bind_nodes_and_scopes(module);
  bind_index(module);
  nb::class_<EditorObject, IndexObject> editor(module, "GraphEditor");
  editor
      .def(
          "__init__",
          [](EditorObject* self, nb::handle model) {
            new (self) EditorObject{{make_graph_of<GraphEditor>(model, Hold::To::edit)}};
          },
          "model"_a)
      .def("commit", &EditorObject::commit)
      .def("_close",
           [](const EditorObject& self) {
             self.wait();
             self.shared->state = SharedGraph::State::closed;
           })
      .def("_is_closed", [](const EditorObject& self) {
        self.wait();
        return self.shared->state == SharedGraph::State::closed;
      });
  bind_node_methods(editor);
  bind_value_methods(editor);
  bind_pass_methods(editor);
}

}  // namespace onnxwire::python
