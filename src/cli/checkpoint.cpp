#include "checkpoint.hpp"

#include <set>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/edit/checkpoint.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/safetensors.hpp"
#include "onnxwire/try.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

constexpr Flag partial_flag = {"--partial", "", "accept a checkpoint that fits only in part"};
constexpr Flag base_flag = {"--base", "FILE.safetensors",
                            "the checkpoint that the model was exported from, in which each weight "
                            "is found by its contents"};
constexpr Flag refer_flag = {
    "--refer-in-place", "",
    "make OUT read the checkpoint beside it, which must then never change, in place of a copy"};

void warn_of_names(const std::vector<std::string>& names, std::string_view noun,
                   std::string_view what_happened) {
  if (names.empty()) return;
  std::string text = count_of(names.size(), noun) + " " + std::string(what_happened) + ":";
  for (const std::string& name : names) text += "\n  " + escape_for_terminal(name);
  warn(text);
}

/// As in model-00002-of-00003.safetensors.
bool is_one_of_several_shards(const std::string& file) {
  const std::string name = Path(as_path(file).stem()).string();
  const std::size_t mark = name.rfind("-of-");
  if (mark == std::string::npos) return false;
  const std::string count = name.substr(mark + 4);
  return count.size() == 5 && count.find_first_not_of("0123456789") == std::string::npos &&
         count != "00001";
}

Result<void> require_files_beside(const GraphProto& checkpoint, const std::string& file,
                                  const Output& output) {
  std::set<std::string_view> locations;
  for (const TensorProto& tensor : checkpoint.initializer()) {
    if (!tensor.raw_data().empty()) {
      return Error(ErrorCode::invalid_argument, "OUT cannot refer to " + quote(file) +
                                                    " by that name; leave out --refer-in-place");
    }
    const Result<ExternalData> data = external_data_of(tensor);
    if (!data || !locations.insert(data->location).second) continue;
    const Path shard = as_path(file).parent_path() / as_path(std::string(data->location));
    if (output.lies_beside(shard.string())) continue;
    return Error(ErrorCode::invalid_argument,
                 "OUT cannot refer to " + quote(shard.string()) +
                     ", which must be in its folder, and no link; leave out --refer-in-place");
  }
  return {};
}

}  // namespace

std::vector<Flag> with_checkpoint_flags(std::vector<Flag> own) {
  own.insert(own.end(), {base_flag, partial_flag, refer_flag});
  return own;
}

Result<void> check_checkpoint_flags(const Arguments& arguments) {
  for (const Flag& flag : with_checkpoint_flags({})) {
    if (arguments.has(flag.name) && !arguments.has(set_tensors_flag.name))
      return usage_error(std::string(flag.name) + " needs --set-tensors FILE");
  }
  for (const std::string_view copying : {"--inline", "--external", "--read-into-memory", "--base"})
    ONNXWIRE_TRY(arguments.allow_one_of({refer_flag.name, copying}));
  return {};
}

Result<void> set_tensors(ModelProto& model, const std::string& file, const Arguments& arguments,
                         const Output& output, const ConversionOptions& conversion) {
  LoadOptions options = load_options(arguments);
  options.external_data.base_folder = {};  // That is the model's.
  ONNXWIRE_TRY_VALUE(const auto& checkpoint, load_safetensors(file, options));
  const bool refers = arguments.has(refer_flag.name);
  const bool is_partial = arguments.has(partial_flag.name);
  if (const std::optional<std::string> base_file = arguments.value(base_flag.name)) {
    ONNXWIRE_TRY_VALUE(const auto& base, load_safetensors(*base_file, options));
    ONNXWIRE_TRY_VALUE(const BindingReport& report,
                       set_weights(model, checkpoint->initializer(), base->initializer(),
                                   {.allow_partial = is_partial, .conversion = conversion}));
    print_to_errors("onnxwire: found " + count_of(report.bound, "weight") +
                    " in the base checkpoint\n");
    warn_of_names(report.missing, "weight", "not in the base checkpoint, and left unchanged");
    warn_of_names(report.left_over, "changed tensor", "left over in the checkpoint");
    return {};
  }
  if (refers) ONNXWIRE_TRY(require_files_beside(checkpoint, file, output));
  ONNXWIRE_TRY_VALUE(const BindingReport& report,
                     set_weights(model, checkpoint->initializer(),
                                 {.refer_in_place = refers, .allow_partial = is_partial}));
  if (!is_partial && !report.missing.empty() && is_one_of_several_shards(file)) {
    return Error(ErrorCode::invalid_argument,
                 quote(file) + " is one shard of a checkpoint, and lacks " +
                     count_of(report.missing.size(), "weight") +
                     "; give the index, whose name ends in .index.json, or add --partial");
  }
  warn_of_names(report.missing, "weight", "missing from the checkpoint, and left unchanged");
  warn_of_names(report.left_over, "tensor", "left over in the checkpoint");
  if (report.bound > 0) return {};
  return Error(ErrorCode::not_found,
               "no tensor of the checkpoint is named like a weight of the model");
}

}  // namespace onnxwire::cli
