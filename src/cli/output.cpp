#include "output.hpp"

#include <algorithm>
#include <bit>

#include "alignment.hpp"
#include "files.hpp"
#include "format.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/file_format.hpp"
#include "onnxwire/try.hpp"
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
  if (external && arguments.operands().back() == "-")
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

/// The file that was asked for may not be written, if there are shards or no weight moves. One from
/// before would then pass for it.
Result<void> save_as_checkpoint(const Message& root, const std::string& output,
                                const SaveOptions& options) {
  const std::filesystem::path single = as_path(output).parent_path() / as_path(options.data_file);
  std::error_code missing;
  const auto before = std::filesystem::last_write_time(single, missing);
  ONNXWIRE_TRY(save_as(FileFormat::by_extension, root, output, options));
  if (std::filesystem::last_write_time(single, missing) == before && !missing) {
    warn(quote(options.data_file) + " is from an earlier save, and the model does not use it");
  }
  return {};
}

}  // namespace

std::vector<Flag> with_storage_flags(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {
          {"--align", "N",
           "start each weight at a multiple of N (default: 4096 in data files, and inline none, or "
           "what an edited model has)"},
          {"--external", "NAME",
           "move weights to the data file NAME, beside OUT; NAME.safetensors has that format"},
          {"--inline", "", "move external data into OUT"},
          {"--keep-references", "", "leave references to data files as they are, wherever OUT is"},
          {"--threshold", "BYTES", "leave smaller tensors inline and unaligned (default: 1K)"},
          {"--shard-size", "BYTES", "split the data into files of at most this size"},
          {"--allow-over-2gib", "", "allow an OUT that other ONNX readers cannot open"},
          {"--remove-old-data", "", "remove the data files that only the replaced OUT used"},
          force_flag,
      });
  return own;
}

Result<Output> Output::from(const Arguments& arguments) {
  ONNXWIRE_TRY_VALUE(const SaveOptions& options, save_options(arguments));
  return Output(arguments, options);
}

void Output::keep_alignment_of(const ModelProto& loaded) {
  // A text has no place for padding, and safetensors only in tensors that its other readers see.
  const bool can_pad = format_of(arguments_->operands().back()) == FileFormat::binary &&
                       !is_safetensors_name(options_.data_file);
  if (!can_pad || options_.align) return;
  std::error_code unknown;
  const std::uint64_t size = std::filesystem::file_size(as_path(arguments_->operand(0)), unknown);
  keep_alignment(loaded, unknown ? std::nullopt : std::optional(size),
                 !arguments_->has("--threshold"), options_);
}

Result<void> Output::write(const Message& root) const {
  const Arguments& arguments = *arguments_;
  SaveOptions options = options_;
  ProgressBar bar;
  options.progress = [&](std::uint64_t done, std::uint64_t total) {
    bar.show(done, total);
    return !interrupted();
  };
  const std::string& output = arguments.operands().back();
  const bool piped_in =
      std::count(arguments.operands().begin(), arguments.operands().end() - 1, "-") > 0 &&
      !arguments.has("--data-folder");
  if (options.placement == DataPlacement::automatic && piped_in != (output == "-")) {
    const char* why = piped_in ? "from standard input; choose --data-folder"
                               : "to standard output; choose --inline";
    ONNXWIRE_TRY(refuse_data_files(root, why));
  }
  if (output != "-") {
    catch_interrupts_for(output);
    if (is_safetensors_name(options.data_file)) return save_as_checkpoint(root, output, options);
    return save_as(FileFormat::by_extension, root, output, options);
  }
  return print_binary([&](const Sink& sink) { return serialize_to(root, sink, options); });
}

bool Output::lies_beside(const std::string& file) const {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const std::string& output = arguments_->operands().back();
  return output != "-" && !fs::is_other(as_path(output), unknown) &&
         !fs::is_symlink(as_path(file), unknown) &&
         fs::hard_link_count(as_path(file), unknown) == 1 && are_in_one_folder(file, output);
}

Path Output::scratch_folder() const {
  const std::string& output = arguments_->operands().back();
  std::error_code unknown;
  if (output == "-" || std::filesystem::is_other(as_path(output), unknown)) {
    return std::filesystem::temp_directory_path(unknown);
  }
  return std::filesystem::weakly_canonical(std::filesystem::absolute(as_path(output), unknown),
                                           unknown)
      .parent_path();
}

}  // namespace onnxwire::cli
