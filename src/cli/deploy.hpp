// The steps of `edit` that take a model to a runtime, and printing what they did.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "onnxwire/edit/deploy.hpp"

namespace onnxwire::cli {

/// `own`, followed by the flags that go with `--compute-in`.
std::vector<Flag> with_precision_flags(std::vector<Flag> own);

/// Fails with a usage error.
Result<void> check_deploy_flags(const Arguments& arguments);

PrecisionOptions precision_options(const Arguments& arguments, const ConversionOptions& conversion);

/// A size, or a name that does not look like a number.
Result<Dim> parse_batch(std::string_view typed);

/// Prints the report on standard error, under the step's flag, or gives its error.
Result<void> print_pass_report(std::string_view flag, const Result<PassReport>& report);

}  // namespace onnxwire::cli
