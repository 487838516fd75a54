#include "onnxwire/opsets.hpp"

namespace onnxwire {

OpsetVersions opset_versions(const Repeated<OperatorSetIdProto>& imports) {
  OpsetVersions versions;
  for (const OperatorSetIdProto& opset : imports)
    versions[canonical_domain(opset.domain())] = opset.version();
  return versions;
}

}  // namespace onnxwire
