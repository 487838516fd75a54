// Protobuf's JSON: what `onnx.save(model, "model.json")` and `json_format` write and read.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/load.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire {

struct JsonOptions {
  /// Levels of nesting below the root, at most `highest_max_depth`.
  int max_depth = default_max_depth;

  /// `opType`, as protobuf writes by default, in place of `op_type`, as the onnx package does.
  bool camel_case = false;

  /// All on one line, in place of a line for each value.
  bool compact = false;

  /// JSON has no form for fields that the schema lacks. This leaves them out in place of failing.
  bool drop_unknown_fields = false;
};

/// Streams the message, keeping few of its weights' pages resident. References to data files are
/// written as they are. Fails, before it writes anything, for a string that is not UTF-8.
ONNXWIRE_API Result<void> print_json(const Message& message, const Sink& sink,
                                     const JsonOptions& options = {});

/// The same as a string.
ONNXWIRE_API Result<std::string> to_json(const Message& message, const JsonOptions& options = {});

// For a root whose type is known only at run time.
ONNXWIRE_API Result<Document<Message>> parse_json(const Descriptor& type, std::string_view text,
                                                  const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load_json(const Descriptor& type, const Path& path,
                                                 const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load_json(const Descriptor& type, const OpenFile& file,
                                                 const LoadOptions& options = {});

/// Reads either spelling of names, numbers with or without quotes, enums by name or number, and
/// either alphabet of base64. The document does not refer to `text`. Errors give the line and
/// column.
template <class Root = ModelProto>
Result<Document<Root>> parse_json(std::string_view text, const LoadOptions& options = {}) {
  return detail::with_root<Root>(parse_json(Root::descriptor(), text, options));
}

/// The same for a file. Tensors find their external data beside it.
template <class Root = ModelProto>
Result<Document<Root>> load_json(const Path& path, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load_json(Root::descriptor(), path, options));
}

template <class Root = ModelProto>
Result<Document<Root>> load_json(const OpenFile& file, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load_json(Root::descriptor(), file, options));
}

}  // namespace onnxwire
