// Parsing a file by its name, which leaves the weights in it.
#include "load/input.hpp"
#include "load/recognize.hpp"
#include "onnxwire/error_text.hpp"
#include "pb/decoder.hpp"
#include "pb/sources.hpp"

namespace onnxwire::detail::pb {
namespace {

Result<void> merge_file(MessageLite& message, const std::string& path,
                        const onnxwire::pb::ParseOptions& given) {
  LoadOptions options;
  if (given.max_depth != 0) options.max_depth = given.max_depth;
  if (given.max_memory != 0) options.max_memory = given.max_memory;
  options.read_into_memory = given.read_into_memory;
  options.external_data.base_folder = given.base_folder;
  options.external_data.allowed_folders.assign(given.allowed_folders.begin(),
                                               given.allowed_folders.end());

  const Descriptor& type = type_of(message);
  ONNXWIRE_TRY_VALUE(const Input input, read_path(type, path, options));
  ONNXWIRE_TRY_VALUE(const Ref<DataSource> source,
                     DataSource::create(type, input.file, options.external_data,
                                        options.read_into_memory, options.mapped_files));
  set_origin(message, source.get());

  const DecodeLimits limits = {options.max_depth, options.max_memory};
  Decoder decoder(Access::family(message), input.bytes, limits, source.get());
  const Result<void> merged = decoder.merge_into(message);
  ONNXWIRE_TRY(check_unchanged(input.bytes));
  if (!merged) return explain_failure(type, input.bytes.view(), limits, merged.error());

  Sources sources;
  for (const MessageLite* tensor : decoder.tensors_with_entries()) sources.add_reference(*tensor);
  sources.note_data_files();
  return {};
}

}  // namespace
}  // namespace onnxwire::detail::pb

namespace google::protobuf {

bool MessageLite::ParseFromPath(const std::string& path,
                                const onnxwire::pb::ParseOptions& options) {
  namespace pb = onnxwire::detail::pb;
  const auto parse = [&]() -> onnxwire::Result<void> {
    Clear();
    const auto merged = pb::merge_file(*this, path, options);
    return merged ? merged : onnxwire::about(path, merged.error());
  };
  return pb::record_verdict(*this, parse, pb::Limits::adjustable);
}

}  // namespace google::protobuf
