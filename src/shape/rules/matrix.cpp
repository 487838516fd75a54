// Products of matrices, and the recurrent layers that are built from them.
#include <algorithm>
#include <map>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

void infer_mat_mul(Call& call) {
  const std::optional<Sizes> left = call.shape_from(0, 1);
  const std::optional<Sizes> right = call.shape_from(1, 1);
  if (!left || !right) return call.count({}, {Size()});
  const SizeSpan a = *left;
  const SizeSpan b = *right;
  const auto batch_of = [](SizeSpan x) { return x.first(std::max<std::size_t>(x.size(), 2) - 2); };
  const Size inner = call.agree(a.back(), b[batch_of(b).size()], "the inner sizes");
  Sizes shape = broadcast_shapes(call, batch_of(a), batch_of(b));
  if (a.size() > 1) shape.push_back(a[a.size() - 2]);
  if (b.size() > 1) shape.push_back(b.back());
  call.set_shape(0, shape);
  call.count(shape, {inner});
}

void infer_gemm(Call& call) {
  Sizes a = call.dims(0, 2);
  Sizes b = call.dims(1, 2);
  if (call.int_attribute("transA") != 0) std::swap(a[0], a[1]);
  if (call.int_attribute("transB") != 0) std::swap(b[0], b[1]);
  const Sizes shape = {a[0], b[1]};
  call.count(shape, {call.agree(a[1], b[0], "the inner sizes")});
  expect_to_stretch(call, 2, shape);
  call.set_shape(0, shape);
}

void put_rows_after_batch(Sizes& shape) {
  std::rotate(shape.begin(), shape.begin() + 1, shape.end() - 1);
}

void infer_fused_mat_mul(Call& call) {
  const auto reordered = [&](std::size_t i, const char* flag, void (*reorder)(Sizes&)) {
    return ReorderedInput(
        call, i, call.int_attribute(flag) != 0 ? reorder : [](Sizes&) {});
  };
  const ReorderedInput batch_a = reordered(0, "transBatchA", put_rows_after_batch);
  const ReorderedInput batch_b = reordered(1, "transBatchB", put_rows_after_batch);
  const ReorderedInput a = reordered(0, "transA", swap_last_axes);
  const ReorderedInput b = reordered(1, "transB", swap_last_axes);
  infer_mat_mul(call);
}

void infer_mat_mul_integer16(Call& call) {
  const std::int32_t a = call.input(0).element_type, b = call.input(1).element_type;
  if (a == TensorProto::INT16 || b == TensorProto::INT16) call.set_type(0, TensorProto::INT32);
  if (a == TensorProto::UINT16 && b == TensorProto::UINT16) call.set_type(0, TensorProto::UINT32);
  infer_mat_mul(call);
}

/// Without a zero point for it, the result is not quantized.
void infer_quantized_gemm(Call& call) {
  call.set_type(0, call.has(8) ? call.input(8).element_type : std::int32_t{TensorProto::FLOAT});
  on_inputs<infer_gemm, 0, 3, 6>(call);
}

void infer_gemm_of_float8(Call& call) {
  call.set_type(0, call.int_attribute("dtype"));
  infer_gemm(call);
}

/// Output `i` is the first input times a matrix whose packed form does not show its sizes.
void multiply_by_packed(Call& call, std::size_t i, const Size& rows, const Size& columns) {
  if (is_above(0, rows) || is_above(0, columns))
    return call.fail({"the weights have a negative size"});
  std::optional<Sizes> shape = call.shape_from(0, 1);
  if (!shape) return call.count({}, {Size()});
  const Size inner = call.agree(shape->back(), rows, "the inner size and 'K'");
  shape->back() = columns;
  call.set_shape(i, shape);
  call.count(*shape, {inner});
}

void infer_mat_mul_n_bits(Call& call) {
  multiply_by_packed(call, 0, call.int_attribute("K"), call.int_attribute("N"));
  call.expect(5, {call.int_attribute("N")});
}

void infer_mat_mul_bnb4(Call& call) {
  const Size k = call.int_attribute("K"), n = call.int_attribute("N");
  call.int_attribute("transB") != 0 ? multiply_by_packed(call, 0, k, n)
                                    : multiply_by_packed(call, 0, n, k);
}

void infer_mat_mul_with_shape(Call& call) {
  const Sizes shape = call.integers(2).value_or(Sizes(2));
  if (shape.size() == 2) multiply_by_packed(call, 0, shape[0], shape[1]);
}

