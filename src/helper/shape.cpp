#include "onnxwire/helper/shape.hpp"

namespace onnxwire {

Dim::Dim(const TensorShapeProto::Dimension& dimension)
    : kind_(dimension.value_case()),
      has_denotation_(dimension.has_denotation()),
      size_(dimension.dim_value()),
      name_(dimension.dim_param()),
      denotation_(dimension.denotation()) {}

Dim Dim::denoting(std::string_view denotation) const {
  Dim dim = *this;
  dim.has_denotation_ = true;
  dim.denotation_ = denotation;
  return dim;
}

Shape::Shape(detail::UnknownRank /*unknown*/) {}
Shape::Shape(detail::ScalarShape /*scalar*/) { holder_->mutable_shape(); }
Shape::Shape(const TensorShapeProto& shape) { holder_->mutable_shape()->merge_from(shape); }

Shape::Shape(std::initializer_list<Dim> dims) : Shape(scalar_shape) {
  for (const Dim& dim : dims) add(dim);
}

const TensorShapeProto* detail::proto_of(const Shape& shape) {
  return shape.holder_->has_shape() ? &shape.holder_->shape() : nullptr;
}

void Shape::add(const Dim& dim) {
  TensorShapeProto::Dimension& added = *holder_->mutable_shape()->add_dim();
  if (dim.kind_ == TensorShapeProto::Dimension::kDimValue) added.set_dim_value(dim.size_);
  if (dim.kind_ == TensorShapeProto::Dimension::kDimParam) added.set_dim_param(dim.name_);
  if (dim.has_denotation_) added.set_denotation(dim.denotation_);
}

}  // namespace onnxwire
