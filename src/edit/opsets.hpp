// The operator sets that an edit has to add, or to reconcile.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "graph/function_table.hpp"
#include "graph/wiring.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

/// Those of the function that `scope` lies in, or else the model's.
Repeated<OperatorSetIdProto> imports_around(const ModelProto& model, const Wiring& wiring,
                                            Wiring::Id scope);

/// Of the last import of the domain, in either spelling.
std::optional<std::int64_t> imported_version(const Repeated<OperatorSetIdProto>& imports,
                                             std::string_view domain);

/// The imports of the default domain, for an edit that adds standard nodes. It reads each list of
/// imports once. In both methods, a null `function` means the model itself.
class DefaultDomain {
 public:
  explicit DefaultDomain(ModelProto& model);

  /// Where there is no import yet, it is the version that `import_into` would add.
  std::int64_t version_in(const FunctionProto* function);

  /// Makes sure that a node whose domain is "" may stand there.
  void import_into(const FunctionProto* function);

 private:
  ModelProto& model_;
  std::map<const FunctionProto*, std::int64_t> versions_;
  std::set<const FunctionProto*> importers_;
};

/// By domain, with the default one spelled "".
using ImportedVersions = std::map<std::string_view, std::int64_t>;

ImportedVersions imported_versions(const Repeated<OperatorSetIdProto>& imports);

/// Fails unless each node at or below `body` means the same under the versions `to` as under
/// `from`. Calls of `functions` mean the same under any.
Result<void> require_same_operators(const Message& body, const FunctionTable& functions,
                                    const ImportedVersions& from, const ImportedVersions& to);

/// Makes the model import these versions, and leaves its other imports alone.
void set_imports(ModelProto& model, const ImportedVersions& versions);

}  // namespace onnxwire::detail
