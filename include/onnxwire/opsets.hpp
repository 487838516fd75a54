// Which version of each domain a model or function imports.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// "" for both spellings of the default domain.
inline std::string_view canonical_domain(std::string_view domain) {
  return is_default_domain(domain) ? "" : domain;
}

/// By canonical domain.
using OpsetVersions = std::map<std::string_view, std::int64_t>;

/// Of several imports of one domain, the last counts.
ONNXWIRE_API OpsetVersions opset_versions(const Repeated<OperatorSetIdProto>& imports);

/// The same, but a model from before IR version 3, which had no imports, has opset 1.
ONNXWIRE_API OpsetVersions opset_versions(const ModelProto& model);

ONNXWIRE_API std::optional<std::int64_t> find_opset_version(
    const Repeated<OperatorSetIdProto>& imports, std::string_view domain);

/// Makes the model import these versions, and no other domains. Imports that stay keep their order.
ONNXWIRE_API void set_imports(ModelProto& model, const OpsetVersions& versions);

}  // namespace onnxwire
