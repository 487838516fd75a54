// Getting text from a file or from memory to the parser, and saying what it is if not the syntax.
#include "onnxwire/onnx_syntax.hpp"

#include "base/out_of_memory.hpp"
#include "format/onnx_syntax/parser.hpp"
#include "format/text/not_text.hpp"
#include "format/text/scanner.hpp"
#include "load/input.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire {
namespace {

/// For an input that failed to parse. Null if it could be ONNX's syntax.
detail::Guess recognize_other_than_syntax(const Descriptor& type, std::string_view input,
                                          std::uint64_t fault) {
  // Further on, any bytes may be in a string.
  const std::string_view start = input.substr(0, static_cast<std::size_t>(fault) + 64);
  detail::TextScanner in(input);
  if (in.at('<') || start.find("=>") != std::string_view::npos) return {};
  if (const auto guess = detail::recognize_not_text(input)) return guess;
  if (in.at('{')) return {"JSON, not ONNX's syntax", Advice::read_as_json};
  if (type.find_field(in.word()) == nullptr) return {};
  in.skip(in.word());
  if (!in.at(':') && !in.at('{')) return {};
  return {"in protobuf text format, not ONNX's syntax", Advice::read_as_text};
}

Result<Document<Message>> decode_syntax_or_explain(const Descriptor& type, const Bytes& input,
                                                   const detail::DecodeLimits& limits,
                                                   detail::Shared* origin) {
  auto document = detail::syntax::decode_syntax(type, input.view(), limits, origin);
  if (document || document.error().code() != ErrorCode::malformed) return document;
  const detail::Guess guess =
      recognize_other_than_syntax(type, input.view(), document.error().offset().value_or(0));
  if (!guess) return document;
  return guess.error();
}

template <class Source>
Result<Document<Message>> read_syntax_from(const Descriptor& type, const Source& source,
                                           const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, source, options, decode_syntax_or_explain); });
}

}  // namespace

Result<Document<Message>> parse_onnx_syntax(const Descriptor& type, std::string_view text,
                                            const LoadOptions& options) {
  return read_syntax_from(type, borrow(text), options);
}

Result<Document<Message>> load_onnx_syntax(const Descriptor& type, const Path& path,
                                           const LoadOptions& options) {
  return read_syntax_from(type, path, options);
}

Result<Document<Message>> load_onnx_syntax(const Descriptor& type, const OpenFile& file,
                                           const LoadOptions& options) {
  return read_syntax_from(type, file, options);
}

}  // namespace onnxwire
