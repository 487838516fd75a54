// The types of the main graph's values, for those that become inputs or outputs.
#pragma once

#include <optional>
#include <vector>

#include "graph/wiring.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/shapes.hpp"

namespace onnxwire::detail {

class ValueTypes {
 public:
  ValueTypes(const ModelProto& model, const Wiring& wiring) : model_(model), wiring_(wiring) {}

  /// Fills an empty declaration with the value's name and the best type there is: a declared one
  /// that has a shape, its constant's, an inferred one, or any declared one. Fails if there is
  /// none.
  Result<void> declare(Wiring::Id value, ValueInfoProto& result);

 private:
  const ModelProto& model_;
  const Wiring& wiring_;
  std::vector<const ValueInfoProto*> declarations_;  // By value. Filled when first needed.
  std::optional<InferredShapes> inferred_;           // Likewise.
};

}  // namespace onnxwire::detail
