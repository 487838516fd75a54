// Metadata and documentation strings.
#pragma once

#include <string_view>
#include <utility>

#include "onnxwire/helper/list.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

template <>
struct ONNXWIRE_API detail::Item<StringStringEntryProto> {
  Item(std::string_view key, std::string_view text);
  template <Text Key, Text Value>
  Item(const std::pair<Key, Value>& pair) : Item(pair.first, pair.second) {}
  Item(const StringStringEntryProto& entry);
  Item(const Document<StringStringEntryProto>& entry);

  Document<Message> value;
};

/// `{{"key", "value"}, ...}`, a range of pairs such as a `std::map`, or a repeated field.
using StringEntries = ListOf<StringStringEntryProto>;

/// Replaces all of `metadata_props`.
ONNXWIRE_API void set_metadata_props(ModelProto& model, const StringEntries& entries);
ONNXWIRE_API void set_metadata_props(GraphProto& graph, const StringEntries& entries);
ONNXWIRE_API void set_metadata_props(FunctionProto& function, const StringEntries& entries);
ONNXWIRE_API void set_metadata_props(NodeProto& node, const StringEntries& entries);
ONNXWIRE_API void set_metadata_props(TensorProto& tensor, const StringEntries& entries);
ONNXWIRE_API void set_metadata_props(ValueInfoProto& value, const StringEntries& entries);

/// Clears `doc_string` in the message and in all that is below it.
ONNXWIRE_API void strip_doc_string(Message& message);

}  // namespace onnxwire
