#include "onnxwire/helper/metadata.hpp"

#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {

Item<StringStringEntryProto>::Item(std::string_view key, std::string_view text)
    : value(StringStringEntryProto::descriptor()) {
  auto& entry = static_cast<StringStringEntryProto&>(*value);
  entry.set_key(key);
  entry.set_value(text);
}

Item<StringStringEntryProto>::Item(const StringStringEntryProto& entry) : value(entry.clone()) {}
Item<StringStringEntryProto>::Item(const Document<StringStringEntryProto>& entry) : Item(*entry) {}

}  // namespace detail

void set_metadata_props(ModelProto& model, const Entries& entries) {
  model.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(GraphProto& graph, const Entries& entries) {
  graph.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(FunctionProto& function, const Entries& entries) {
  function.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(NodeProto& node, const Entries& entries) {
  node.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(TensorProto& tensor, const Entries& entries) {
  tensor.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(ValueInfoProto& value, const Entries& entries) {
  value.mutable_metadata_props()->assign(entries);
}

void strip_doc_string(Message& message) {
  walk<Message>(&message, [](Message& part) {
    const FieldDescriptor* field = part.descriptor().find_field("doc_string");
    if (field != nullptr) detail::Storage::clear(part, field->number);
  });
}

}  // namespace onnxwire
