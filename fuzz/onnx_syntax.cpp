// ONNX's syntax and DOT. An input is tried as the text of each kind of root, and as a binary model.
#include "onnxwire/onnx_syntax.hpp"

#include <vector>

#include "onnxwire/dot.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support.hpp"

namespace onnxwire::fuzz {
namespace {

void require_safe(const Error& error) {
  require(error.message() == escape_for_terminal(error.message()), "errors are safe to print");
}

std::string with_crlf(std::string_view text) {
  std::string converted = "\xef\xbb\xbf";
  for (const char c : text) converted.append(c == '\n' ? "\r" : "").push_back(c);
  return converted;
}

/// The bytes of each numeric initializer of a model's main graph that is not in a data file.
std::vector<std::string> weights_of(const Message& root) {
  std::vector<std::string> weights;
  if (&root.descriptor() != &ModelProto::descriptor()) return weights;
  for (const TensorProto& tensor : static_cast<const ModelProto&>(root).graph().initializer()) {
    // The spare bits after a 6-bit element, and a BOOL's beyond the first, are no part of a value.
    const int bits = element_bits(tensor.data_type());
    if (is_external(tensor) || bits == 0 || bits == 6 || tensor.data_type() == TensorProto::BOOL) {
      continue;
    }
    weights.emplace_back(view_tensor(tensor).value().share_bytes().value().view());
  }
  return weights;
}

void print_and_parse(const Message& root, bool verbatim) {
  const Result<std::string> text = to_onnx_syntax(root, {.verbatim = verbatim});
  if (!text) return require_safe(text.error());
  require(verbatim || text->find('\x1b') == std::string::npos, "text cannot steer a terminal");
  const auto again = parse_onnx_syntax(root.descriptor(), *text);
  require(again.has_value(), "printed text parses back");
  require(to_onnx_syntax(again->root(), {.verbatim = verbatim}).value() == *text,
          "and prints the same");
  require(weights_of(again->root()) == weights_of(root), "weights keep their bits");
  const auto converted = parse_onnx_syntax(root.descriptor(), with_crlf(*text));
  require(converted && converted->root() == again->root(), "CRLF and a BOM change nothing");
}

void draw(const Message& root) {
  bool in_label = false;
  bool escaped = false;
  const auto scan = [&](std::string_view piece) {
    for (const char c : piece) {
      require(static_cast<unsigned char>(c) >= ' ' || (c == '\n' && !in_label),
              "a label ends on its line, and has no control character");
      if (c == '"' && !escaped) in_label = !in_label;
      escaped = c == '\\' && !escaped;
    }
    return true;
  };
  require(print_dot(root, scan, {.functions = true}).has_value(), "any graph can be drawn");
}

void try_root(const Result<Document<Message>>& parsed) {
  if (!parsed) return require_safe(parsed.error());
  print_and_parse(parsed->root(), false);
  print_and_parse(parsed->root(), true);
  draw(parsed->root());
}

}  // namespace
}  // namespace onnxwire::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace onnxwire;
  const std::string_view input = fuzz::as_text(data, size);
  for (const Descriptor* type :
       {&ModelProto::descriptor(), &GraphProto::descriptor(), &FunctionProto::descriptor()}) {
    fuzz::try_root(parse_onnx_syntax(*type, input));
  }
  fuzz::try_root(parse(ModelProto::descriptor(), borrow(input)));
  return 0;
}
