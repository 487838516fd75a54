// onnxwire check
#include "onnxwire/check.hpp"

#include "files.hpp"
#include "format.hpp"
#include "hints.hpp"
#include "onnxwire/escape.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

std::string severity_name(const Finding& finding) {
  return finding.severity == Severity::error ? "error" : "warning";
}

void print_report_json(const CheckReport& report) {
  const auto finding_json = [](const Finding& finding) {
    return json_object({{"severity", quote_for_json(severity_name(finding))},
                        {"field_path", quote_for_json(finding.field_path)},
                        {"message", quote_for_json(with_flags(finding.message))}});
  };
  print(json_object({{"passed", report.passed() ? "true" : "false"},
                     {"errors", std::to_string(report.error_count)},
                     {"warnings", std::to_string(report.warning_count)},
                     {"findings", bracketed(report.findings, finding_json)}}));
  print("\n");
}

void print_report(const CheckReport& report, const std::string& file) {
  for (const Finding& finding : report.findings) {
    const std::string place = finding.field_path.empty() ? "" : finding.field_path + ": ";
    print_to_errors(severity_name(finding) + ": " + place + with_flags(finding.message) + "\n");
  }
  const std::size_t unlisted = report.error_count + report.warning_count - report.findings.size();
  std::string verdict = display_name(file) +
                        (report.passed() ? ": ok" : ": " + count_of(report.error_count, "error"));
  if (report.warning_count != 0) verdict += ", " + count_of(report.warning_count, "warning");
  if (unlisted != 0) verdict += " (" + with_commas(unlisted) + " not listed; see --max-findings)";
  print(verdict + "\n");
}

Status run_check(const Arguments& arguments) {
  if (auto one = arguments.allow_one_of({"--verify-checksums", "--skip-data-files"}); !one)
    return fail_usage(one.error());
  const auto document = load_model(arguments, arguments.operand(0));
  if (!document) {
    const Error& error = document.error();
    if (arguments.has("--json"))
      print_report_json(
          {{{Severity::error, std::string(error.field_path()), error.message()}}, 1, 0});
    return fail(error);
  }

  CheckOptions options;
  options.skip_data_files = arguments.has("--skip-data-files");
  options.verify_checksums = arguments.has("--verify-checksums");
  options.max_findings = arguments.count("--max-findings", options.max_findings);
  options.max_depth = max_depth(arguments);
  const CheckReport report = check(document->root(), options);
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
      "List a model's structural faults (it knows no operator schemas)",
      {
          {"--json", "", "print JSON"},
          {"--verify-checksums", "", "read each data file that has a checksum, and compare"},
          {"--skip-data-files", "", "do not open data files"},
          {"--max-findings", "N", "list at most this many errors, and warnings (default: 10000)"},
      },
      {"check model.onnx", "check model.onnx --verify-checksums --json"},
      run_check};
}

}  // namespace onnxwire::cli
