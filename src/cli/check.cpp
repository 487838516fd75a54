// onnxwire check
#include "onnxwire/check.hpp"

#include "advice.hpp"
#include "files.hpp"
#include "findings.hpp"
#include "format.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/shapes.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

void print_report_json(const CheckReport& report) {
  const auto finding_json = [](const Finding& finding) {
    return json_object({{"severity", quote_for_json(severity_name(finding))},
                        {"field_path", quote_for_json(finding.field_path)},
                        {"message", quote_for_json(with_flags(finding))}});
  };
  print(json_object({{"passed", report.passed() ? "true" : "false"},
                     {"errors", std::to_string(report.error_count)},
                     {"warnings", std::to_string(report.warning_count)},
                     {"findings", bracketed(report.findings, finding_json)}}));
  print("\n");
}

void print_report(const CheckReport& report, const std::string& file) {
  print_findings(report);
  const std::size_t unlisted = report.error_count + report.warning_count - report.findings.size();
  std::string verdict = display_name(file) +
                        (report.passed() ? ": ok" : ": " + count_of(report.error_count, "error"));
  if (report.warning_count != 0) verdict += ", " + count_of(report.warning_count, "warning");
  if (unlisted != 0) verdict += " (" + with_commas(unlisted) + " not listed; see --max-findings)";
  print(verdict + "\n");
}

CheckReport check_operators(const ModelProto& model, const CheckOptions& structural,
                            const Arguments& arguments) {
  ShapeOptions options;
  options.skip_data_files = structural.skip_data_files;
  options.max_findings = structural.max_findings;
  options.max_expansion = arguments.size(expansion_flag.name).value_or(options.max_expansion);
  const Result<InferredShapes> shapes = infer_shapes(model, options);
  CheckReport report = shapes
                           ? shapes->report()
                           : CheckReport{{{Severity::error, "", with_flags(shapes.error())}}, 1, 0};
  // Runtimes put operators of their own in the default domain, and forgive wrong declarations.
  return arguments.has("--full") ? report : as_warnings(std::move(report));
}

void add_findings(CheckReport& report, const CheckReport& more, std::size_t most_listed) {
  std::size_t errors = report.error_count;
  std::size_t warnings = report.warning_count;
  for (const Finding& finding : more.findings) {
    if ((finding.severity == Severity::error ? errors : warnings)++ < most_listed)
      report.findings.push_back(finding);
  }
  report.error_count += more.error_count;
  report.warning_count += more.warning_count;
}

Status run_check(const Arguments& arguments) {
  if (auto one = arguments.allow_one_of({"--verify-checksums", "--skip-data-files"}); !one)
    return fail_usage(one.error());
  const auto document = load_model(arguments, arguments.operand(0));
  if (!document) {
    const Error& error = document.error();
    if (arguments.has("--json"))
      print_report_json(
          {{{Severity::error, std::string(error.field_path()), with_flags(error)}}, 1, 0});
    return fail(error);
  }

  CheckOptions options;
  options.skip_data_files = arguments.has("--skip-data-files");
  options.verify_checksums = arguments.has("--verify-checksums");
  options.max_findings = arguments.count("--max-findings", options.max_findings);
  options.max_depth = max_depth(arguments);
  CheckReport report = check(document->root(), options);
  add_findings(report, check_operators(document->root(), options, arguments), options.max_findings);
  if (arguments.has("--json")) {
    print_report_json(report);
  } else {
    print_report(report, arguments.operand(0));
  }
  return report.passed() ? Status::success : Status::failure;
}

}  // namespace

Command check_command() {
  return {
      "check",
      {"FILE"},
      "List a model's faults: in its structure, operators, types and shapes",
      {
          {"--json", "", "print JSON"},
          {"--full", "", "make faults in operators, types and shapes errors, not warnings"},
          {"--verify-checksums", "", "read each data file that has a checksum, and compare"},
          {"--skip-data-files", "", "do not open data files"},
          {"--max-findings", "N", "list at most this many errors, and warnings (default: 10000)"},
          expansion_flag,
      },
      {"check model.onnx", "check model.onnx --full", "check model.onnx --verify-checksums --json"},
      run_check};
}

}  // namespace onnxwire::cli
