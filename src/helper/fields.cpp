#include "onnxwire/edit/fields.hpp"

namespace onnxwire {
namespace {

/// Removes all that match but the first, and gives its position, or the size if there is none.
template <class T, class Matches>
std::size_t keep_first_match(MutableRepeated<T>& field, Matches matches) {
  std::size_t position = 0;
  while (position < field.size() && !matches(field[position])) ++position;
  std::size_t seen = 0;
  field.erase_if([&](const T& element) { return seen++ > position && matches(element); });
  return position;
}

}  // namespace

void set_attribute(NodeProto& node, const AttributeProto& attribute) {
  MutableRepeated<AttributeProto>& attributes = *node.mutable_attribute();
  const std::size_t position = keep_first_match(
      attributes, [&](const AttributeProto& other) { return other.name() == attribute.name(); });
  if (position < attributes.size()) return attributes.replace(position, attribute);
  attributes.add(attribute);
}

void set_attribute(NodeProto& node, std::string_view name, const AttributeArgument& value) {
  set_attribute(node, make_attribute(name, value));
}

void detail::set_entry(MutableRepeated<StringStringEntryProto>& entries, std::string_view key,
                       std::string_view value) {
  const std::size_t position = keep_first_match(
      entries, [&](const StringStringEntryProto& entry) { return entry.key() == key; });
  if (position == entries.size()) entries.add()->set_key(key);
  entries[position].set_value(value);
}

}  // namespace onnxwire
