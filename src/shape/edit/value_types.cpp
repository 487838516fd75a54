#include "onnxwire/value_types.hpp"

#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire {

std::optional<Document<TensorProto>> outline_of(const GraphValue& weight) {
  const TensorProto* dense = weight.constant;
  if (dense == nullptr && weight.sparse_constant == nullptr) return std::nullopt;
  Document<TensorProto> outline;
  outline->set_data_type(
      (dense != nullptr ? *dense : weight.sparse_constant->values()).data_type());
  outline->mutable_dims()->assign(dense != nullptr ? dense->dims()
                                                   : weight.sparse_constant->dims());
  return outline;
}

Result<Document<ValueInfoProto>> ValueTypes::declaration_of(const GraphValue& value) {
  Document<ValueInfoProto> result;
  const bool is_declared = value.type != nullptr && has_kind(*value.type);
  if (is_declared) result->copy_from(*value.declaration);
  result->set_name(value.name);
  const bool lacks_shape =
      result->type().has_tensor_type() && !result->type().tensor_type().has_shape();
  if (is_declared && !lacks_shape) return result;

  if (const auto outline = outline_of(value)) {
    result->clear_type();
    describe_initializer(*result->mutable_type(), **outline);
    return result;
  }
  if (!inferred_) {
    ONNXWIRE_TRY_VALUE(inferred_, infer_shapes(model_));
  }
  if (const auto type = inferred_->type_of(value)) result->mutable_type()->copy_from(*type);
  if (result->has_type()) return result;
  return failure(ErrorCode::invalid_argument,
                 {"the type of ", quoted_name(value.name),
                  " is not declared and cannot be inferred, and an input or output needs one",
                  Advice::declare_type});
}

}  // namespace onnxwire
