// Operators that work on each element by itself, with broadcasting if they have several inputs.
#include <algorithm>
#include <cmath>

#include "shape/rules/elements.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

template <class Map>
void map_elements(Call& call, Map map) {
  keep_first_shape(call);
  const SizeSpan given = call.followed(0);
  Sizes mapped(given.size());
  std::transform(given.begin(), given.end(), mapped.begin(), map);
  call.set_elements(0, mapped);
}

Size negated_element(const Size& element, std::int32_t type) {
  return combine_elements(Operation::subtract, cast_element(0, TensorProto::INT64, type), element,
                          type);
}

void infer_neg(Call& call) {
  map_elements(call, [&](const Size& x) { return negated_element(x, call.input(0).element_type); });
}

void infer_abs(Call& call) {
  const std::int32_t type = call.input(0).element_type;
  map_elements(call, [&](const Size& x) {
    return combine_elements(Operation::maximum, x, negated_element(x, type), type);
  });
}

void infer_not(Call& call) {
  map_elements(call, [](const Size& x) { return 1 - x; });
}

template <bool Up>
void infer_rounding(Call& call) {
  const bool is_real = is_floating(call.input(0).element_type);
  map_elements(call, [&](const Size& x) { return is_real ? round_element(x, Up) : x; });
}

void infer_sqrt(Call& call) {
  map_elements(call, [&](const Size& x) {
    const double real = real_of_element(x).value_or(-1);
    return real >= 0 ? cast_element(element_of_real(std::sqrt(real)), TensorProto::DOUBLE,
                                    call.input(0).element_type)
                     : Size();
  });
}

void infer_clip(Call& call) {
  if (call.version() < 11) return keep_first_shape(call);
  const auto bounded = [&](const Size& x, std::size_t i, Operation operation) {
    if (!call.has(i)) return x;
    const SizeSpan bound = call.followed(i);
    return bound.size() == 1 ? combine_elements(operation, x, bound[0], call.input(0).element_type)
                             : Size();
  };
  map_elements(call, [&](const Size& x) {
    return bounded(bounded(x, 1, Operation::maximum), 2, Operation::minimum);
  });
}

void cast_to(Call& call, std::int64_t type) {
  call.set_type(0, type);
  const std::int32_t to = call.output(0).element_type;
  map_elements(call,
               [&](const Size& x) { return cast_element(x, call.input(0).element_type, to); });
}

void infer_cast(Call& call) {
  std::int64_t type = call.int_attribute("to");
  if (const auto named = enum_parse<TensorProto::DataType>(call.text_attribute("to")))
    type = *named;  // As in version 1.
  if (type == 0) call.fail({"'to' gives no element type"});
  cast_to(call, type);
}

void infer_cast_like(Call& call) { cast_to(call, call.input(1).element_type); }

void infer_bit_cast(Call& call) {
  call.set_type(0, call.int_attribute("to"));
  const int from = element_bits(call.input(0).element_type);
  const int to = element_bits(call.output(0).element_type);
  if (from != 0 && from != to) call.fail({"elements of ", from, " bits cannot become ", to});
  keep_first_shape(call);
}

void infer_identity(Call& call) {
  if (call.input(0).kind != TypeKind::unknown) call.output(0) = call.input(0);
}

void infer_dropout(Call& call) {
  keep_first_shape(call);
  call.set_shape(1, call.shape(0));
}

void infer_prelu(Call& call) {
  if (call.version() >= 7) expect_to_stretch(call, 1, call.shape(0));
  keep_first_shape(call);
}

/// The bias has the size of the last axis.
void infer_biased(Call& call) {
  if (const auto shape = call.shape_from(0, 1)) call.expect(1, {shape->back()});
  keep_first_shape(call);
}

void infer_bias_split_gelu(Call& call) {
  const Sizes x = call.dims(0, 3);
  call.set_dims(0, {x[0], x[1], divide_evenly(call, x[2], 2, "the last size")});
}

