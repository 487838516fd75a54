#include "deploy.hpp"

#include "format.hpp"
#include "onnxwire/helper/model.hpp"
#include "onnxwire/try.hpp"
#include "sizes.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

constexpr Flag convert_io_flag = {"--convert-io", "",
                                  "with --compute-in, narrow the inputs and outputs too"};
constexpr Flag keep_flag = {
    "--keep-float", "NAME",
    "with --compute-in, a node, its output or an operator that stays FLOAT; repeatable"};

Result<std::int64_t> parse_version(const GivenFlag& given) {
  Result<std::int64_t> version = parse_dimension(given.value);
  if (version) return version;
  return usage_error(std::string(given.name) + " takes a whole number, not " + quote(given.value));
}

std::string entry_lines(std::string_view verb, const std::vector<PassReport::Entry>& entries) {
  constexpr std::size_t most_named = 3;
  std::string text;
  for (const auto& [what, names] : entries) {
    text += "  " + std::string(verb) + ": " + what;
    for (std::size_t i = 0; i < std::min(names.size(), most_named); ++i)
      text += (i == 0 ? " (" + with_commas(names.size()) + "): " : ", ") + quote(names[i]);
    text += names.size() > most_named ? " and more\n" : "\n";
  }
  return text;
}

}  // namespace

std::vector<Flag> with_precision_flags(std::vector<Flag> own) {
  own.insert(own.end(), {convert_io_flag, keep_flag});
  return own;
}

Result<void> check_deploy_flags(const Arguments& arguments) {
  for (const Flag& flag : with_precision_flags({})) {
    if (arguments.has(flag.name) && !arguments.has("--compute-in"))
      return usage_error(std::string(flag.name) + " needs --compute-in");
  }
  std::int64_t opset = 1, ir_version = IR_VERSION;
  for (const GivenFlag& given : arguments.flags()) {
    if (given.name == "--set-batch") ONNXWIRE_TRY(parse_batch(given.value));
    if (given.name != "--set-opset" && given.name != "--set-ir-version") continue;
    ONNXWIRE_TRY_VALUE((given.name == "--set-opset" ? opset : ir_version), parse_version(given));
  }
  // Each of the two steps would otherwise undo the other.
  const std::int64_t needed = find_min_ir_version_for({make_opsetid("", opset)}).value_or(0);
  if (needed <= ir_version || !arguments.has("--set-opset")) return {};
  return usage_error("opset " + std::to_string(opset) + " needs IR version " +
                     std::to_string(needed) + " or later");
}

PrecisionOptions precision_options(const Arguments& arguments,
                                   const ConversionOptions& conversion) {
  return {arguments.has(convert_io_flag.name), arguments.values(keep_flag.name), conversion};
}

Result<Dim> parse_batch(std::string_view typed) {
  const std::string text = trimmed(typed);
  if (!text.empty() && text.find_first_of("0123456789+-.?") != 0) return Dim(text);
  const Result<std::int64_t> size = parse_dimension(text);
  if (size && *size > 0) return Dim(*size);
  return usage_error("--set-batch takes a name, or a size of 1 or more, not " + quote(typed));
}

Result<void> print_pass_report(std::string_view flag, const Result<PassReport>& report) {
  if (!report) return report.error();
  std::string text = "onnxwire: " + std::string(flag) + ": ";
  text += report->changed.empty() && report->nodes_before == report->nodes_after
              ? "nothing changed"
              : count_of(report->nodes_before, "node") + " before, " +
                    with_commas(report->nodes_after) + " after";
  print_to_errors(text + "\n" + entry_lines("changed", report->changed) +
                  entry_lines("left", report->left));
  return {};
}

}  // namespace onnxwire::cli
