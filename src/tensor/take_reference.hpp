// Making one tensor refer to the data of another.
#pragma once

#include "onnxwire/document.hpp"
#include "onnxwire/schema/tensor.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {

/// Replaces the data of `tensor` by the reference that `external` has.
inline void take_reference(TensorProto& tensor, const TensorProto& external) {
  Document<TensorProto> reference = external.clone();
  for (const FieldDescriptor& field : TensorProto::descriptor().fields)
    Storage::clear(is_storage_field(field) ? tensor : *reference, field.number);
  tensor.merge_from(reference);  // A merge brings along where the reference is to be looked up.
}

}  // namespace onnxwire::detail
