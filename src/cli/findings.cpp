#include "findings.hpp"

#include <utility>

#include "advice.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {

std::string severity_name(const Finding& finding) {
  return finding.severity == Severity::error ? "error" : "warning";
}

CheckReport as_warnings(CheckReport report) {
  for (Finding& finding : report.findings) finding.severity = Severity::warning;
  report.warning_count += std::exchange(report.error_count, 0);
  return report;
}

void print_findings(const CheckReport& report) {
  for (const Finding& finding : report.findings) {
    const std::string place = finding.field_path.empty() ? "" : finding.field_path + ": ";
    print_to_errors(severity_name(finding) + ": " + place + with_flags(finding) + "\n");
  }
}

}  // namespace onnxwire::cli
