// ONNX's own text syntax (.onnxtxt), with a line for each node, as in `y = Relu(x)`. It is what
// onnx.parser reads and onnx.printer writes. The root is a model, a graph or a function.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "onnxwire/load.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire {

struct OnnxSyntaxOptions {
  /// Levels of nesting below the root, at most `highest_max_depth`.
  int max_depth = default_max_depth;

  /// Shows only so many values of a tensor or of an attribute's list, and so many bytes of a string
  /// among them. Names stay whole. Text with anything left out does not parse back.
  std::optional<std::size_t> shorten_to = {};

  /// Writes control characters and bytes that are not UTF-8 as they are, which can steer a
  /// terminal. Otherwise a string that has any is written as `$"\x1b"`, which onnx.parser refuses.
  bool verbatim = false;
};

/// Streams the text. Weights keep every bit, and external data stays a reference to its file. Notes
/// and labels that the syntax has no place for are left out. Anything else that it cannot hold,
/// such as a sparse tensor, is an error, and what was streamed until then does not parse.
ONNXWIRE_API Result<void> print_onnx_syntax(const Message& root, const Sink& sink,
                                            const OnnxSyntaxOptions& options = {});

/// The same as a string.
ONNXWIRE_API Result<std::string> to_onnx_syntax(const Message& root,
                                                const OnnxSyntaxOptions& options = {});

// For a root whose type is known only at run time.
ONNXWIRE_API Result<Document<Message>> parse_onnx_syntax(const Descriptor& type,
                                                         std::string_view text,
                                                         const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load_onnx_syntax(const Descriptor& type, const Path& path,
                                                        const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load_onnx_syntax(const Descriptor& type,
                                                        const OpenFile& file,
                                                        const LoadOptions& options = {});

/// Reads the syntax. The document does not refer to `text`. Errors give the line and column.
template <class Root = ModelProto>
Result<Document<Root>> parse_onnx_syntax(std::string_view text, const LoadOptions& options = {}) {
  return detail::with_root<Root>(parse_onnx_syntax(Root::descriptor(), text, options));
}

/// The same for a file. Tensors find their external data beside it.
template <class Root = ModelProto>
Result<Document<Root>> load_onnx_syntax(const Path& path, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load_onnx_syntax(Root::descriptor(), path, options));
}

template <class Root = ModelProto>
Result<Document<Root>> load_onnx_syntax(const OpenFile& file, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load_onnx_syntax(Root::descriptor(), file, options));
}

}  // namespace onnxwire
