// Loading and saving in the format that a file's name stands for, as the command and Python do. A
// program that calls these links the code of all the formats.
#pragma once

#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"

namespace onnxwire {

enum class FileFormat {
  by_extension,  ///< What `format_of` says. Where there is no file name, binary.
  binary,
  text,         ///< Protobuf's text format: .textproto, .txtpb, .prototxt and .pbtxt.
  json,         ///< .json and .onnxjson.
  onnx_syntax,  ///< .onnxtxt and .onnxtext.
};

/// The format that the extension stands for, in any letter case. Any other extension is binary.
ONNXWIRE_API FileFormat format_of(const Path& path);

// For a root whose type is known only at run time.
ONNXWIRE_API Result<Document<Message>> load_as(FileFormat format, const Descriptor& type,
                                               const Path& path, const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load_as(FileFormat format, const Descriptor& type,
                                               const OpenFile& file,
                                               const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> parse_as(FileFormat format, const Descriptor& type,
                                                const Bytes& bytes,
                                                const LoadOptions& options = {});

/// Calls `load`, `load_text`, `load_json` or `load_onnx_syntax`. With `by_extension`, a binary file
/// opens whatever it is called. Unlike protobuf's readers of text and JSON, it refuses an element
/// that does not fit its tensor's type.
template <class Root = ModelProto>
Result<Document<Root>> load_as(FileFormat format, const Path& path,
                               const LoadOptions& options = {}) {
  return detail::with_root<Root>(load_as(format, Root::descriptor(), path, options));
}

/// `save` in any format, with the same rules for data files: a text that is saved to another folder
/// takes its data along. A `data_file` whose extension is .safetensors gets that format.
///
/// Text has no offsets, so `align` is refused unless the placement is `external`. Its size is not
/// known beforehand, so until the last call of `progress` the total is that of its data files.
ONNXWIRE_API Result<void> save_as(FileFormat format, const Message& message, const Path& path,
                                  const SaveOptions& options = {});

/// `serialize_to` in any format. References stay as they are unless the placement is `all_inline`.
ONNXWIRE_API Result<void> serialize_as(FileFormat format, const Message& message, const Sink& sink,
                                       const SaveOptions& options = {});

/// Whether `save_as` writes a data file of this name in the safetensors format.
ONNXWIRE_API bool is_safetensors_name(const Path& data_file);

}  // namespace onnxwire
