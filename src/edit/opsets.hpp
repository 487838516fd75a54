// The operator sets that an edit has to add, or to reconcile.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "graph/wiring.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

/// Those of the function that `scope` lies in, or else the model's.
Repeated<OperatorSetIdProto> imports_around(const ModelProto& model, const Wiring& wiring,
                                            Wiring::Id scope);

/// Of the last import of the domain, in either spelling.
std::optional<std::int64_t> imported_version(const Repeated<OperatorSetIdProto>& imports,
                                             std::string_view domain);

/// The version of the default domain in `function`, or in the model if that is null. Where there is
/// none yet, it is the one that `import_default_domain` would add.
std::int64_t default_domain_version(const ModelProto& model, const FunctionProto* function);

/// Makes sure that a node whose domain is "" may stand in `function`, or else in the model.
void import_default_domain(ModelProto& model, const FunctionProto* function);

}  // namespace onnxwire::detail
