// Replacing the elements of one weight.
#include <algorithm>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/edit/sizes.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/value_roles.hpp"

namespace onnxwire {
namespace {

/// Integers that go into floats are as often bit patterns as numbers, so kinds do not mix.
bool may_convert(std::int32_t from, std::int32_t to) {
  const auto family = [](ElementKind kind) {
    return kind == ElementKind::unsigned_integer ? ElementKind::signed_integer : kind;
  };
  return family(element_kind(from)) == family(element_kind(to));
}

/// Gives the number of values that were saturated.
Result<std::uint64_t> fill_weight(TensorProto& weight, const TensorProto& values,
                                  const ConversionOptions& options) {
  ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(values));
  if (!std::equal(weight.dims().begin(), weight.dims().end(), view.dims().begin(),
                  view.dims().end())) {
    return failure(ErrorCode::invalid_argument,
                   {"its shape is ", describe_dims(weight.dims()),
                    ", but that of the new values is ", describe_dims(values.dims())});
  }
  if (!may_convert(view.data_type(), weight.data_type())) {
    return failure(ErrorCode::invalid_argument,
                   {"it is ", data_type_name(weight.data_type()), ", but the new values are ",
                    data_type_name(view.data_type()), ", which is another kind of element"});
  }
  if (view.data_type() == TensorProto::STRING) {
    weight.mutable_string_data()->assign(values.string_data());
    return std::uint64_t{0};
  }
  if (view.data_type() == weight.data_type()) {
    ONNXWIRE_TRY_VALUE(const Bytes bytes, view.share_bytes());
    ONNXWIRE_TRY(set_tensor_bytes(weight, bytes));
    return std::uint64_t{0};
  }
  ONNXWIRE_TRY_VALUE(const auto& converted, convert_tensors({view}, weight.data_type(), options));
  if (converted[0].overflows > 0 && options.overflow != Overflow::saturate) {
    return failure(ErrorCode::invalid_argument,
                   {converted[0].overflows, " of the new values would overflow ",
                    data_type_name(weight.data_type()), Advice::saturate});
  }
  ONNXWIRE_TRY(set_tensor_bytes(weight, converted[0].bytes));
  return converted[0].overflows;
}

}  // namespace

Result<std::uint64_t> pass::set_elements(GraphEditor& graph, const GraphValue& weight,
                                         const TensorProto& values,
                                         const ConversionOptions& options) {
  auto tensor = weight.constant != nullptr ? weight.constant->clone() : outline_of(weight);
  if (!tensor) {
    return failure(
        ErrorCode::invalid_argument,
        {quoted_name(weight.name), " is no weight: it is ",
         weight.producer_node == nullptr ? "an input"
                                         : "made by " + describe_node(*weight.producer)});
  }
  Result<std::uint64_t> saturated = fill_weight(*tensor, values, options);
  if (!saturated) return about("cannot set " + quoted_name(weight.name), saturated.error());
  graph.set_constant(weight, *tensor);
  return saturated;
}

Result<std::vector<WeightOverflow>> set_weight(ModelProto& model, std::string_view name,
                                               const TensorProto& values,
                                               const ConversionOptions& options) {
  std::vector<std::string> deciding;
  auto overflows =
      edit_graph(model, [&](GraphEditor& graph) -> Result<std::vector<WeightOverflow>> {
        ONNXWIRE_TRY_VALUE(const GraphValue* weight, graph.find_one(name));
        ONNXWIRE_TRY_VALUE(const std::uint64_t count,
                           pass::set_elements(graph, *weight, values, options));
        if (may_decide_shapes(*weight, find_value_roles(graph))) deciding.emplace_back(name);
        if (count == 0) return std::vector<WeightOverflow>();
        return std::vector<WeightOverflow>{{std::string(name), count}};
      });
  if (overflows && !deciding.empty()) ONNXWIRE_TRY(infer_shapes_from(model, deciding));
  return overflows;
}

}  // namespace onnxwire
