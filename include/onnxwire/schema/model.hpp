// The model and what stands beside its graph.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/enum_values.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire {

/// The versions of the file format. `IR_VERSION` is the newest that this release knows.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the schema names the first value so.
enum Version : int { ONNXWIRE_IR_VERSIONS(ONNXWIRE_ENUMERATOR) };
ONNXWIRE_ENUM_TABLE(Version, "Version", ONNXWIRE_IR_VERSIONS);

/// The standard operators' domain has two spellings.
constexpr bool is_default_domain(std::string_view domain) noexcept {
  return domain.empty() || domain == "ai.onnx";
}

#include "onnxwire/schema/model.inc"

}  // namespace onnxwire
