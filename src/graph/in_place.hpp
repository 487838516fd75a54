// Editing what an index or a walk has found, and moving messages without copying them.
#pragma once

#include <cstddef>
#include <vector>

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

inline std::vector<std::string_view> names_in(const Repeated<ValueInfoProto>& declarations) {
  std::vector<std::string_view> names;
  for (const ValueInfoProto& declaration : declarations) names.push_back(declaration.name());
  return names;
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

/// Makes these the elements of the list. They must be of the same document, and in no other list.
inline void set_messages(const Message& holder, std::string_view list,
                         const std::vector<const Message*>& elements) {
  const FieldDescriptor& field = field_named(holder, list);
  Message& message = editable(holder);
  const std::size_t size = count_in(slot_of(holder, field)), wanted = elements.size();
  if (wanted < size) Storage::erase(message, field.number, wanted, size - wanted);
  if (wanted > size) Storage::insert(message, field.number, size, wanted - size);
  if (wanted == 0) return;
  auto* slots = static_cast<Slot*>(Storage::mutable_elements(message, field.number));
  for (std::size_t i = 0; i < wanted; ++i) slots[i] = slot_for(elements[i]);
}

}  // namespace onnxwire::detail
