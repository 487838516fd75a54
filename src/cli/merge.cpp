// onnxwire merge
#include "editing.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/edit/models.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

Status run_merge(const Arguments& arguments) {
  if (arguments.operand(0) == "-" && arguments.operand(1) == "-") {
    return fail_usage(usage_error("only one file can be standard input"));
  }
  MergeOptions options;
  options.first_prefix = arguments.value("--prefix-a").value_or("");
  options.second_prefix = arguments.value("--prefix-b").value_or("");
  for (const GivenFlag& flag : arguments.flags()) {
    if (flag.name == "--connect") options.connections.push_back({flag.value, flag.second_value});
  }
  return edit_and_write(
      arguments, [&](ModelProto& first, const Output& /*output*/) -> Result<void> {
        ONNXWIRE_TRY_VALUE(const auto& second, load_for_names(arguments, arguments.operand(1)));
        return merge(first, second, options);
      });
}

}  // namespace

Command merge_command() {
  return {"merge",
          {"A", "B", "OUT"},
          "Join two models, feeding outputs of the first to inputs of the second",
          with_storage_flags({
              {"--connect", "OUTPUT INPUT",
               "feed A's OUTPUT to B's INPUT, named without prefixes; repeatable"},
              {"--prefix-a", "TEXT", "put this before the names of A's values and nodes"},
              {"--prefix-b", "TEXT", "the same for B"},
          }),
          {"merge backbone.onnx head.onnx whole.onnx --connect features features",
           "merge a.onnx b.onnx both.onnx --prefix-a a_ --prefix-b b_"},
          run_merge};
}

}  // namespace onnxwire::cli
