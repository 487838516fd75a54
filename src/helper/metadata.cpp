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

void set_metadata_props(ModelProto& model, const StringEntries& entries) {
  model.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(GraphProto& graph, const StringEntries& entries) {
  graph.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(FunctionProto& function, const StringEntries& entries) {
  function.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(NodeProto& node, const StringEntries& entries) {
  node.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(TensorProto& tensor, const StringEntries& entries) {
  tensor.mutable_metadata_props()->assign(entries);
}

void set_metadata_props(ValueInfoProto& value, const StringEntries& entries) {
  value.mutable_metadata_props()->assign(entries);
}

void strip_doc_string(Message& message) {
  walk_mutable<Message>(message, [](Message& part) {
    const FieldDescriptor* field = part.descriptor().find_field("doc_string");
    if (field != nullptr) detail::Storage::clear(part, field->number);
  });
}

}  // namespace onnxwire
