#include "onnxwire/opsets.hpp"

namespace onnxwire {

OpsetVersions opset_versions(const Repeated<OperatorSetIdProto>& imports) {
  OpsetVersions versions;
  for (const OperatorSetIdProto& opset : imports)
    versions[canonical_domain(opset.domain())] = opset.version();
  return versions;
}

void set_imports(ModelProto& model, const OpsetVersions& versions) {
  model.mutable_opset_import()->erase_if([&](const OperatorSetIdProto& opset) {
    return !versions.contains(canonical_domain(opset.domain()));
  });
  OpsetVersions missing = versions;
  for (OperatorSetIdProto& opset : *model.mutable_opset_import()) {
    const std::string_view domain = canonical_domain(opset.domain());
    if (opset.version() != versions.at(domain)) opset.set_version(versions.at(domain));
    missing.erase(domain);
  }
  for (const auto& [domain, version] : missing) {
    OperatorSetIdProto& opset = *model.add_opset_import();
    opset.set_domain(domain);
    opset.set_version(version);
  }
}

}  // namespace onnxwire
