// The best type that is known for a value, as an input or output needs one.
#pragma once

#include <optional>

#include "onnxwire/graph_index.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/shapes.hpp"

namespace onnxwire {

/// The type and shape of the value's initializer or Constant, as a tensor without data. Nothing if
/// it has neither.
ONNXWIRE_API std::optional<Document<TensorProto>> outline_of(const GraphValue& weight);

class ONNXWIRE_API ValueTypes {
 public:
  /// It infers the model's shapes once, when they are first needed.
  explicit ValueTypes(const ModelProto& model ONNXWIRE_BOUND) : model_(model) {}

  /// It has the first of these that there is: a declared type with a shape, the type of the value's
  /// constant, an inferred one, or any declared one. Fails if there is none.
  Result<Document<ValueInfoProto>> declaration_of(const GraphValue& value);

 private:
  const ModelProto& model_;
  std::optional<InferredShapes> inferred_;
};

}  // namespace onnxwire
