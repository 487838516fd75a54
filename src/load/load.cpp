#include "onnxwire/load.hpp"

#include "load/input.hpp"
#include "load/recognize.hpp"

namespace onnxwire {
namespace {

Result<Document<Message>> decode_or_explain(const Descriptor& type, const Bytes& input,
                                            const detail::DecodeLimits& limits,
                                            detail::Shared* origin) {
  auto document = detail::decode(type, input, limits, origin);
  if (!document) return detail::explain_failure(type, input.view(), document.error());
  return document;
}

}  // namespace

Result<Document<Message>> load(const Descriptor& type, const Path& path,
                               const LoadOptions& options) {
  return detail::decode_input(type, path, options, decode_or_explain);
}

Result<Document<Message>> load(const Descriptor& type, const OpenFile& file,
                               const LoadOptions& options) {
  return detail::decode_input(type, file, options, decode_or_explain);
}

Result<Document<Message>> parse(const Descriptor& type, const Bytes& bytes,
                                const LoadOptions& options) {
  return detail::decode_input(type, bytes, options, decode_or_explain);
}

}  // namespace onnxwire
