// Getting text from a file or from memory to the parser, and saying what it is if it is not text.
#include "onnxwire/text_format.hpp"

#include "base/out_of_memory.hpp"
#include "format/text/not_text.hpp"
#include "format/text/parser.hpp"
#include "format/text/scanner.hpp"
#include "load/input.hpp"
#include "load/recognize.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire {
namespace {

/// For an input that failed to parse. False if it starts as text format would.
detail::Guess recognize_other_format(const Descriptor& type, std::string_view input) {
  const detail::TextScanner start(input);
  if (type.find_field(start.word()) != nullptr) return {};
  if (const auto guess = detail::recognize_not_text(input)) return guess;
  if (start.at('{')) return {"JSON, not protobuf text format", Advice::read_as_json};
  if (detail::starts_as_onnx_syntax(start.rest())) {
    return {"in ONNX's own textual syntax, not protobuf text format", Advice::read_as_onnx_syntax};
  }
  if (start.at('<')) return {"HTML or XML, not protobuf text format"};
  return {};
}

Result<Document<Message>> decode_text_or_explain(const Descriptor& type, const Bytes& input,
                                                 const detail::DecodeLimits& limits,
                                                 detail::Shared* origin) {
  const std::string_view text = input.view();
  auto document = detail::decode_text(type, text, limits, origin);
  if (document || document.error().code() != ErrorCode::malformed) return document;
  const detail::Guess guess = recognize_other_format(type, text);
  if (!guess) return document;
  return guess.error();
}

/// A file with no field in it is far more often an accident than a model, and would replace one.
Result<Document<Message>> decode_text_file(const Descriptor& type, const Bytes& input,
                                           const detail::DecodeLimits& limits,
                                           detail::Shared* origin) {
  if (&type == &ModelProto::descriptor() && detail::TextScanner(input.view()).at_end()) {
    return Error(ErrorCode::not_onnx, "it is empty but for blanks and comments");
  }
  return decode_text_or_explain(type, input, limits, origin);
}

}  // namespace

Result<Document<Message>> parse_text(const Descriptor& type, std::string_view text,
                                     const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, borrow(text), options, decode_text_or_explain); });
}

Result<Document<Message>> load_text(const Descriptor& type, const Path& path,
                                    const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, path, options, decode_text_file); });
}

Result<Document<Message>> load_text(const Descriptor& type, const OpenFile& file,
                                    const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, file, options, decode_text_file); });
}

}  // namespace onnxwire
