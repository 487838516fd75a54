// Choosing the reader of a format.
#include "onnxwire/file_format.hpp"

#include <utility>

#include "base/out_of_memory.hpp"
#include "format/element_range.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/text_format.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "os/file.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace {

using detail::EntryRange;

template <class Entries>
Result<void> require_entries_in(EntryRange range, const Entries& entries, const TensorProto& tensor,
                                const FieldPath& path) {
  for (const auto entry : entries) {
    if (std::cmp_less_equal(entry, range.most) && std::cmp_greater_equal(entry, range.least))
      continue;
    const Error fault =
        detail::tensor_error(tensor, {entry, " does not fit ", data_type_name(tensor.data_type())});
    return fault.at(std::nullopt, path.string());
  }
  return {};
}

/// Text format and JSON know only a field's type. Every reader would take an INT8 of 300 for 44.
Result<Document<Message>> with_fitting_elements(Result<Document<Message>> document) {
  const auto check = [](const TensorProto& tensor, const FieldPath& path) -> Result<void> {
    const detail::ElementType& type = detail::element_type(tensor.data_type());
    const std::optional<EntryRange> range = detail::lossless_entries(type);
    if (!range) return {};
    return type.field == detail::TypedField::int32_data
               ? require_entries_in(*range, tensor.int32_data(), tensor, path)
               : require_entries_in(*range, tensor.uint64_data(), tensor, path);
  };
  if (!document) return document;
  ONNXWIRE_TRY(detail::catch_out_of_memory([&] { return walk<TensorProto>(**document, check); }));
  return document;
}

template <class Source>
Result<Document<Message>> load_exactly_as(FileFormat format, const Descriptor& type,
                                          const Source& source, const LoadOptions& options) {
  if (format == FileFormat::text) return with_fitting_elements(load_text(type, source, options));
  if (format == FileFormat::json) return with_fitting_elements(load_json(type, source, options));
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
  if (format == FileFormat::text)
    return with_fitting_elements(parse_text(type, bytes.view(), options));
  if (format == FileFormat::json)
    return with_fitting_elements(parse_json(type, bytes.view(), options));
  if (format == FileFormat::onnx_syntax) return parse_onnx_syntax(type, bytes.view(), options);
  return parse(type, bytes, options);
}

}  // namespace onnxwire
