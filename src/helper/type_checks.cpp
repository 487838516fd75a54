#include "onnxwire/type_checks.hpp"

#include "onnxwire/error_text.hpp"
#include "onnxwire/schema/tensor.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire {
namespace {

/// The type of what a sequence, optional or map holds. Null for any other kind.
const TypeProto* contained_type(const TypeProto& type) {
  if (type.has_sequence_type()) return &type.sequence_type().elem_type();
  if (type.has_optional_type()) return &type.optional_type().elem_type();
  return type.has_map_type() ? &type.map_type().value_type() : nullptr;
}

/// Of a tensor's elements or a map's keys.
std::optional<std::int32_t> own_element_type(const TypeProto& type) {
  if (type.has_tensor_type()) return type.tensor_type().elem_type();
  if (type.has_sparse_tensor_type()) return type.sparse_tensor_type().elem_type();
  return type.has_map_type() ? std::optional(type.map_type().key_type()) : std::nullopt;
}

const TensorShapeProto* own_shape(const TypeProto& type) {
  if (type.tensor_type().has_shape()) return &type.tensor_type().shape();
  return type.sparse_tensor_type().has_shape() ? &type.sparse_tensor_type().shape() : nullptr;
}

std::string_view kind_name(const TypeProto& type) {
  return TypeProto::descriptor().find_field(type.value_case())->name;
}

bool can_be_key(std::int32_t data_type) {
  const ElementKind kind = element_kind(data_type);
  return data_type == TensorProto::STRING || kind == ElementKind::signed_integer ||
         kind == ElementKind::unsigned_integer;
}

std::optional<std::string> conflict_of_shapes(const TensorShapeProto& shape,
                                              const TensorShapeProto& other) {
  if (shape.dim_size() != other.dim_size()) {
    return concat({"the rank is ", shape.dim_size(), ", not ", other.dim_size()});
  }
  // Exporters write -1 for a size that is not known.
  const auto is_fixed = [](const TensorShapeProto::Dimension& dim) {
    return dim.has_dim_value() && dim.dim_value() >= 0;
  };
  for (int i = 0; i < shape.dim_size(); ++i) {
    const std::int64_t size = shape.dim(i).dim_value();
    if (is_fixed(shape.dim(i)) && is_fixed(other.dim(i)) && size != other.dim(i).dim_value()) {
      return concat({"dimension ", i, " is ", size, ", not ", other.dim(i).dim_value()});
    }
  }
  return std::nullopt;
}

}  // namespace

bool has_kind(const TypeProto& type) {
  return type.value_case() != TypeProto::VALUE_NOT_SET || type.has_unknown_fields();
}

std::optional<std::string> fault_of_type(const TypeProto& type, bool may_be_newer) {
  for (const TypeProto* part = &type; part != nullptr; part = contained_type(*part)) {
    if (!has_kind(*part)) return part == &type ? "has no type" : "has no type for what it holds";
    const std::optional<std::int32_t> element = own_element_type(*part);
    if (!element) continue;
    const std::string_view role = part->has_map_type() ? "key" : "element";
    if (*element == TensorProto::UNDEFINED) return concat({"has no ", role, " type"});
    if (element_kind(*element) == ElementKind::unknown) {
      if (may_be_newer && *element > 0) continue;
      return concat({"has the unknown ", role, " type ", *element});
    }
    if (part->has_map_type() && !can_be_key(*element)) {
      return concat({"has ", data_type_name(*element), " keys, but keys are integers or strings"});
    }
  }
  return std::nullopt;
}

std::optional<std::string> conflict_between(const TypeProto& type, const TypeProto& other) {
  const TypeProto* a = &type;
  const TypeProto* b = &other;
  for (; a != nullptr && b != nullptr; a = contained_type(*a), b = contained_type(*b)) {
    if (a->value_case() == TypeProto::VALUE_NOT_SET) break;
    if (b->value_case() == TypeProto::VALUE_NOT_SET) break;
    if (a->value_case() != b->value_case()) {
      return concat({"it is of ", kind_name(*a), ", not ", kind_name(*b)});
    }
    const std::int32_t ours = own_element_type(*a).value_or(TensorProto::UNDEFINED);
    const std::int32_t theirs = own_element_type(*b).value_or(TensorProto::UNDEFINED);
    if (ours != theirs && ours != TensorProto::UNDEFINED && theirs != TensorProto::UNDEFINED) {
      return concat(
          {"the element type is ", data_type_name(ours), ", not ", data_type_name(theirs)});
    }
    const TensorShapeProto* shape = own_shape(*a);
    const TensorShapeProto* other_shape = own_shape(*b);
    if (shape != nullptr && other_shape != nullptr) return conflict_of_shapes(*shape, *other_shape);
  }
  return std::nullopt;
}

void describe_initializer(TypeProto& type, const Message& initializer) {
  const auto describe = [&](const TensorProto& values, Repeated<std::int64_t> dims) {
    TypeProto::Tensor& tensor = *type.mutable_tensor_type();
    tensor.set_elem_type(values.data_type());
    TensorShapeProto& shape = *tensor.mutable_shape();
    for (const std::int64_t size : dims) shape.add_dim()->set_dim_value(size);
  };
  if (&initializer.descriptor() == &SparseTensorProto::descriptor()) {
    const auto& sparse = static_cast<const SparseTensorProto&>(initializer);
    describe(sparse.values(), sparse.dims());
  } else {
    const auto& dense = static_cast<const TensorProto&>(initializer);
    describe(dense, dense.dims());
  }
}

}  // namespace onnxwire
