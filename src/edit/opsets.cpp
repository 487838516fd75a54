#include "edit/opsets.hpp"

#include <algorithm>

#include "edit/in_place.hpp"
#include "graph/function_table.hpp"

namespace onnxwire::detail {

Repeated<OperatorSetIdProto> imports_around(const ModelProto& model, const Wiring& wiring,
                                            Wiring::Id scope) {
  const FunctionProto* function = wiring.scope(wiring.scope(scope).outermost).function;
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

std::int64_t default_domain_version(const ModelProto& model, const FunctionProto* function) {
  if (function != nullptr) {
    if (const auto own = imported_version(function->opset_import(), "")) return *own;
  }
  if (const auto version = imported_version(model.opset_import(), "")) return *version;
  if (model.ir_version() < 3) return 1;  // Such a model has no imports.
  for (const FunctionProto& other : model.functions()) {
    if (const auto version = imported_version(other.opset_import(), "")) return *version;
  }
  return 16;  // The first whose Identity takes every kind of value.
}

void import_default_domain(ModelProto& model, const FunctionProto* function) {
  const auto add_to = [&](auto& importer) {
    const std::int64_t version = default_domain_version(model, function);
    OperatorSetIdProto* opset = importer.add_opset_import();
    opset->set_domain("");
    opset->set_version(version);
  };
  const auto is_spelled_empty = [](const auto& opset) { return opset.domain().empty(); };
  if (function != nullptr && std::ranges::none_of(function->opset_import(), is_spelled_empty)) {
    add_to(editable(*function));
  }
  if (model.ir_version() >= 3 && !imported_version(model.opset_import(), "")) add_to(model);
}

}  // namespace onnxwire::detail
