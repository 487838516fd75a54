// onnxwire repack
#include <filesystem>

#include "files.hpp"
#include "onnxwire/file_format.hpp"
#include "onnxwire/reflection.hpp"
#include "output.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return std::filesystem::equivalent(as_path(a), as_path(b), missing);
}

/// A few blanks are a well-formed message, which has no field that we know.
bool would_blank_a_model(const Message& root, const Arguments& arguments) {
  const std::string& output = arguments.operand(1);
  std::error_code missing;
  if (!list_fields(root).empty() || arguments.has("--force") ||
      !std::filesystem::is_regular_file(as_path(output), missing)) {
    return false;
  }
  const auto old = load_as(FileFormat::by_extension, output,
                           {.read_into_memory = arguments.has("--read-into-memory")});
  return old && old->root().has_graph();
}

Status run_repack(const Arguments& arguments) {
  const Result<Output> output = Output::from(arguments);
  if (!output) return fail_usage(output.error());
  const auto document = load_message(arguments, arguments.operand(0));
  if (!document) return fail(document.error());
  if (warn_if_tensor(*document, arguments, arguments.operand(0)) &&
      is_same_file(arguments.operand(0), arguments.operand(1))) {
    return fail(Error(ErrorCode::not_onnx, "refusing to rewrite it in place without --as"));
  }
  if (would_blank_a_model(*document, arguments)) {
    return fail(Error(ErrorCode::not_onnx,
                      display_name(arguments.operand(0)) +
                          " holds nothing, and would replace a model; insist with --force"));
  }
  const Result<void> written = output->write(*document);
  return written ? Status::success : fail(written.error());
}

}  // namespace

Command repack_command() {
  return {"repack",
          {"IN", "OUT"},
          "Write a file again, perhaps in another format or with its weights moved or aligned",
          with_storage_flags({kind_flag}),
          {
              "repack model.onnx aligned.onnx --align 64",
              "repack model.onnx out/model.onnx --external weights.data --shard-size 2G",
              "repack out/model.onnx single.onnx --inline",
              "repack model.txtpb model.onnx",
          },
          run_repack};
}

}  // namespace onnxwire::cli
