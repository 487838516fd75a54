#include "files.hpp"

#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/file_format.hpp"
#include "onnxwire/schema.hpp"
#include "onnxwire/try.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

const Descriptor& type_for(std::string_view kind) {
  if (kind == "graph") return GraphProto::descriptor();
  if (kind == "node") return NodeProto::descriptor();
  if (kind == "function") return FunctionProto::descriptor();
  if (kind == "tensor") return TensorProto::descriptor();
  if (kind == "sparse-tensor") return SparseTensorProto::descriptor();
  if (kind == "sequence") return SequenceProto::descriptor();
  if (kind == "map") return MapProto::descriptor();
  if (kind == "optional") return OptionalProto::descriptor();
  if (kind == "opset") return OperatorSetProto::descriptor();
  return ModelProto::descriptor();
}

FileFormat format_for(std::string_view choice) {
  if (choice == "binary") return FileFormat::binary;
  if (choice == "text") return FileFormat::text;
  if (choice == "json") return FileFormat::json;
  if (choice == "onnxtxt") return FileFormat::onnx_syntax;
  return FileFormat::by_extension;
}

}  // namespace

LoadOptions load_options(const Arguments& arguments) {
  LoadOptions options;
  options.max_depth = max_depth(arguments);
  options.max_memory = arguments.size("--max-memory");
  options.max_pipe_size = arguments.size("--max-pipe-size").value_or(options.max_pipe_size);
  options.read_into_memory = arguments.has("--read-into-memory");
  options.external_data.base_folder = arguments.value("--data-folder").value_or("");
  options.external_data.refuse_links = arguments.has("--refuse-links");
  for (const std::string& folder : arguments.values("--allow-folder")) {
    options.external_data.allowed_folders.emplace_back(folder);
  }
  return options;
}

std::vector<Flag> loading_flags() {
  return {
      {"--from", "binary|text|json|onnxtxt", "the format of the input (default: by its extension)"},
      {"--max-depth", "N", "levels of nesting allowed (default: 100)"},
      {"--max-memory", "BYTES",
       "memory that decoding may use (default: 16M plus 32 times the input, at most 2G)"},
      {"--max-pipe-size", "BYTES", "the most to read from a pipe (default: 8G)"},
      {"--read-into-memory", "", "copy files instead of mapping them"},
      {"--data-folder", "FOLDER", "where external data is (default: beside the model)"},
      {"--allow-folder", "FOLDER",
       "another folder that links and absolute locations may lead into; repeatable"},
      {"--refuse-links", "", "refuse data files that are symbolic or hard links"},
  };
}

Result<void> check_loading_flags(const Arguments& arguments) {
  if (arguments.size("--max-depth").value_or(0) <= highest_max_depth) return {};
  return usage_error("--max-depth can be at most " + std::to_string(highest_max_depth));
}

int max_depth(const Arguments& arguments) {
  return static_cast<int>(arguments.size("--max-depth").value_or(default_max_depth));
}

Result<Document<Message>> load_message(const Arguments& arguments, const std::string& file) {
  const Descriptor& type = type_for(arguments.value("--as").value_or("model"));
  const LoadOptions options = load_options(arguments);
  const FileFormat format = format_for(arguments.value("--from").value_or(""));
  if (file != "-") return load_as(format, type, Path(file), options);
  auto document = load_as(format, type, OpenFile{.fd = 0}, options);
  if (document) return document;
  return about(display_name(file), document.error());
}

Result<Document<ModelProto>> load_model(const Arguments& arguments, const std::string& file) {
  ONNXWIRE_TRY_VALUE(Document<Message> document, load_message(arguments, file));
  return Document<ModelProto>(std::move(document));
}

Result<void> require_graph(const ModelProto& model, const std::string& file) {
  if (model.has_graph()) return {};
  return Error(
      ErrorCode::not_onnx,
      display_name(file) +
          ": it parses but has no graph, so it is not a whole model; if it holds a tensor or "
          "another message, try `onnxwire print --as KIND`");
}

bool warn_if_tensor(const Message& root, const Arguments& arguments, const std::string& file) {
  if (arguments.has("--as") || static_cast<const ModelProto&>(root).has_graph()) return false;
  const auto leftovers = parse<TensorProto>(root.unknown_fields());
  if (!leftovers || !leftovers->root().has_data_type() || leftovers->root().has_unknown_fields())
    return false;
  warn(display_name(file) +
       " has no graph, and looks like a tensor; if it is one, add --as tensor");
  return true;
}

std::string display_name(const std::string& file) {
  return file == "-" ? "standard input" : escape_for_terminal(file);
}

void catch_interrupts_for(const std::string& file) {
  std::error_code missing;
  if (!std::filesystem::is_other(as_path(file), missing)) catch_interrupts();
}

Result<void> print_binary(const std::function<Result<void>(const Sink&)>& produce) {
  if (is_terminal(stdout)) {
    return Error(ErrorCode::io, "standard output is a terminal; redirect it, or name a file");
  }
  return produce(print);
}

Result<void> export_binary(const Message& source, const std::string& file,
                           const Arguments& arguments,
                           const std::function<Result<void>(const Sink&)>& produce) {
  if (file == "-") return print_binary(produce);
  catch_interrupts_for(file);
  const auto goes_on = [](std::uint64_t /*done*/, std::uint64_t /*total*/) {
    return !interrupted();
  };
  return write_file(file, produce,
                    {.source = &source, .force = arguments.has("--force"), .progress = goes_on});
}

bool are_in_one_folder(const std::string& a, const std::string& b) {
  std::error_code unknown;
  const auto folder_of = [&](const std::string& file) {
    return std::filesystem::absolute(as_path(file), unknown).parent_path();
  };
  return std::filesystem::equivalent(folder_of(a), folder_of(b), unknown);
}

std::filesystem::path as_path(const std::string& file) {
  return std::u8string(file.begin(), file.end());
}

}  // namespace onnxwire::cli
