// Showing what the checks and shape inference find.
#pragma once

#include <string>

#include "command.hpp"
#include "onnxwire/check.hpp"

namespace onnxwire::cli {

inline constexpr Flag expansion_flag = {
    "--max-expansion", "N", "steps to spend inside functions and loops (default: 4000000)"};

std::string severity_name(const Finding& finding);

CheckReport as_warnings(CheckReport report);

/// A line for each, on standard error.
void print_findings(const CheckReport& report);

}  // namespace onnxwire::cli