/// The weight has a row for each column of the result.
void infer_mat_mul_by_rows(Call& call) { multiply_by_packed(call, 0, {}, call.dims(1, 2)[0]); }

/// Two projections, of which one gates the other.
void infer_gated_projection(Call& call) {
  for (int projection = 0; projection < 2; ++projection)
    multiply_by_packed(call, 0, call.int_attribute("K"), call.int_attribute("N"));
  call.set_shape(1, call.shape(0));
}

void infer_qkv_projection(Call& call) {
  for (std::size_t i = 0; i < 3; ++i)
    multiply_by_packed(call, i, call.int_attribute("K"), call.int_attribute(i == 0 ? "Nq" : "Nkv"));
  call.set_shape(3, call.shape(0));
}

void infer_distances(Call& call) {
  const ReorderedInput b(call, 1, swap_last_axes);
  infer_gemm(call);
}

/// Each token passes through 'k' experts. The inputs after the first are their weights.
void infer_experts(Call& call) {
  keep_first_shape(call);
  const std::optional<Sizes> x = call.shape_from(0, 1);
  Size each = 0;
  for (std::size_t i = 1; i < call.inputs.size(); ++i) {
    if (call.has(i)) each = each + product_of(part_of(call.dims(i, 3), 1, 3));
  }
  const Size per_byte = floor_divide(8, call.int_attribute("expert_weight_bits", 8));
  call.count({}, {x ? product_of(part_of(*x, 0, x->size() - 1)) : Size(), call.int_attribute("k"),
                  each, per_byte});
}

void infer_det(Call& call) {
  const std::optional<Sizes> shape = call.shape_from(0, 2);
  if (!shape) return;
  call.agree((*shape)[shape->size() - 2], shape->back(), "the sides of the matrix");
  call.set_shape(0, part_of(*shape, 0, shape->size() - 2));
}

/// The sizes that an equation's letters stand for.
class EinsumLabels {
 public:
  explicit EinsumLabels(Call& call) : call_(call) {}

  /// In `term`, a dot stands for the ellipsis.
  void read(std::string_view term, SizeSpan shape) {
    const auto dots = static_cast<std::size_t>(std::count(term.begin(), term.end(), '.'));
    if (dots > 1 || term.size() - dots > shape.size() || (dots == 0 && term.size() != shape.size()))
      return call_.fail({"a term of the equation does not fit an input of rank ", shape.size()});
    const std::size_t unnamed = shape.size() - (term.size() - dots);
    for (const char letter : term) {
      const SizeSpan part = shape.first(letter == '.' ? unnamed : 1);
      Label& label = labels_[letter];
      label.sizes = broadcast_shapes(call_, label.sizes, part);
      ++label.uses;
      shape = shape.subspan(part.size());
    }
  }

  /// The dot comes before the letters in this order too.
  std::string implicit_result() const {
    std::string term;
    for (const auto& [letter, label] : labels_) {
      if (letter == '.' || label.uses == 1) term += letter;
    }
    return term;
  }

  Sizes shape_of(std::string_view term) {
    Sizes shape;
    for (const char letter : term) {
      if (letter != '.' && !labels_.contains(letter))
        call_.fail({"the result has a letter that no input has"});
      shape = joined({shape, labels_[letter].sizes});
      if (shape.size() > highest_rank) break;
    }
    return shape;
  }

  Size product() const {
    Size all = 1;
    for (const auto& [letter, label] : labels_) all = all * product_of(label.sizes);
    return all;
  }

 private:
  struct Label {
    Sizes sizes;
    int uses = 0;
  };

  Call& call_;
  std::map<char, Label> labels_;
};

void infer_einsum(Call& call) {
  std::string_view equation = call.text_attribute("equation");
  if (equation.size() > longest_list) return;
  call.store().steps += equation.size();
  std::vector<std::string> terms(1);
  bool is_explicit = false;
  while (!equation.empty()) {
    const char c = equation[0];
    const bool is_arrow = equation.starts_with("->");
    const bool is_ellipsis = equation.starts_with("...");
    equation.remove_prefix(is_ellipsis ? 3 : is_arrow ? 2 : 1);
    if (!is_explicit && (is_arrow || c == ',')) {
      terms.emplace_back();
      is_explicit = is_arrow;
    } else if (is_ellipsis || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
      terms.back() += c;
    } else if (c != ' ') {
      return call.fail({"the equation cannot be read"});
    }
  }
  const std::size_t count = terms.size() - (is_explicit ? 1 : 0);
  if (count != call.inputs.size())
    return call.fail({"the equation has ", count, " terms for ", call.inputs.size(), " inputs"});

  EinsumLabels labels(call);
  for (std::size_t i = 0; i < count; ++i) {
    if (!call.shape(i) && terms[i].find('.') != std::string::npos) return call.count({}, {Size()});
    labels.read(terms[i], call.shape(i).value_or(Sizes(terms[i].size())));
  }
  call.set_shape(0, labels.shape_of(is_explicit ? terms.back() : labels.implicit_result()));
  // With more inputs, the work depends on the order in which a runtime takes them.
  if (count > 1) call.count({}, {count == 2 ? labels.product() : Size()});
}