void infer_quantize(Call& call) {
  if (const std::int64_t type = call.int_attribute("output_dtype"); type != 0) {
    if (call.has(2) && call.input(2).element_type != 0 && call.input(2).element_type != type)
      call.fail({"'output_dtype' is not the type of the zero point"});
    call.set_type(0, type);
  } else if (!call.has(2) && !call.is_beyond_signature) {
    call.set_type(0, TensorProto::UINT8);
  }
  keep_first_shape(call);
}

void infer_dequantize(Call& call) {
  const std::int64_t type = call.int_attribute("output_dtype");
  if (call.version() >= 23) call.set_type(0, type != 0 ? type : call.input(1).element_type);
  keep_first_shape(call);
}

void infer_dequantize_with_order(Call& call) {
  call.set_type(0, call.int_attribute("to"));
  keep_first_shape(call);
}

void infer_dequantize_block_float(Call& call) {
  call.set_type(0, call.int_attribute("dtype"));
  call.set_shape(0, call.integers(1));
}

void infer_image_scaler(Call& call) {
  if (call.shape(0).value_or(SizeSpan()).size() == 4) keep_first_shape(call);
}

void infer_hash(Call& call) {
  call.set_type(0, call.int_attribute("positive") == 1 ? TensorProto::UINT32 : TensorProto::INT32);
  keep_first_shape(call);
}

/// The second output comes from the fourth input.
void infer_linear_attention_gate(Call& call) {
  keep_first_shape(call);
  call.set_shape(1, call.shape(3));
}

void infer_dynamic_quantize(Call& call) {
  keep_first_shape(call);
  call.set_dims(1, {});
  call.set_dims(2, {});
}

void infer_broadcast(Call& call) {
  // Before opset 7, only the second input could stretch, and by rules of its own.
  if (call.attribute("broadcast") != nullptr) return keep_first_shape(call);
  Sizes shape;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    if (!call.shape(i)) return;
    shape = broadcast_shapes(call, shape, *call.shape(i));
  }
  call.set_shape(0, shape);
}

/// How many elements to compute, or zero. It keeps a weight from being read for nothing.
std::size_t count_to_follow(Call& call) {
  const std::uint64_t count = count_of_elements(call.output(0)).value_or(0);
  const bool is_worth_it =
      !call.fault && count <= most_followed && call.attribute("broadcast") == nullptr;
  return is_worth_it ? static_cast<std::size_t>(count) : 0;
}

/// `count` of them, which may be unknown.
Sizes stretched_input(Call& call, std::size_t i, std::size_t count) {
  Sizes elements = stretch_elements(call.followed(i), call.shape(i).value_or(SizeSpan()),
                                    call.output(0).shape.value_or(SizeSpan()));
  elements.resize(count);
  return elements;
}

void fold_inputs(Call& call, Operation operation, bool swapped) {
  infer_broadcast(call);
  const std::size_t count = count_to_follow(call);
  const auto has_elements = [](const Value* input) {
    return input != nullptr && (!input->elements.empty() || input->unread != nullptr);
  };
  if (count == 0 || !std::all_of(call.inputs.begin(), call.inputs.end(), has_elements)) return;
  const std::int32_t type = call.input(0).element_type;
  Sizes result = stretched_input(call, 0, count);
  for (std::size_t i = 1; i < call.inputs.size(); ++i) {
    if (is_floating(call.input(i).element_type) != is_floating(type)) return;
    const Sizes next = stretched_input(call, i, count);
    call.store().steps += count;
    for (std::size_t k = 0; k < count; ++k) {
      result[k] = combine_elements(operation, swapped ? next[k] : result[k],
                                   swapped ? result[k] : next[k], type);
    }
  }
  call.set_elements(0, result);
}

template <Operation Kind, bool Swapped = false>
void infer_folded(Call& call) {
  fold_inputs(call, Kind, Swapped);
}

void infer_mod(Call& call) {
  fold_inputs(call, call.int_attribute("fmod") != 0 ? Operation::remainder : Operation::modulo,
              false);
}

