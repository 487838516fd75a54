#include "compose/merge_versions.hpp"

#include <algorithm>

#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/model.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail {
namespace {

/// Those of the model, and then those that only its functions import.
OpsetVersions all_imports(const ModelProto& model) {
  OpsetVersions versions = opset_versions(model);
  for (const FunctionProto& function : model.functions())
    versions.merge(opset_versions(function.opset_import()));
  return versions;
}

/// Converts `second` to the first opset from `wanted` on that can express it, and gives that.
Result<std::int64_t> convert_second(Document<ModelProto>& second, std::string_view domain,
                                    std::int64_t wanted, std::int64_t own, std::string& why_not) {
  constexpr std::int64_t most_tries = 32;
  for (std::int64_t version = wanted;; version = own - version > most_tries ? own : version + 1) {
    const Result<PassReport> converted = run_or_undo(second, [&](PassReport& report) {
      return pass::convert_opset(second, domain, version, report);
    });
    if (converted) return version;
    if (version >= own || converted.error().code() != ErrorCode::invalid_argument)
      return about("the second model", converted.error());
    if (version == wanted) why_not = converted.error().cause();
  }
}

/// The first model's, unless the second or the opsets that are new to the first need more.
std::pair<std::int64_t, std::string> ir_version_for(const ModelProto& first,
                                                    const ModelProto& second,
                                                    const OpsetVersions& new_opsets) {
  std::map<std::string, std::int64_t> needs = pass::find_ir_needs(second);
  if (second.ir_version() >= 4 && !second.graph().initializer().empty()) needs["a weight"] = 4;
  for (const auto& [domain, version] : new_opsets) {
    needs[concat({"opset ", version, domain.empty() ? "" : " of " + quoted_name(domain)})] =
        find_min_ir_version_for({make_opsetid(domain, version)}, true).value_or(3);
  }
  if (second.ir_version() > IR_VERSION) needs["a newer model"] = second.ir_version();
  std::pair<std::int64_t, std::string> highest = {first.ir_version(), ""};
  for (const auto& [what, version] : needs) {
    // The second model has run with its own version, whatever it holds.
    const std::int64_t needed = std::min(version, second.ir_version());
    if (needed > highest.first) highest = {needed, what};
  }
  return highest;
}

}  // namespace

Result<void> settle_versions(ModelProto& first, Document<ModelProto>& second,
                             std::vector<std::string>& notes) {
  PassReport unused;
  OpsetVersions merged = opset_versions(first), new_opsets;
  const OpsetVersions ours = all_imports(first);
  const Document<ModelProto> original = second->clone();  // It holds the domains' names.
  for (const auto& [domain, own] : all_imports(original)) {
    const auto known = ours.find(domain);
    const std::int64_t wanted = known != ours.end() ? known->second : own;
    std::string why_not;
    ONNXWIRE_TRY_VALUE(merged[domain], convert_second(second, domain, wanted, own, why_not));
    if (known == ours.end() || merged[domain] != wanted) new_opsets[domain] = merged[domain];
    if (const Result<void> raised = pass::convert_opset(first, domain, merged[domain], unused);
        !raised)
      return about("the first model", raised.error());
    if (merged[domain] == wanted) continue;
    notes.push_back(concat({"the result has opset ", merged[domain], ", not the first model's ",
                            wanted, ", as in the second model ", why_not}));
  }

  const auto [ir_version, reason] = ir_version_for(first, second, new_opsets);
  if (!reason.empty()) {
    notes.push_back(concat({"the result has IR version ", ir_version, ", not the first model's ",
                            first.ir_version(), ", which lacks ", reason}));
  }
  pass::raise_ir_version(first, ir_version, unused);
  pass::raise_ir_version(second, ir_version, unused);
  if (ir_version >= 3) set_imports(first, merged);
  return {};
}

}  // namespace onnxwire::detail
