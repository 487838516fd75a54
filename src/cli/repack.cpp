// onnxwire repack
#include <bit>
#include <filesystem>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/reflection.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/walk.hpp"
#include "progress_bar.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

Result<SaveOptions> save_options(const Arguments& arguments) {
  ONNXWIRE_TRY(arguments.allow_one_of({"--external", "--inline", "--keep-references"}));
  SaveOptions options;
  if (arguments.has("--external")) options.placement = DataPlacement::external;
  if (arguments.has("--inline")) options.placement = DataPlacement::all_inline;
  if (arguments.has("--keep-references")) options.placement = DataPlacement::keep_references;
  options.data_file = arguments.value("--external").value_or("");
  options.threshold = arguments.size("--threshold").value_or(options.threshold);
  options.shard_size = arguments.size("--shard-size");
  options.align = arguments.size("--align");
  options.allow_over_2gib = arguments.has("--allow-over-2gib");
  options.force = arguments.has("--force");
  options.remove_old_data = arguments.has("--remove-old-data");
  options.max_depth = max_depth(arguments);

  const bool external = options.placement == DataPlacement::external;
  if (options.align && (!std::has_single_bit(*options.align) || *options.align > highest_align)) {
    return usage_error("--align needs a power of two up to 1G");
  }
  if (options.shard_size == 0U) return usage_error("--shard-size must be more than 0");
  if (options.shard_size && !external) return usage_error("--shard-size needs --external NAME");
  if (external && arguments.operand(1) == "-")
    return usage_error("--external needs OUT to be a file");
  return options;
}

/// A standard stream has no folder, so data files cannot go along from or to it.
Result<void> refuse_data_files(const Message& root, const char* why) {
  return walk<TensorProto>(root, [&](const TensorProto& tensor) -> Result<void> {
    if (!is_external(tensor)) return {};
    const Result<ExternalData> data = external_data_of(tensor);
    if (!data) return {};
    return Error(ErrorCode::external_data, "the data file " + quote(data->location) +
                                               " cannot go along " + why + " or --keep-references");
  });
}

Result<void> write_output(const Message& root, const Arguments& arguments, SaveOptions options) {
  ProgressBar bar;
  options.progress = [&](std::uint64_t done, std::uint64_t total) {
    bar.show(done, total);
    return !interrupted();
  };
  const std::string& output = arguments.operand(1);
  const bool piped_in = arguments.operand(0) == "-" && !arguments.has("--data-folder");
  if (options.placement == DataPlacement::automatic && piped_in != (output == "-")) {
    const char* why = piped_in ? "from standard input; choose --data-folder"
                               : "to standard output; choose --inline";
    ONNXWIRE_TRY(refuse_data_files(root, why));
  }
  if (output != "-") {
    catch_interrupts_for(output);
    return save(root, output, options);
  }
  return print_binary([&](const Sink& sink) { return serialize_to(root, sink, options); });
}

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
  const auto old = load(output, {.read_into_memory = arguments.has("--read-into-memory")});
  return old && old->root().has_graph();
}

Status run_repack(const Arguments& arguments) {
  const Result<SaveOptions> options = save_options(arguments);
  if (!options) return fail_usage(options.error());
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
  const Result<void> written = write_output(document->root(), arguments, *options);
  return written ? Status::success : fail(written.error());
}

}  // namespace

Command repack_command() {
  return {
      "repack",
      {"IN", "OUT"},
      "Write a file again, perhaps with its weights moved or aligned",
      {
          kind_flag,
          {"--from", "binary|text", "the format of IN (default: binary)"},
          {"--align", "N",
           "start each weight at a multiple of N (default: 4096 in data files, none inline)"},
          {"--external", "NAME", "move weights to the data file NAME, beside OUT"},
          {"--inline", "", "move external data into OUT"},
          {"--keep-references", "", "leave references to data files as they are, wherever OUT is"},
          {"--threshold", "BYTES", "leave smaller tensors inline and unaligned (default: 1K)"},
          {"--shard-size", "BYTES", "split the data into files of at most this size"},
          {"--allow-over-2gib", "", "allow an OUT that other ONNX readers cannot open"},
          {"--remove-old-data", "", "remove the data files that only the replaced OUT used"},
          force_flag,
      },
      {
          "repack model.onnx aligned.onnx --align 64",
          "repack model.onnx out/model.onnx --external weights.data --shard-size 2G",
          "repack out/model.onnx single.onnx --inline",
          "repack model.txtpb model.onnx --from text",
      },
      run_repack};
}

}  // namespace onnxwire::cli
