// Products of matrices, and the recurrent layers that are built from them.
#include <algorithm>
#include <map>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

template <std::size_t Second>
void infer_mat_mul(Call& call) {
  const std::optional<Sizes> left = call.shape_from(0, 1);
  const std::optional<Sizes> right = call.shape_from(Second, 1);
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

void infer_mat_mul_n_bits(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 1);
  if (!shape) return call.count({}, {Size()});
  const Size inner = call.agree(shape->back(), call.int_attribute("K"), "the inner size and 'K'");
  shape->back() = call.int_attribute("N");
  call.expect(5, {shape->back()});
  call.set_shape(0, shape);
  call.count(*shape, {inner});
}

/// Which experts run depends on the data.
void infer_experts(Call& call) {
  keep_first_shape(call);
  call.count({}, {Size()});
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

constexpr RuleRow matrix_table[] = {
    {"MatMul MatMulInteger", infer_mat_mul<1>},
    {"QLinearMatMul", infer_mat_mul<3>},
    {"Gemm", infer_gemm},
    {"Det", infer_det},
    {"Einsum", infer_einsum},
    {"RNN", infer_recurrent<1>},
    {"GRU", infer_recurrent<3>},
    {"LSTM", infer_recurrent<4>},
    {"MatMulNBits", infer_mat_mul_n_bits, microsoft_domain},
    {"MoE QMoE", infer_experts, microsoft_domain},
};

}  // namespace

std::span<const RuleRow> matrix_rules() { return matrix_table; }

}  // namespace onnxwire::detail::inference
