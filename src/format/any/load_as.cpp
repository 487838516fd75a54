// Choosing the reader of a format.
#include "onnxwire/file_format.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/text_format.hpp"
#include "os/file.hpp"

namespace onnxwire {
namespace {

template <class Source>
Result<Document<Message>> load_exactly_as(FileFormat format, const Descriptor& type,
                                          const Source& source, const LoadOptions& options) {
  if (format == FileFormat::text) return load_text(type, source, options);
  if (format == FileFormat::json) return load_json(type, source, options);
  if (format == FileFormat::onnx_syntax) return load_onnx_syntax(type, source, options);
  return load(type, source, options);
}

/// Some faulty texts are well-formed binary too, but their letters make unknown fields.
bool is_plausible_message(const Message& root) {
  return !root.has_unknown_fields() || (&root.descriptor() == &ModelProto::descriptor() &&
                                        static_cast<const ModelProto&>(root).has_graph());
}

Result<Document<Message>> load_by_extension(const Descriptor& type, const Path& path,
                                            const LoadOptions& options) {
  const FileFormat format = format_of(path);
  auto document = load_exactly_as(format, type, path, options);
  if (document || format == FileFormat::binary) return document;
  const ErrorCode code = document.error().code();
  const bool can_read_again = os::file_info(path.string()).value_or(os::FileInfo()).is_regular();
  if (!can_read_again || (code != ErrorCode::not_onnx && code != ErrorCode::malformed))
    return document;
  auto binary = load(type, path, options);
  return binary && is_plausible_message(*binary) ? std::move(binary) : std::move(document);
}

}  // namespace

Result<Document<Message>> load_as(FileFormat format, const Descriptor& type, const Path& path,
                                  const LoadOptions& options) {
  if (format != FileFormat::by_extension) return load_exactly_as(format, type, path, options);
  return detail::catch_out_of_memory([&] { return load_by_extension(type, path, options); });
}

Result<Document<Message>> load_as(FileFormat format, const Descriptor& type, const OpenFile& file,
                                  const LoadOptions& options) {
  return load_exactly_as(format, type, file, options);
}

Result<Document<Message>> parse_as(FileFormat format, const Descriptor& type, const Bytes& bytes,
                                   const LoadOptions& options) {
  if (format == FileFormat::text) return parse_text(type, bytes.view(), options);
  if (format == FileFormat::json) return parse_json(type, bytes.view(), options);
  if (format == FileFormat::onnx_syntax) return parse_onnx_syntax(type, bytes.view(), options);
  return parse(type, bytes, options);
}

}  // namespace onnxwire
