// The library's errors name its options. The command adds the flags that stand for them.
#pragma once

#include <string>
#include <string_view>

namespace onnxwire::cli {

/// `message` with the flag in brackets after each option that it advises.
std::string with_flags(std::string_view message);

}  // namespace onnxwire::cli
