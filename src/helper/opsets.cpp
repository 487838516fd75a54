#include "onnxwire/opsets.hpp"

#include "onnxwire/helper/model.hpp"

namespace onnxwire {

OpsetVersions opset_versions(const Repeated<OperatorSetIdProto>& imports) {
  OpsetVersions versions;
  for (const OperatorSetIdProto& opset : imports)
    versions[canonical_domain(opset.domain())] = opset.version();
  return versions;
}

OpsetVersions opset_versions(const ModelProto& model) {
  if (model.ir_version() < 3 && model.opset_import().empty()) return {{"", 1}};
  return opset_versions(model.opset_import());
}

std::optional<std::int64_t> find_opset_version(const Repeated<OperatorSetIdProto>& imports,
                                               std::string_view domain) {
  std::optional<std::int64_t> last;
  for (const OperatorSetIdProto& opset : imports) {
    if (canonical_domain(opset.domain()) == canonical_domain(domain)) last = opset.version();
  }
  return last;
}

std::optional<std::int64_t> find_opset_version(const ModelProto& model, std::string_view domain) {
  return find_opset_version(model.opset_import(), domain);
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
