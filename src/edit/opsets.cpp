#include "edit/opsets.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/operators.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::detail {
namespace {

bool takes_the_same(const std::vector<ParameterSignature>& old,
                    const std::vector<ParameterSignature>& now) {
  if (now.size() < old.size()) return false;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const bool fits = i < old.size() ? now[i].name == old[i].name && now[i].arity == old[i].arity
                                     : now[i].arity == ParameterSignature::Arity::optional;
    if (!fits) return false;
  }
  return true;
}

bool has_the_same(const std::vector<AttributeSignature>& old,
                  const std::vector<AttributeSignature>& now) {
  std::size_t kept = 0;
  for (const AttributeSignature& attribute : now) {
    const auto was = std::find_if(old.begin(), old.end(),
                                  [&](const auto& one) { return one.name == attribute.name; });
    if (attribute.required && (was == old.end() || !was->required)) return false;
    if (was == old.end()) continue;
    const auto &before = was->default_value, &after = attribute.default_value;
    if (was->type != attribute.type || before.has_value() != after.has_value()) return false;
    if (before && after && **before != **after) return false;
    ++kept;
  }
  return kept == old.size();
}

/// Most new versions of an operator only add element types, or options whose defaults do as before.
bool keeps_its_meaning(std::string_view domain, std::string_view name, std::int64_t from,
                       std::int64_t to) {
  const auto old = Operators().find(domain, name, from), now = Operators().find(domain, name, to);
  if (!old || !now) return false;
  if (old->since_version == now->since_version) return true;
  // These changed in ways that their signatures do not show, and before opset 11 many more did.
  constexpr std::string_view changed[] = {"AveragePool", "GroupNormalization", "LpPool",
                                          "MaxPool",     "RoiAlign",           "Split"};
  if (!domain.empty() || from < 11 || to < from || now->deprecated) return false;
  return std::find(std::begin(changed), std::end(changed), name) == std::end(changed) &&
         takes_the_same(old->inputs, now->inputs) && takes_the_same(old->outputs, now->outputs) &&
         has_the_same(old->attributes, now->attributes);
}

}  // namespace

Repeated<OperatorSetIdProto> imports_around(const ModelProto& model, const Wiring& wiring,
                                            Wiring::Id scope) {
  const FunctionProto* function = wiring.function_around(scope);
  return function != nullptr ? function->opset_import() : model.opset_import();
}

std::optional<std::int64_t> imported_version(const Repeated<OperatorSetIdProto>& imports,
                                             std::string_view domain) {
  std::optional<std::int64_t> version;
  for (const OperatorSetIdProto& opset : imports) {
    if (canonical_domain(opset.domain()) == canonical_domain(domain)) version = opset.version();
  }
  return version;
}

DefaultDomain::DefaultDomain(ModelProto& model) : model_(model) {
  std::optional<std::int64_t> version = imported_version(model.opset_import(), "");
  if (model.ir_version() < 3 && !version) version = 1;  // Such a model has no imports.
  if (version) importers_.insert(nullptr);
  for (std::size_t i = 0; !version && i < model.functions().size(); ++i)
    version = imported_version(model.functions(i).opset_import(), "");
  versions_[nullptr] = version.value_or(16);  // The first whose Identity takes every kind of value.
}

std::int64_t DefaultDomain::version_in(const FunctionProto* function) {
  const auto [entry, is_new] = versions_.try_emplace(function);
  if (is_new)
    entry->second = imported_version(function->opset_import(), "").value_or(versions_[nullptr]);
  return entry->second;
}

void DefaultDomain::import_into(const FunctionProto* function) {
  const auto add_to = [&](auto& importer) {
    const std::int64_t version = version_in(function);
    OperatorSetIdProto* opset = importer.add_opset_import();
    opset->set_domain("");
    opset->set_version(version);
  };
  const auto is_spelled_empty = [](const auto& opset) { return opset.domain().empty(); };
  if (function != nullptr && importers_.insert(function).second &&
      std::none_of(function->opset_import().begin(), function->opset_import().end(),
                   is_spelled_empty)) {
    add_to(editable(*function));
  }
  if (importers_.insert(nullptr).second) add_to(model_);
}

ImportedVersions imported_versions(const Repeated<OperatorSetIdProto>& imports) {
  ImportedVersions versions;
  for (const OperatorSetIdProto& opset : imports) {
    versions[canonical_domain(opset.domain())] = opset.version();
  }
  return versions;
}

Result<void> require_same_operators(const Message& body, const FunctionTable& functions,
                                    const ImportedVersions& from, const ImportedVersions& to) {
  std::set<std::pair<std::string_view, std::string_view>> compared;
  return walk<NodeProto>(body, [&](const NodeProto& node) -> Result<void> {
    const std::string_view domain = canonical_domain(node.domain());
    const auto was = from.find(domain), is = to.find(domain);
    if (was == from.end() || is == to.end() || was->second == is->second) return {};
    if (functions.callee_of(node) || !compared.emplace(domain, node.op_type()).second) return {};
    if (keeps_its_meaning(domain, node.op_type(), was->second, is->second)) return {};
    return failure(
        ErrorCode::invalid_argument,
        {quoted_name(node.op_type()), " is written for opset ", was->second,
         domain.empty() ? "" : " of " + quoted_name(domain),
         " and may mean something else in opset ", is->second,
         ", but a model imports only one; convert first, as onnx.version_converter does"});
  });
}

void set_imports(ModelProto& model, const ImportedVersions& versions) {
  ImportedVersions missing = versions;
  for (const OperatorSetIdProto& opset : model.opset_import()) {
    const auto wanted = versions.find(canonical_domain(opset.domain()));
    if (wanted == versions.end()) continue;
    if (opset.version() != wanted->second) editable(opset).set_version(wanted->second);
    missing.erase(wanted->first);
  }
  for (const auto& [domain, version] : missing) {
    OperatorSetIdProto& opset = *model.add_opset_import();
    opset.set_domain(domain);
    opset.set_version(version);
  }
}

}  // namespace onnxwire::detail
