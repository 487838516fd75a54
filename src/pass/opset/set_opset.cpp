// Converting a whole model to another opset.
#include "onnxwire/edit/deploy.hpp"
#include "onnxwire/edit/models.hpp"
#include "onnxwire/helper/model.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "pass/opset/convert.hpp"

namespace onnxwire {
namespace conversion {
namespace {

/// Older ones broadcast by other rules, and no runtime takes them.
constexpr std::int64_t oldest_target = 7;

/// In messages, such as "opset 13".
std::string opset_words(std::string_view domain, std::int64_t version) {
  return concat({"opset ", version, domain.empty() ? "" : " of " + quoted_name(domain)});
}

Result<void> require_known_opset(std::string_view domain, std::int64_t version) {
  const bool is_standard = domain.empty() || domain == "ai.onnx.ml";
  if (!is_standard || find_min_ir_version_for({make_opsetid(domain, version)})) return {};
  return failure(ErrorCode::invalid_argument,
                 {opset_words(domain, version), " is not one that this release knows"});
}

Result<void> convert_nodes(ModelProto& model, std::string_view domain, std::int64_t version,
                           PassReport& report) {
  ONNXWIRE_TRY_VALUE(const auto& old_faults, faults_of(model));
  GraphEditor graph(model);
  ONNXWIRE_TRY_VALUE(ProvenFacts facts, ProvenFacts::find(graph));
  PassReport longer = report;
  NodeConverter converter(graph, facts, longer);
  std::set<std::int64_t> known = {version};
  for (const GraphNode& node : graph.nodes()) {
    if (canonical_domain(node.proto->domain()) != domain || node.callee != nullptr) continue;
    if (known.insert(opset_of(node)).second)
      ONNXWIRE_TRY(require_known_opset(domain, opset_of(node)));
    ONNXWIRE_TRY(converter.convert(node, opset_of(node), version));
  }
  converter.erase_spare_constants();
  graph.set_opset(domain, version);
  ONNXWIRE_TRY(graph.commit());
  for (FunctionProto& function : *model.mutable_functions()) {
    for (OperatorSetIdProto& opset : *function.mutable_opset_import()) {
      if (canonical_domain(opset.domain()) == domain) opset.set_version(version);
    }
  }
  ONNXWIRE_TRY(
      require_all_converted(model, old_faults, converter.refusals, opset_words(domain, version)));
  report = std::move(longer);
  return {};
}

}  // namespace
}  // namespace conversion

Result<void> pass::convert_opset(ModelProto& model, std::string_view domain, std::int64_t version,
                                 PassReport& report) {
  domain = canonical_domain(domain);
  const std::int64_t old = opset_versions(model).try_emplace(domain, version).first->second;
  bool is_needed = old != version;
  for (const FunctionProto& function : model.functions())
    is_needed |= find_opset_version(function.opset_import(), domain).value_or(version) != version;
  if (!is_needed) return {};
  ONNXWIRE_TRY(conversion::require_known_opset(domain, version));
  if (domain.empty() && version < old && version < conversion::oldest_target) {
    return failure(ErrorCode::invalid_argument,
                   {"a model can go down only as far as opset ", conversion::oldest_target});
  }
  if (old != version)
    report.note_changed(concat({conversion::opset_words(domain, old), " became ", version}));
  const auto convert = [&](PassReport& /*own*/) {
    return conversion::convert_nodes(model, domain, version, report);
  };
  if (!model.functions().empty()) {
    if (run_or_undo(model, convert)) return {};
    // In a call's place, the attributes and the types of a function's nodes are known.
    ONNXWIRE_TRY(inline_and_report(model, report));
  }
  return convert(report);
}

Result<PassReport> set_opset(ModelProto& model, std::int64_t version) {
  return run_or_undo(model, [&](PassReport& report) -> Result<void> {
    ONNXWIRE_TRY(conversion::require_known_opset("", version));
    const bool rises = version > opset_versions(model).try_emplace("", 0).first->second;
    const std::int64_t needed = *find_min_ir_version_for({make_opsetid("", version)});
    if (rises && model.ir_version() < needed) pass::raise_ir_version(model, needed, report);
    ONNXWIRE_TRY(pass::convert_opset(model, "", version, report));
    OpsetVersions versions = opset_versions(model);
    if (versions.try_emplace("", version).second) set_imports(model, versions);
    return {};
  });
}

}  // namespace onnxwire
