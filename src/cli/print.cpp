// onnxwire print
#include "draw.hpp"
#include "files.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/printable.hpp"
#include "onnxwire/text_format.hpp"
#include "onnxwire/try.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

bool has_listing(std::string_view kind) {
  return kind == "model" || kind == "graph" || kind == "node" || kind == "tensor";
}

std::string node_listing(const NodeProto& node) {
  std::vector<const GraphProto*> subgraphs;
  std::string text = printable_node(node, "", &subgraphs);
  for (const GraphProto* graph : subgraphs) text += "\n\n" + printable_graph(*graph);
  return text;
}

/// `root` is of a kind that `has_listing`.
Result<std::string> listing_of(const Message& root, const Arguments& arguments) {
  const Descriptor* type = &root.descriptor();
  if (type == &GraphProto::descriptor()) {
    return printable_graph(static_cast<const GraphProto&>(root));
  }
  if (type == &TensorProto::descriptor()) {
    return printable_tensor_proto(static_cast<const TensorProto&>(root));
  }
  if (type == &NodeProto::descriptor()) return node_listing(static_cast<const NodeProto&>(root));
  const auto& model = static_cast<const ModelProto&>(root);
  ONNXWIRE_TRY(require_graph(model, arguments.operand(0)));
  return arguments.has("--functions") ? printable_model(model) : printable_graph(model.graph());
}

Status print_listing(const Message& root, const Arguments& arguments) {
  const Result<std::string> listing = listing_of(root, arguments);
  if (!listing) return fail(listing.error());
  print(*listing);
  print("\n");
  return Status::success;
}

std::optional<std::size_t> shortening(const Arguments& arguments) {
  constexpr std::size_t shown_on_terminal = 32;
  if (!is_terminal(stdout) || arguments.has("--full")) return std::nullopt;
  return shown_on_terminal;
}

Status print_text_format(const Message& root, const Arguments& arguments) {
  TextOptions options;
  options.max_depth = max_depth(arguments);
  options.guess_unknown_messages = !arguments.has("--no-guess");
  options.shorten_to = shortening(arguments);
  const Result<void> printed = print_text(root, print, options);
  return printed ? Status::success : fail(printed.error());
}

Status print_as_json(const Arguments& arguments) {
  const auto document = load_message(arguments, arguments.operand(0));
  if (!document) return fail(document.error());
  JsonOptions options;
  options.max_depth = max_depth(arguments);
  options.camel_case = arguments.has("--camel-case");
  options.drop_unknown_fields = arguments.has("--drop-unknown-fields");
  const Result<void> printed = print_json(*document, print, options);
  return printed ? Status::success : fail(printed.error());
}

Status print_syntax(const Message& root, const Arguments& arguments) {
  const OnnxSyntaxOptions options = {.max_depth = max_depth(arguments),
                                     .shorten_to = shortening(arguments),
                                     .verbatim = arguments.has("--verbatim")};
  const Result<void> printed = print_onnx_syntax(root, print, options);
  return printed ? Status::success : fail(printed.error());
}

/// For the formats that show a model, a graph or a function, and nothing else.
Status print_body(const std::string& format, const std::string& kind, const Arguments& arguments) {
  if (kind != "model" && kind != "graph" && kind != "function") {
    return fail_usage(usage_error("--format " + format + " is for a model, graph or function"));
  }
  auto document = load_message(arguments, arguments.operand(0));
  if (!document) return fail(document.error());
  return format == "dot" ? print_drawing(*document, arguments) : print_syntax(*document, arguments);
}

Status run_print(const Arguments& arguments) {
  if (arguments.value("--format") == "json") return print_as_json(arguments);
  const std::string kind = arguments.value("--as").value_or("model");
  if (const auto format = arguments.value("--format"); format == "onnxtxt" || format == "dot") {
    return print_body(*format, kind, arguments);
  }
  const bool text =
      arguments.has("--format") ? arguments.value("--format") == "text" : !has_listing(kind);
  if (!text && !has_listing(kind)) {
    return fail_usage(usage_error("--as " + kind + " prints only with --format text"));
  }
  if (arguments.has("--functions") && !text && kind != "model") {
    return fail_usage(usage_error("--functions lists only whole models"));
  }
  const auto document = load_message(arguments, arguments.operand(0));
  if (!document) return fail(document.error());
  return text ? print_text_format(*document, arguments) : print_listing(*document, arguments);
}

}  // namespace

Command print_command() {
  return {
      "print",
      {"FILE"},
      "List a model's graph, print all of a file as text, or draw it",
      {
          {"--format", "graph|text|json|onnxtxt|dot",
           "a line for each node, every field, JSON, ONNX's syntax, or a drawing for Graphviz "
           "(default: "
           "graph, if the kind has one)"},
          {"--functions", "", "list the imports, operators' domains and the model's functions too"},
          kind_flag,
          {"--full", "", "do not shorten long data in text on a terminal"},
          {"--no-guess", "", "quote unknown fields that look like messages, so they parse back"},
          {"--camel-case", "", "in JSON, write opType as protobuf does, not op_type as onnx does"},
          {"--drop-unknown-fields", "",
           "in JSON, leave out the fields that this release does not know"},
          {"--verbatim", "", "in onnxtxt, leave control characters unescaped, for onnx.parser"},
      },
      {"print model.onnx", "print model.onnx --format text > model.txtpb",
       "print input_0.pb --as tensor --format text",
       "print model.onnx --format onnxtxt > model.onnxtxt",
       "print model.onnx --format dot > model.dot",
       "extract large.onnx part.onnx --input NAME --output NAME  # to draw only a part"},
      run_print};
}

}  // namespace onnxwire::cli
