// onnxwire diff
#include "onnxwire/diff.hpp"

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/detach_names.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

Status run_diff(const Arguments& arguments) {
  if (arguments.operand(0) == "-" && arguments.operand(1) == "-") {
    return fail_usage(usage_error("only one file can be standard input"));
  }
  const auto load_side = [&](std::size_t operand) {
    auto document = load_message(arguments, arguments.operand(operand));
    if (document && arguments.has("--by-name")) detach_names(*document);
    return document;
  };
  const auto a = load_side(0);
  if (!a) return fail(a.error());
  const auto b = load_side(1);
  if (!b) return fail(b.error());

  warn_if_tensor(*a, arguments, arguments.operand(0));

  DiffOptions options;
  options.max_differences = arguments.count("--max-differences", options.max_differences);
  options.max_depth = max_depth(arguments);
  options.by_name = arguments.has("--by-name");
  const Result<DiffReport> report = diff(*a, *b, options);
  if (!report) return fail(report.error());
  for (const auto& [path, message] : report->differences) {
    if (!path.empty()) print(path + ": ");
    print(message + "\n");
  }
  if (const std::size_t unlisted = report->difference_count - report->differences.size();
      unlisted != 0) {
    print("... and " + with_commas(unlisted) + " more; see --max-differences\n");
  }
  return report->same() ? Status::success : Status::failure;
}

}  // namespace

Command diff_command() {
  return {"diff",
          {"A", "B"},
          "List differences by field path, comparing tensors by content",
          {kind_flag,
           {"--by-name", "", "match nodes, weights and the like by name, in any order"},
           {"--max-differences", "N", "list at most this many (default: 10000)"}},
          {"diff model.onnx repacked.onnx", "diff model.onnx edited.onnx --by-name",
           "diff expected.pb actual.pb --as tensor"},
          run_diff};
}

}  // namespace onnxwire::cli
