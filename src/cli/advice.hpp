// The library's advice, in the names of the command's flags.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/check.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::cli {

/// Empty if the command has no such flag.
std::string_view advice_in_flags(Advice advice);

inline std::string with_flags(const Error& error) {
  return error.message_with(advice_in_flags(error.advice()));
}

inline std::string with_flags(const Finding& finding) {
  return finding.message_with(advice_in_flags(finding.advice));
}

}  // namespace onnxwire::cli
