// The types of the main graph's values, for those that become inputs or outputs.
#pragma once

#include <optional>
#include <vector>

#include "graph/wiring.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

class ValueTypes {
 public:
  ValueTypes(const ModelProto& model, const Wiring& wiring) : model_(model), wiring_(wiring) {}

  /// The value's name with the best type there is: its constant's, a declared one that has a shape,
  /// an inferred one, or any declared one. Fails if there is none. The model must be as it was.
  Result<Document<ValueInfoProto>> declare(Wiring::Id value);

 private:
  const ModelProto& model_;
  const Wiring& wiring_;
  std::vector<const ValueInfoProto*> declarations_;  // By value. Filled when first needed.
};

}  // namespace onnxwire::detail
