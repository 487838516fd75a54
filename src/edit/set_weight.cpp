#include "edit/set_weight.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "edit/conversion.hpp"
#include "edit/redeclare.hpp"
#include "edit/run_edit.hpp"
#include "edit/value_finder.hpp"
#include "edit/value_roles.hpp"
#include "edit/weights.hpp"
#include "graph/in_place.hpp"
#include "helper/describe_node.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/type_checks.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Integers that go into floats are as often bit patterns as numbers, so kinds do not mix.
bool may_convert(std::int32_t from, std::int32_t to) {
  const auto family = [](ElementKind kind) {
    return kind == ElementKind::unsigned_integer ? ElementKind::signed_integer : kind;
  };
  return family(element_kind(from)) == family(element_kind(to));
}

Result<ConvertedTensor> bytes_for_weight(const TensorProto& outline, const TensorView& view,
                                         const ConversionOptions& options) {
  if (!std::equal(outline.dims().begin(), outline.dims().end(), view.dims().begin(),
                  view.dims().end())) {
    return failure(ErrorCode::invalid_argument,
                   {"its shape is ", listed_dims({outline.dims().data(), outline.dims().size()}),
                    ", but that of the new values is ", listed_dims(view.dims())});
  }
  if (!may_convert(view.data_type(), outline.data_type())) {
    return failure(ErrorCode::invalid_argument,
                   {"it is ", data_type_name(outline.data_type()), ", but the new values are ",
                    data_type_name(view.data_type()), ", which is another kind of element"});
  }
  if (view.data_type() == TensorProto::STRING) return ConvertedTensor();
  if (view.data_type() == outline.data_type()) {
    ONNXWIRE_TRY_VALUE(const Bytes bytes, view.share_bytes());
    return ConvertedTensor{bytes};
  }
  ONNXWIRE_TRY_VALUE(const auto& converted, convert_tensors({view}, outline.data_type(), options));
  if (converted[0].overflows > 0 && options.overflow != Overflow::saturate) {
    return failure(ErrorCode::invalid_argument,
                   {converted[0].overflows, " of the new values would overflow ",
                    data_type_name(outline.data_type()),
                    "; to store the largest value in their place, ask to saturate"});
  }
  return converted[0];
}

/// Whether shapes may follow from the weight's elements, as from a Reshape's or a Resize's.
bool may_decide_shapes(const ModelProto& model, const Wiring& wiring, Wiring::Id weight,
                       const TensorProto& outline) {
  if (outline.dims_size() > 1) return false;
  return outline.data_type() == TensorProto::INT64 || outline.data_type() == TensorProto::BOOL ||
         find_value_roles(model, wiring).leads_to_index[weight];
}

Result<std::vector<WeightOverflow>> replace_weight(ModelProto& model, std::string_view name,
                                                   const TensorProto& values,
                                                   const ConversionOptions& options) {
  const Wiring wiring(model);
  Document<TensorProto> outline;
  ONNXWIRE_TRY_VALUE(const Wiring::Id weight, ValueFinder(wiring).one(name));
  ONNXWIRE_TRY(outline_weight(wiring, weight, outline));
  ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(values));
  const Result<ConvertedTensor> converted = bytes_for_weight(outline, view, options);
  if (!converted) return about("cannot set " + quoted_name(name), converted.error());

  TensorProto& tensor = make_dense(wiring, weight, outline);
  ONNXWIRE_TRY(fill_weight(tensor, values, converted->bytes));
  if (may_decide_shapes(model, wiring, weight, outline))
    redeclare_dependents(model, wiring, weight, true);
  if (converted->overflows == 0) return std::vector<WeightOverflow>();
  return std::vector<WeightOverflow>{{std::string(name), converted->overflows}};
}

}  // namespace

std::string listed_dims(std::span<const std::int64_t> dims) {
  std::string text;
  for (const std::int64_t size : dims) text += concat({text.empty() ? "" : ", ", size});
  return concat({"[", text, "]"});
}

TensorProto& make_dense(const Wiring& wiring, Wiring::Id weight, const TensorProto& like) {
  if (const TensorProto* dense = dense_weight_of(wiring, weight)) return editable(*dense);
  const Wiring::Value& value = wiring.value(weight);
  TensorProto* tensor = nullptr;
  if (const AttributeProto* old = constant_attribute_of(wiring, weight)) {
    AttributeProto& attribute = editable(*old);
    attribute.clear();
    attribute.set_name("value");
    attribute.set_type(AttributeProto::TENSOR);
    tensor = attribute.mutable_t();
  } else {
    GraphProto& graph = editable(*wiring.scope(value.scope).graph);
    graph.mutable_sparse_initializer()->erase_if(
        [&](const SparseTensorProto& sparse) { return sparse.values().name() == value.name; });
    tensor = graph.add_initializer();
    tensor->set_name(value.name);
    wiring.for_each_declaration(value.scope, [&](Wiring::Id id, const ValueInfoProto& declared) {
      if (id != weight || !declared.type().has_sparse_tensor_type()) return;
      editable(declared).clear_type();
      describe_initializer(*editable(declared).mutable_type(), like);
    });
  }
  tensor->set_data_type(like.data_type());
  tensor->mutable_dims()->assign(like.dims());
  return *tensor;
}

Result<void> outline_weight(const Wiring& wiring, Wiring::Id weight, TensorProto& outline) {
  Document<TypeProto> type;
  if (!describe_constant(type, wiring, weight)) {
    const Wiring::Id maker = wiring.value(weight).producer;
    return failure(ErrorCode::invalid_argument,
                   {quoted_name(wiring.value(weight).name), " is no weight: it is ",
                    maker == Wiring::none ? "an input"
                                          : "made by " + describe_node(*wiring.node(maker).proto)});
  }
  outline.set_data_type(type->tensor_type().elem_type());
  for (const auto& dim : type->tensor_type().shape().dim()) outline.add_dims(dim.dim_value());
  return {};
}

Result<void> fill_weight(TensorProto& weight, const TensorProto& values, const Bytes& bytes) {
  if (values.data_type() != TensorProto::STRING) return set_tensor_bytes(weight, bytes);
  weight.mutable_string_data()->assign(values.string_data());
  return {};
}

}  // namespace detail

Result<std::vector<WeightOverflow>> set_weight(ModelProto& model, std::string_view name,
                                               const TensorProto& values,
                                               const ConversionOptions& options) {
  return detail::run_edit(model,
                          [&] { return detail::replace_weight(model, name, values, options); });
}

}  // namespace onnxwire
