#include "onnxwire/load.hpp"

#include "base/out_of_memory.hpp"
#include "load/input.hpp"
#include "load/recognize.hpp"

namespace onnxwire {
namespace {

Result<Document<Message>> decode_or_explain(const Descriptor& type, const Bytes& input,
                                            const detail::DecodeLimits& limits,
                                            detail::Shared* origin) {
  auto document = detail::decode(type, input, limits, origin);
  if (!document) return detail::explain_failure(type, input.view(), limits, document.error());
  return document;
}

template <class Source>
Result<Document<Message>> load_binary(const Descriptor& type, const Source& source,
                                      const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, source, options, decode_or_explain); });
}

}  // namespace

Result<Document<Message>> load(const Descriptor& type, const Path& path,
                               const LoadOptions& options) {
  return load_binary(type, path, options);
}

Result<Document<Message>> load(const Descriptor& type, const OpenFile& file,
                               const LoadOptions& options) {
  return load_binary(type, file, options);
}

Result<Document<Message>> parse(const Descriptor& type, const Bytes& bytes,
                                const LoadOptions& options) {
  return load_binary(type, bytes, options);
}

}  // namespace onnxwire
