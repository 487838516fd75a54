#include "shape/inference/declarations.hpp"

#include "onnxwire/error_text.hpp"

namespace onnxwire::detail::inference {
namespace {

/// Exporters write these for dimensions that have nothing in common.
bool is_placeholder(std::string_view name) {
  return name.empty() || name == "?" || name == "None" || name == "-1";
}

bool is_better_declared(const Size& inferred, const Size& declared) {
  if (!inferred.is_known()) return declared.is_known();
  // A number cannot hold for a size that the inputs leave open. It is left over from an export.
  const bool follows_inputs = (origins_of(inferred) & inner_value) == 0;
  return !is_determined(inferred) && is_determined(declared) &&
         !(follows_inputs && declared.number());
}

}  // namespace

DeclarationReader::DeclarationReader(const ShapeOptions& options, SizePool& pool, Store& store)
    : pool_(pool), store_(store) {
  for (const auto& [name, size] : options.dimensions) sizes_.emplace(name, size);
}

Value DeclarationReader::read_input(const TypeProto& type) {
  return read_type(type, named_input, 0);
}

/// It is named by its number, so that a second pass finds what the first has learned of it.
Size DeclarationReader::own_symbol() {
  const std::span<const char> name = store_.keep_all<char>(concat({own_symbols_++}));
  return pool_.symbol(named_input, {name.data(), name.size()});
}

Size DeclarationReader::read_dimension(const TensorShapeProto::Dimension& dimension,
                                       Origin origin) {
  if (dimension.has_dim_value() && (dimension.dim_value() >= 0 || !pool_.assumes_nothing))
    return dimension.dim_value();
  if (pool_.assumes_nothing) return origin == named_input ? own_symbol() : Size();
  const std::string_view name = dimension.dim_param();
  store_.steps += name.size() / Store::bytes_in_a_step;
  if (const auto found = sizes_.find(name); found != sizes_.end()) return found->second;
  if (is_placeholder(name)) return {};

  // An input's name such as "past + 1" is only a name: exporters write those without checking.
  const auto size_of_input = [&](std::string_view word) {
    const auto found = sizes_.find(word);
    return found != sizes_.end() && is_determined(found->second) ? found->second : Size();
  };
  Size size = origin == named_input ? Size() : parse_size(name, size_of_input);
  if (!size.is_known() && name.size() <= SizePool::longest_name) size = pool_.symbol(origin, name);
  return sizes_[name] = size;
}

Value DeclarationReader::read_type(const TypeProto& type, Origin origin, int depth) {
  const auto tensor = [&](TypeKind kind, const auto& declared) {
    Value value = {.kind = kind, .element_type = declared.elem_type()};
    if (!declared.has_shape() || declared.shape().dim().size() > highest_rank) return value;
    Sizes shape;
    shape.reserve(declared.shape().dim().size());
    for (const auto& dimension : declared.shape().dim())
      shape.push_back(read_dimension(dimension, origin));
    value.shape = keep_shape(shape, store_);
    return value;
  };
  const auto container = [&](TypeKind kind, const TypeProto& inner) {
    Value contents = depth == deepest_type ? Value() : read_type(inner, origin, depth + 1);
    contents.has_loose_names = kind == TypeKind::sequence;
    return container_value(kind, contents, store_);
  };
  switch (type.value_case()) {
    case TypeProto::kTensorType:
      return tensor(TypeKind::tensor, type.tensor_type());
    case TypeProto::kSparseTensorType:
      return tensor(TypeKind::sparse, type.sparse_tensor_type());
    case TypeProto::kSequenceType:
      return container(TypeKind::sequence, type.sequence_type().elem_type());
    case TypeProto::kOptionalType:
      return container(TypeKind::optional, type.optional_type().elem_type());
    case TypeProto::kMapType: {
      Value map = container(TypeKind::map, type.map_type().value_type());
      map.element_type = type.map_type().key_type();
      return map;
    }
    case TypeProto::kOpaqueType:
      return {.kind = TypeKind::opaque, .opaque = &type.opaque_type()};
    default:
      return {};
  }
}

Value with_declared(const Value& inferred, const Value& declared, Store& store) {
  if (declared.kind == TypeKind::unknown || types_differ(inferred, declared)) return inferred;
  Value merged = inferred.kind == TypeKind::unknown ? declared : inferred;
  merged.is_constant = inferred.is_constant;
  if (!merged.shape) merged.has_loose_names = declared.has_loose_names;
  if (merged.element_type == 0) merged.element_type = declared.element_type;
  if (inferred.inner != nullptr)
    merged.inner = store.keep(with_declared(*inferred.inner, *declared.inner, store));
  if (!merged.shape) merged.shape = declared.shape;
  if (!declared.shape || merged.shape->size() != declared.shape->size()) return merged;

  std::span<Size> copy;
  for (std::size_t i = 0; i < declared.shape->size(); ++i) {
    if (!is_better_declared((*merged.shape)[i], (*declared.shape)[i])) continue;
    if (copy.empty()) merged.shape = copy = store.keep_all(*merged.shape);
    copy[i] = (*declared.shape)[i];
    merged.has_loose_names = merged.has_loose_names || declared.has_loose_names;
  }
  return merged;
}

bool contradicts(const Value& inferred, const Value& declared) {
  if (types_differ(inferred, declared)) return true;
  if (inferred.inner != nullptr && declared.inner != nullptr)
    return contradicts(*inferred.inner, *declared.inner);
  const auto fit = [](const Size& a, const Size& b) {
    return !a.number() || !b.number() || a.is(b);
  };
  return inferred.shape && declared.shape &&
         !std::equal(inferred.shape->begin(), inferred.shape->end(), declared.shape->begin(),
                     declared.shape->end(), fit);
}

void DeclarationWriter::name_sizes(const Value& value, const DeclarationReader& reader) {
  if (value.inner != nullptr) name_sizes(*value.inner, reader);
  for (const Size& size : value.shape.value_or(SizeSpan())) {
    const std::uint8_t origins = origins_of(size);
    if (origins != named_input && (origins & inner_value) == 0) continue;
    const auto [entry, is_new] =
        texts_.try_emplace({SizeAccess::polynomial(size), SizeAccess::constant(size)});
    if (!is_new) continue;
    const std::optional<Atom> atom = atom_of(size);
    if (origins == named_input || (atom && !atom->name.empty())) {
      entry->second = size.string();
      continue;
    }
    do {
      entry->second = concat({"unknown_", fresh_names_++});
    } while (reader.has_seen(entry->second));
  }
}

bool DeclarationWriter::can_write(const Value& value) {
  if (value.kind == TypeKind::opaque) return true;
  const bool needs_element_type =
      value.kind != TypeKind::sequence && value.kind != TypeKind::optional;
  return (!needs_element_type || value.element_type != 0) && value.kind != TypeKind::unknown &&
         (value.inner == nullptr || can_write(*value.inner));
}

template <class TensorType>
void DeclarationWriter::write_tensor(const Value& value, TensorType& type,
                                     bool keeps_declared) const {
  type.set_elem_type(value.element_type);
  if (!value.shape) {
    if (!keeps_declared) type.clear_shape();
    return;
  }
  TensorShapeProto& shape = *type.mutable_shape();
  const bool is_new = shape.dim().size() != value.shape->size();
  if (is_new && !shape.dim().empty()) shape.clear_dim();
  if (is_new) shape.mutable_dim()->reserve(value.shape->size());
  for (std::size_t i = 0; i < value.shape->size(); ++i) {
    const Size& size = (*value.shape)[i];
    TensorShapeProto::Dimension& dimension = is_new ? *shape.add_dim() : *shape.mutable_dim(i);

    if (size.number()) {
      dimension.set_dim_value(*size.number());
    } else if (keeps_declared && !is_determined(size) && !is_placeholder(dimension.dim_param())) {
      continue;
    } else if (const auto text =
                   texts_.find({SizeAccess::polynomial(size), SizeAccess::constant(size)});
               text != texts_.end()) {
      dimension.set_dim_param(text->second);
    } else {
      dimension.clear_value();
    }
  }
}

void DeclarationWriter::write(const Value& value, TypeProto& type, bool keeps_declared) const {
  switch (value.kind) {
    case TypeKind::tensor:
      return write_tensor(value, *type.mutable_tensor_type(), keeps_declared);
    case TypeKind::sparse:
      return write_tensor(value, *type.mutable_sparse_tensor_type(), keeps_declared);
    case TypeKind::sequence:
      return write(*value.inner, *type.mutable_sequence_type()->mutable_elem_type(),
                   keeps_declared);
    case TypeKind::optional:
      return write(*value.inner, *type.mutable_optional_type()->mutable_elem_type(),
                   keeps_declared);
    case TypeKind::map:
      type.mutable_map_type()->set_key_type(value.element_type);
      return write(*value.inner, *type.mutable_map_type()->mutable_value_type(), keeps_declared);
    case TypeKind::opaque:
      return type.mutable_opaque_type()->copy_from(*value.opaque);
    case TypeKind::unknown:
      return;
  }
}

}  // namespace onnxwire::detail::inference
