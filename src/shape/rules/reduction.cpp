// Operators that work along axes: reductions, running totals, sorting and losses.
#include <algorithm>

#include "shape/rules/elements.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

void reduce_axes(Call& call, const std::optional<Sizes>& positions) {
  const bool keeps = call.int_attribute("keepdims") != 0;
  const bool is_all = positions && positions->empty();
  if (is_all && call.int_attribute("noop_with_empty_axes") != 0) return keep_first_shape(call);
  if (is_all && !keeps) return call.set_dims(0, {});
  if (!call.shape(0)) return;
  const SizeSpan given = *call.shape(0);
  Sizes shape;
  const std::optional<Numbers> numbers = numbers_in(positions);
  if (!numbers) {
    if (!keeps && (!positions || positions->size() != 1 || given.empty())) return;
    for (const Size& size : given) shape.push_back(keeps && size.is(1) ? size : Size());
    if (!keeps) shape.pop_back();
    return call.set_shape(0, shape);
  }
  std::vector<bool> is_reduced = mark_axes(call, *numbers, given.size());
  if (is_all) is_reduced.flip();
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!is_reduced[i] || keeps) shape.push_back(is_reduced[i] ? 1 : given[i]);
  }
  call.set_shape(0, shape);
}

void infer_reduce(Call& call) {
  reduce_axes(call, call.has_list("axes", 1) ? call.list("axes", 1) : Sizes());
}

template <Operation Kind>
void infer_reduce_folded(Call& call) {
  infer_reduce(call);
  const std::int32_t type = call.input(0).element_type;
  if (is_floating(type) || count_of_elements(call.output(0)) != 1U || call.followed(0).empty())
    return;
  Size result = call.followed(0)[0];
  for (const Size& next : call.followed(0).subspan(1))
    result = combine_elements(Kind, result, next, type);
  call.set_elements(0, SizeSpan(&result, 1));
}

void infer_reduce_integers(Call& call) {
  if (const std::int32_t type = call.input(0).element_type; type != 0)
    call.set_type(0, type == TensorProto::UINT8 ? TensorProto::UINT32 : TensorProto::INT32);
  infer_reduce(call);
}

void infer_arg_extreme(Call& call) { reduce_axes(call, Sizes{call.int_attribute("axis")}); }

void infer_along_axis(Call& call) {
  // Before opset 11 the axis only split the shape in two, and could be its end.
  if (call.shape(0) && call.version() >= 11)
    call.axis(call.int_attribute("axis"), call.shape(0)->size());
  keep_first_shape(call);
}

void infer_top_k(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 1);
  const auto axis = shape ? call.axis(call.int_attribute("axis"), shape->size()) : std::nullopt;
  if (!axis) return;
  const Size count = call.has(1) ? call.integer(1) : call.int_attribute("k");
  if (is_above(count, (*shape)[*axis]))
    call.fail({"it cannot take ", size_words(count), " of ", size_words((*shape)[*axis])});
  (*shape)[*axis] = count.is_known() ? count : call.fresh_size();
  call.set_shape(0, shape);
  call.set_shape(1, shape);
}

void infer_loss(Call& call) {
  call.set_shape(1, call.shape(0));
  std::optional<Sizes> targets = call.shape_from(1, 1);
  if (const std::optional<Sizes> scores = call.shape_from(0, 2)) {
    targets = call.dims(1, scores->size() - 1);
    for (std::size_t i = 0; i < targets->size(); ++i) {
      (*targets)[i] = call.agree((*scores)[i == 0 ? 0 : i + 1], (*targets)[i],
                                 "the sizes of the scores and the targets");
    }
  }
  call.set_shape(0, call.text_attribute("reduction") == "none" ? targets : Sizes());
}

constexpr RuleRow reduction_table[] = {
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare", infer_reduce},
    {"ReduceSum", infer_reduce_folded<Operation::add>},
    {"ReduceProd", infer_reduce_folded<Operation::multiply>},
    {"ReduceMin", infer_reduce_folded<Operation::minimum>},
    {"ReduceMax", infer_reduce_folded<Operation::maximum>},
    {"ArgMax ArgMin", infer_arg_extreme},
    {"Hardmax LogSoftmax Softmax", infer_along_axis, "", Unaffected::shape},
    {"CumProd CumSum", keep_first_shape, "", Unaffected::shape},
    {"BiasSoftmax QLinearSoftmax", keep_first_shape, microsoft_domain, Unaffected::shape},
    {"QLinearReduceMean", on_inputs<infer_reduce, 0>, microsoft_domain},
    {"ReduceSumInteger", infer_reduce_integers, microsoft_domain},
    {"TopK", infer_top_k},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", infer_loss},
};

}  // namespace

std::span<const RuleRow> reduction_rules() { return reduction_table; }

}  // namespace onnxwire::detail::inference
