// Finding the value that a caller means by a name.
#pragma once

#include <string_view>
#include <vector>

#include "base/name_map.hpp"
#include "graph/wiring.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Only defined values are found. Each error names what is near.
class ValueFinder {
 public:
  using Id = Wiring::Id;

  explicit ValueFinder(const Wiring& wiring) : wiring_(wiring) {}

  /// That of the main graph, or else those of its subgraphs and training, or else of functions.
  Result<std::vector<Id>> all(std::string_view name);

  /// The same, but it fails if there are several.
  Result<Id> one(std::string_view name);

  Result<Id> in_main_graph(std::string_view name);

  /// The one that `scope` sees.
  Result<Id> seen_from(Id scope, std::string_view name);

 private:
  std::vector<Id> find(std::string_view name);
  Error not_found(std::string_view name) const;

  const Wiring& wiring_;
  NameMap<std::vector<Id>> inner_values_;  // Filled when first needed.
  bool has_inner_values_ = false;
};

/// For a name that `declarations` lacks. `kind` is such as "output".
Error not_declared(const Repeated<ValueInfoProto>& declarations, std::string_view kind,
                   std::string_view name);

}  // namespace onnxwire::detail
