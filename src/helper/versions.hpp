// Which IR version goes with an operator set.
#pragma once

#include <cstdint>
#include <string_view>

namespace onnxwire::detail {

/// The lowest IR version that has the operator set: 3 for a domain that is not ONNX's own, and
/// `IR_VERSION` for a version newer than this release.
std::int64_t default_ir_version_for(std::string_view domain, std::int64_t version);

}  // namespace onnxwire::detail