void infer_where(Call& call) {
  infer_broadcast(call);
  const std::size_t count = count_to_follow(call);
  if (count == 0 || call.followed(0).empty()) return;
  Sizes chosen = stretched_input(call, 0, count);
  const Sizes if_true = stretched_input(call, 1, count);
  const Sizes if_false = stretched_input(call, 2, count);
  for (std::size_t k = 0; k < count; ++k) {
    const bool is_decided = chosen[k].number() || if_true[k].is(if_false[k]);
    chosen[k] = !is_decided ? Size() : chosen[k].is(0) ? if_false[k] : if_true[k];
  }
  call.set_elements(0, chosen);
}

constexpr RuleRow elementwise_table[] = {
    {"Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh Elu Erf Exp Gelu HardSigmoid "
     "HardSwish IsInf IsNaN LeakyRelu Log Mish Reciprocal RegexFullMatch Relu Round Selu Shrink "
     "Sigmoid Sign Sin Sinh Softplus Softsign Swish SwiGLU Tan Tanh ThresholdedRelu",
     keep_first_shape},
    {"Affine ParametricSoftplus Scale ScaledTanh", keep_first_shape},
    {"ImageScaler", infer_image_scaler},
    {"Neg", infer_neg},
    {"Abs", infer_abs},
    {"Not", infer_not},
    {"Floor", infer_rounding<false>},
    {"Ceil", infer_rounding<true>},
    {"Sqrt", infer_sqrt},
    {"Clip", infer_clip},
    {"Cast", infer_cast},
    {"CastLike", infer_cast_like},
    {"BitCast", infer_bit_cast},
    {"Identity MemcpyFromHost MemcpyToHost", infer_identity},
    {"Dropout", infer_dropout},
    {"PRelu", infer_prelu},
    {"QuantizeLinear", infer_quantize},
    {"DequantizeLinear", infer_dequantize},
    {"DynamicQuantizeLinear", infer_dynamic_quantize},
    {"BitShift BitwiseAnd BitwiseOr BitwiseXor Mean StringConcat Xor", infer_broadcast},
    {"Add Sum", infer_folded<Operation::add>},
    {"Sub", infer_folded<Operation::subtract>},
    {"Mul", infer_folded<Operation::multiply>},
    {"Div", infer_folded<Operation::divide>},
    {"Pow", infer_folded<Operation::power>},
    {"Mod", infer_mod},
    {"Min And", infer_folded<Operation::minimum>},
    {"Max Or", infer_folded<Operation::maximum>},
    {"Equal", infer_folded<Operation::equal>},
    {"Less", infer_folded<Operation::less>},
    {"LessOrEqual", infer_folded<Operation::less_or_equal>},
    {"Greater", infer_folded<Operation::less, true>},
    {"GreaterOrEqual", infer_folded<Operation::less_or_equal, true>},
    {"Where", infer_where},
    {"BiasAdd BitmaskBiasDropout BitmaskDropout EngramGate GatedAdd Gelu QLinearLeakyRelu "
     "QLinearSigmoid QOrderedGelu QuantizeWithOrder QuickGelu SampleOp",
     keep_first_shape, microsoft_domain},
    {"ComplexMul ComplexMulConj", infer_broadcast, microsoft_domain},
    {"MulInteger", on_inputs<infer_broadcast, 0, 2>, microsoft_domain},
    {"QLinearAdd QLinearMul", on_inputs<infer_broadcast, 0, 3>, microsoft_domain},
    {"QLinearWhere", on_inputs<infer_broadcast, 0, 1, 4>, microsoft_domain},
    {"QuantizeLinear", infer_quantize, microsoft_domain},
    {"DequantizeLinear", infer_dequantize, microsoft_domain},
    {"DequantizeWithOrder", infer_dequantize_with_order, microsoft_domain},
    {"DequantizeBFP", infer_dequantize_block_float, microsoft_domain},
    {"BiasDropout", infer_dropout, microsoft_domain},
    {"MurmurHash3", infer_hash, microsoft_domain},
    {"LinearAttentionGate", infer_linear_attention_gate, microsoft_domain},
    {"BiasGelu FastGelu", infer_biased, microsoft_domain},
    {"BiasSplitGelu", infer_bias_split_gelu, microsoft_domain},
};

}  // namespace

std::span<const RuleRow> elementwise_rules() { return elementwise_table; }

}  // namespace onnxwire::detail::inference
