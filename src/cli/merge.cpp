// onnxwire merge
#include "editing.hpp"
#include "files.hpp"
#include "onnxwire/edit/models.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

/// References that are kept as they are lead into one folder, where the other model's would find
/// the wrong files.
Result<void> require_one_data_folder(const ModelProto& first, const ModelProto& second,
                                     const Arguments& arguments) {
  const auto has_data_files = [](const ModelProto& model) {
    return !walk<TensorProto>(model,
                              [](const TensorProto& tensor) { return !is_external(tensor); });
  };
  if (!arguments.has("--keep-references") || arguments.has("--data-folder") ||
      !has_data_files(first) || !has_data_files(second))
    return {};
  const std::string &a = arguments.operand(0), &b = arguments.operand(1);
  if (a != "-" && b != "-" && are_in_one_folder(a, b)) return {};
  return Error(ErrorCode::external_data,
               "the models have data files in different folders, so --keep-references would give "
               "one the other's weights");
}

Status run_merge(const Arguments& arguments) {
  if (arguments.operand(0) == "-" && arguments.operand(1) == "-") {
    return fail_usage(usage_error("only one file can be standard input"));
  }
  MergeOptions options;
  options.first_prefix = arguments.value("--prefix-a").value_or("");
  options.second_prefix = arguments.value("--prefix-b").value_or("");
  options.shared_inputs = arguments.values("--share");
  options.on_note = warn;
  for (const GivenFlag& flag : arguments.flags()) {
    if (flag.name == "--connect") options.connections.push_back({flag.value, flag.second_value});
  }
  return edit_and_write(
      arguments, [&](ModelProto& first, const Output& /*output*/) -> Result<void> {
        ONNXWIRE_TRY_VALUE(const auto& second, load_for_names(arguments, arguments.operand(1)));
        ONNXWIRE_TRY(require_one_data_folder(first, second, arguments));
        return merge(first, second, options);
      });
}

}  // namespace

Command merge_command() {
  return {
      "merge",
      {"A", "B", "OUT"},
      "Join two models, feeding outputs of the first to inputs of the second",
      with_storage_flags({
          {"--connect", "OUTPUT INPUT",
           "feed A's OUTPUT to B's INPUT, named without prefixes; repeatable"},
          {"--share", "INPUT", "make one of an input that both have; takes * and ?; repeatable"},
          {"--prefix-a", "TEXT", "put this before the names of A's values and nodes"},
          {"--prefix-b", "TEXT", "the same for B"},
      }),
      {"merge backbone.onnx head.onnx whole.onnx --connect features features",
       "merge a.onnx b.onnx both.onnx --prefix-a a_ --prefix-b b_"},
      run_merge};
}

}  // namespace onnxwire::cli
