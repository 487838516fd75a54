#include "onnxwire/load.hpp"

#include "base/strings.hpp"
#include "message/decode.hpp"
#include "model/input.hpp"
#include "model/recognize.hpp"
#include "tensor/data_source.hpp"

namespace onnxwire {
namespace {

Result<Document<Message>> decode_input(const Descriptor& type, const Result<detail::Input>& input,
                                       const LoadOptions& options) {
  if (!input) return input.error();
  const auto source = detail::DataSource::create(type, input->path, options);
  if (!source) return source.error();
  auto document =
      detail::decode(type, input->bytes, {options.max_depth, options.max_memory}, source->get());
  if (!document) return detail::explain_failure(type, input->bytes.view(), document.error());
  return document;
}

}  // namespace

Result<Document<Message>> load(const Descriptor& type, const Path& path,
                               const LoadOptions& options) {
  auto document = decode_input(type, detail::read_input(type, path, options), options);
  if (!document) return detail::about(path.string(), document.error());
  return document;
}

Result<Document<Message>> load(const Descriptor& type, const OpenFile& file,
                               const LoadOptions& options) {
  return decode_input(type, detail::read_input(type, file, options), options);
}

Result<Document<Message>> parse(const Descriptor& type, const Bytes& bytes,
                                const LoadOptions& options) {
  return decode_input(type, detail::Input{bytes, ""}, options);
}

}  // namespace onnxwire
