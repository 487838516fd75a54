// Editing what a Wiring or a walk has found, and moving messages without copying them.
#pragma once

#include <cstddef>
#include <vector>

#include "graph/wiring.hpp"
#include "message/slots.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

/// For a message that is present below a root which the caller may edit.
template <class M>
M& editable(const M& message) {
  return const_cast<M&>(message);
}

/// Null if it is of another type.
template <class M>
const M* if_is(const Message& message) {
  return &message.descriptor() == &M::descriptor() ? static_cast<const M*>(&message) : nullptr;
}

/// The message must have such a field.
inline const FieldDescriptor& field_named(const Message& message, std::string_view name) {
  return *message.descriptor().find_field(name);
}

/// Adds a message of the same document, which must be in no other place afterwards.
inline void append_in_place(const Message& holder, std::string_view list, const Message& element) {
  const FieldDescriptor& field = field_named(holder, list);
  void* room = Storage::insert(editable(holder), field.number, count_in(slot_of(holder, field)), 1);
  *static_cast<Slot*>(room) = slot_for(&element);
}

inline int node_field(const Wiring::Scope& scope) {
  return field_named(scope.body(), "node").number;
}

/// An empty node in the scope's document, and in no list yet.
inline NodeProto& new_node(const Wiring::Scope& scope) {
  return *address_in<NodeProto>(Storage::store_empty(editable(scope.body()), node_field(scope)));
}

/// Makes these the scope's nodes. They must be of its document, and in no other list.
inline void set_nodes(const Wiring::Scope& scope, const std::vector<const NodeProto*>& nodes) {
  Message& body = editable(scope.body());
  const int number = node_field(scope);
  const std::size_t size = scope.nodes().size();
  if (nodes.size() < size) Storage::erase(body, number, nodes.size(), size - nodes.size());
  if (nodes.size() > size) Storage::insert(body, number, size, nodes.size() - size);
  auto* slots = static_cast<Slot*>(Storage::mutable_elements(body, number));
  for (std::size_t i = 0; i < nodes.size(); ++i) slots[i] = slot_for(nodes[i]);
}

/// Makes `node` an Identity.
inline void make_identity(NodeProto& node, std::string_view input, std::string_view output) {
  node.add_input(input);
  node.add_output(output);
  node.set_op_type("Identity");
}

}  // namespace onnxwire::detail