template <std::int64_t Gates>
void infer_recurrent(Call& call) {
  const bool batch_first = call.int_attribute("layout") != 0;
  const Sizes x = call.dims(0, 3);
  const Size& steps = x[batch_first ? 1 : 0];
  const Size& batch = x[batch_first ? 0 : 1];
  const Size directions = call.text_attribute("direction") == "bidirectional" ? 2 : 1;
  const Size hidden = call.attribute("hidden_size") != nullptr ? call.int_attribute("hidden_size")
                                                               : call.dims(2, 3)[2];
  call.expect(1, {directions, hidden * Gates, x[2]});
  call.expect(2, {directions, hidden * Gates, hidden});
  call.expect(3, {directions, hidden * Gates * 2});
  for (const std::size_t initial : {5U, 6U})
    batch_first ? call.expect(initial, {batch, directions, hidden})
                : call.expect(initial, {directions, batch, hidden});
  call.set_shape(0, batch_first ? Sizes{batch, steps, directions, hidden}
                                : Sizes{steps, directions, batch, hidden});
  for (const std::size_t state : {1U, 2U}) {
    call.set_shape(
        state, batch_first ? Sizes{batch, directions, hidden} : Sizes{directions, batch, hidden});
  }
  call.count({}, {steps, batch, directions, hidden, Gates, hidden + call.dims(1, 3)[2]});
}

/// Its weights are transposed.
void infer_quantized_lstm(Call& call) {
  const ReorderedInput w(call, 1, swap_last_axes), r(call, 2, swap_last_axes);
  infer_recurrent<4>(call);
}

constexpr RuleRow matrix_table[] = {
    {"MatMul MatMulInteger", infer_mat_mul},
    {"QLinearMatMul", on_inputs<infer_mat_mul, 0, 3>},
    {"Gemm", infer_gemm},
    {"Det", infer_det},
    {"Einsum", infer_einsum},
    {"RNN", infer_recurrent<1>},
    {"GRU", infer_recurrent<3>},
    {"LSTM", infer_recurrent<4>},

    {"DynamicQuantizeMatMul GemmFastGelu MatMulIntegerToFloat", infer_mat_mul, microsoft_domain},
    {"FusedMatMul FusedMatMulActivation TransposeMatMul", infer_fused_mat_mul, microsoft_domain},
    {"MatMulInteger16", infer_mat_mul_integer16, microsoft_domain},
    {"QOrderedMatMul", on_inputs<infer_mat_mul, 0, 2>, microsoft_domain},
    {"FusedGemm", infer_gemm, microsoft_domain},
    {"QGemm", infer_quantized_gemm, microsoft_domain},
    {"GemmFloat8", infer_gemm_of_float8, microsoft_domain},
    {"MatMulNBits", infer_mat_mul_n_bits, microsoft_domain, Unaffected::shape},
    {"MatMulBnb4", infer_mat_mul_bnb4, microsoft_domain},
    {"MatMulFpQ4", infer_mat_mul_with_shape, microsoft_domain},
    {"MatMulBlockQuantizedFp4Weight MatMulBlockQuantizedFp8Weight", infer_mat_mul_by_rows,
     microsoft_domain},
    {"MatMulNBitsMlp", infer_gated_projection, microsoft_domain},
    {"MatMulNBitsQkv", infer_qkv_projection, microsoft_domain},
    {"CDist", infer_distances, microsoft_domain},
    {"Inverse", keep_first_shape, microsoft_domain, Unaffected::shape},
    {"MoE", on_inputs<infer_experts, 0, 2, 4, 6>, microsoft_domain, Unaffected::shape},
    {"QMoE", on_inputs<infer_experts, 0, 2, 5, 8>, microsoft_domain, Unaffected::shape},
    {"DynamicQuantizeLSTM", infer_quantized_lstm, microsoft_domain},
};

}  // namespace

std::span<const RuleRow> matrix_rules() { return matrix_table; }

}  // namespace onnxwire::detail::inference
