#include "edit/value_types.hpp"

#include "base/strings.hpp"
#include "edit/weights.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire::detail {

Result<void> ValueTypes::declare(Wiring::Id value, ValueInfoProto& result) {
  if (declarations_.empty()) {
    declarations_.resize(wiring_.value_count());
    wiring_.for_each_declaration(Wiring::root_scope, [&](Wiring::Id id, const ValueInfoProto& one) {
      if (has_kind(one.type())) declarations_[id] = &one;
    });
  }
  const Wiring::Value& own = wiring_.value(value);
  const ValueInfoProto* declared = declarations_[value];
  if (declared != nullptr) result.copy_from(*declared);
  result.set_name(own.name);
  const bool lacks_shape =
      result.type().has_tensor_type() && !result.type().tensor_type().has_shape();
  if (declared != nullptr && !lacks_shape) return {};

  if (Document<TypeProto> type; describe_constant(type, wiring_, value)) {
    result.mutable_type()->copy_from(type);
    return {};
  }
  if (!inferred_) {
    ONNXWIRE_TRY_VALUE(inferred_, infer_shapes(model_));
  }
  if (const auto type = inferred_->type_of(own.name)) result.mutable_type()->copy_from(*type);
  if (result.has_type()) return {};
  return failure(ErrorCode::invalid_argument,
                 {"the type of ", quoted_name(own.name),
                  " is not declared and cannot be inferred, and an input or output needs one"});
}

}  // namespace onnxwire::detail
