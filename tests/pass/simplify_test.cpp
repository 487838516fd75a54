// What simplify changes, and what it must not. tests/reference runs its results.
#include <numeric>

#include "onnxwire/edit.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"
#include "support/graphs.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

using WholeNumbers = std::vector<std::int64_t>;

Document<ModelProto> after_simplify(const std::string& syntax, int opset = 18) {
  auto model = model_in_opset(opset, syntax);
  const auto before = model->clone();
  must(simplify(model));
  check_is_sound(model);
  CHECK(names_of(model->graph().input()) == names_of(before->graph().input()));
  CHECK(names_of(model->graph().output()) == names_of(before->graph().output()));
  return model;
}

/// Of nodes that make `t` from `x[n, m, 4]` and `y[n, 4]`. The last, a Relu, is left out.
std::string operators_after(const std::string& nodes) {
  const auto model =
      after_simplify(R"(
    g (float[n, m, 4] x, float[n, 4] y) => (float z)
    <int64[1] i0 = {0}, int64[1] i1 = {1}, int64[1] i2 = {2}, int64[1] open = {-1},
     int64[1] far = {9223372036854775807}, float one = {1}, float zero = {0}> {)" +
                     nodes + " last = Relu(t) z = ReduceSum <keepdims = 0> (last) }");
  const std::string all = operators_of(model->graph());
  return all.substr(0, std::max<std::size_t>(all.rfind("Relu"), 1) - 1);
}

TEST_CASE("simplify removes what does nothing, and joins chains") {
  const std::pair<const char*, const char*> cases[] = {
      {"a = Identity(x) b = Dropout(a) c = Mul(one, b) t = Add(c, zero)", ""},
      {"t = Sub(zero, x)", "Sub"},
      {"a = Cast <to = 11> (x) t = Cast <to = 1> (a)", ""},
      {"a = Cast <to = 10> (x) t = Cast <to = 1> (a)", "Cast Cast"},
      {"a = Cast <to = 7> (x) t = Cast <to = 1> (a)", "Cast Cast"},
      {"a = Transpose <perm = [1, 0, 2]> (x) t = Transpose <perm = [1, 0, 2]> (a)", ""},
      {"a = Transpose <perm = [1, 0, 2]> (x) t = Transpose(a)", "Transpose"},
      {"a = Slice(x, i1, far, i0) t = Slice(a, i0, i2, i2)", "Slice"},
      {"a = Slice(x, i1, far, i0) t = Slice(a, open, far, i0)", "Slice Slice"},
      {"t = Slice(x, i0, far, i1)", ""},
      {"t = Slice(x, open, far, i1, open)", "Slice"},
      {"a = Unsqueeze(x, i0) t = Unsqueeze(a, open)", "Unsqueeze"},
      {"a = Unsqueeze(x, i1) t = Squeeze(a, i1)", ""},
      {"s = Shape(x) a = Reshape(x, s) t = Expand(a, s)", ""},
      {"a = Exp(x) b = Exp(x) t = Sub(a, b)", "Exp Sub"},
      {"a = RandomUniformLike(x) b = RandomUniformLike(x) t = Sub(a, b)",
       "RandomUniformLike RandomUniformLike Sub"},
      {"q = QuantizeLinear(x, one) a = DequantizeLinear(q, one) b = DequantizeLinear(q, one) "
       "t = Sub(a, b)",
       "QuantizeLinear DequantizeLinear DequantizeLinear Sub"},
  };
  for (const auto& [nodes, wanted] : cases) {
    INFO(nodes);
    CHECK(operators_after(nodes) == wanted);
  }
}

TEST_CASE("simplify gives a Reshape a constant that copies or solves for open sizes") {
  const auto model = after_simplify(R"(
    g (float[n, m, 8] x) => (float[n, m, 2, 4] y, float[n, k] z)
    <int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[2] rest = {-1, 4},
     int64[1] eight = {8}> {
      s = Shape(x) front = Slice(s, zero, two) heads = Concat <axis = 0> (front, rest)
      y = Reshape(x, heads)
      n = Gather(s, zero) m = Gather(s, one) row = Mul(m, eight) flat = Concat <axis = 0> (n, row)
      z = Reshape(x, flat)
    })");
  REQUIRE(operators_of(model->graph()) == "Reshape Reshape");
  CHECK(values_of<std::int64_t>(constant_input(model, 0, 1)) == WholeNumbers{0, 0, 2, 4});
  CHECK(values_of<std::int64_t>(constant_input(model, 1, 1)) == WholeNumbers{0, -1});
}

TEST_CASE("simplify uses none of inference's assumptions") {
  const std::pair<const char*, const char*> cases[] = {
      // Dimensions of one name may differ.
      {"s = Shape(y) n = Gather(s, i0) c = Concat <axis = 0> (n, open) t = Reshape(x, c)",
       "Shape Gather Concat Reshape"},
      // A -1 would have no solution where n is 0.
      {"s = Shape(x) n = Gather(s, i0) m = Gather(s, i1) r = Mul(m, i2) "
       "c = Concat <axis = 0> (n, r, i2) t = Reshape(x, c)",
       "Shape Gather Gather Mul Concat Reshape"},
      // A size need not fit INT32, nor be exact as a FLOAT.
      {"s = Shape(x) a = Cast <to = 6> (s) b = Cast <to = 7> (a) t = ConstantOfShape(b)",
       "Shape Cast Cast ConstantOfShape"},
      {"s = Shape(x) a = Cast <to = 1> (s) b = Cast <to = 7> (a) t = Expand(x, b)",
       "Shape Cast Cast Expand"},
      // An empty part of a Concat may have any other sizes.
      {"a = Unsqueeze(y, i1) c = Concat <axis = 1> (x, a) s = Shape <end = 1> (c) "
       "u = Shape <end = 1> (x) d = Sub(s, u) t = Cast <to = 1> (d)",
       "Unsqueeze Concat Shape Shape Sub Cast"},
  };
  for (const auto& [nodes, wanted] : cases) {
    INFO(nodes);
    CHECK(operators_after(nodes) == wanted);
  }
  const auto declared = after_simplify(R"(
    g (float[n] x) => (int64[1] s) <float[3] a> { a = local.Unknown(x) s = Shape(a) })");
  CHECK(operators_of(declared->graph()) == "Unknown Shape");
}

TEST_CASE("simplify takes the only possible branch, in functions too") {
  const auto model = after_simplify(R"(
    g (float[n, 4] x) => (float[n, 4] y) <int64 four = {4}, int64 last = {-1}> {
      s = Shape(x) k = Gather(s, last) c = Equal(k, four)
      a = If(c) <then_branch = t () => (float[n, 4] y) <float w = {3}> { s = Mul(x, w) y = Exp(s) },
                 else_branch = e () => (float[n, 4] u) { u = Neg(x) }>
      y = local.F(a)
    }
    <domain: "local", opset_import: ["": 18]>
    F (p) => (q) {
      a = Constant <value_float = 2.0> () b = Mul(a, a) i = Identity(p) q = Mul(i, b)
    })");
  CHECK(operators_of(model->graph()) == "Mul Exp F");
  CHECK(operators_of(model->functions(0)) == "Constant Mul");
  CHECK(values_of(model->functions(0).node(0).attribute(0).t()) == std::vector{4.0F});
}

TEST_CASE("simplify gives no sequence to an Identity that takes only tensors") {
  const std::string syntax = R"(
    g (float[2] x) => (seq(float[2]) a, seq(float[2]) b, seq(float[2]) c) <bool yes = {1}> {
      a = SequenceConstruct(x) b = SequenceConstruct(x)
      c = If(yes) <then_branch = t () => (seq(float[2]) u) { u = SequenceConstruct(x, x) },
                   else_branch = e () => (seq(float[2]) v) { v = SequenceConstruct(x, x, x) }>
    })";
  CHECK(operators_of(after_simplify(syntax, 13)->graph()) ==
        "SequenceConstruct SequenceConstruct If");
  CHECK(!contains(operators_of(after_simplify(syntax, 16)->graph()), "If"));
}

TEST_CASE("simplify evaluates movement and arithmetic, but gives up where runtimes may differ") {
  const auto model = after_simplify(R"(
    g (float[3, 4] x, int64[2] i) => (float[3, 4] y, int64[2] j)
    <float[2, 3] w = {1, 2, 3, 4, 5, 6}, int64[2] twice = {1, 2}, float half = {0.5},
     int64[2] big = {9223372036854775807, 1}> {
      t = Transpose(w) u = Tile(t, twice) v = Mul(u, half) y = Add(x, v)
      sum = Add(big, big) j = Add(i, sum)
    })");
  REQUIRE(operators_of(model->graph()) == "Add Add Add");
  CHECK(values_of(constant_input(model, 0, 1)) ==
        std::vector<float>{0.5, 2, 0.5, 2, 1, 2.5, 1, 2.5, 1.5, 3, 1.5, 3});
}

TEST_CASE("simplify evaluates a causal mask, and reports all that it removes") {
  auto model = model_in_opset(18, R"(
    g (float[2, 3] x) => (float[2, 3] y) <float[2, 3] w = {1, 2, 3, 4, 5, 6}, float most = {4.5}> {
      dead = Sin(x) t = Trilu <upper = 0> (w) c = Clip(t, , most) y = Add(x, c)
    })");
  const PassReport report = must(simplify(model));
  CHECK(values_of(constant_input(model, 0, 1)) == std::vector<float>{1, 0, 0, 4, 4.5, 0});
  CHECK(names_under(report.changed, "no output needs") ==
        std::vector<std::string>{"dead", "w", "most", "t"});
}

TEST_CASE("simplify folds a BatchNormalization and a scale into a convolution") {
  const auto model = after_simplify(R"(
    g (float[1, 1, 5] x) => (float[1, 2, 5] y)
    <float[2, 1, 1] w = {1, 2}, float[2] gain = {4, 6}, float[2] bias = {1, -1},
     float[2] mean = {1, 0}, float[2] variance = {3, 8}, float[2, 1] scale = {10, 100}> {
      c = Conv(x, w) n = BatchNormalization <epsilon = 1.0> (c, gain, bias, mean, variance)
      y = Mul(scale, n)
    })");
  REQUIRE(operators_of(model->graph()) == "Conv");
  CHECK(values_of(constant_input(model, 0, 1)) == std::vector<float>{20, 400});
  CHECK(values_of(constant_input(model, 0, 2)) == std::vector<float>{-10, -100});
}

TEST_CASE("simplify does not make a model larger, and leaves what a caller may feed") {
  auto model = model_in_opset(18, R"(
    g (float[64, 64] x, float[1] fed, float[1] unread) => (float[64, 64] y)
    <int64[2] shape = {64, 64}, float[1] fed = {1}, float[1] unread = {1}> {
      big = ConstantOfShape(shape) t = Transpose(tied)
      a = Sum(x, big, t, tied) b = Neg(fed) y = Mul(a, b)
    })");
  model->mutable_graph()->add_initializer(
      must(make_tensor("tied", TensorProto::FLOAT, {64, 64}, std::vector(4096, 1.0F))));
  const PassReport report = must(simplify(model));
  CHECK(operators_of(model->graph()) == "ConstantOfShape Transpose Sum Neg Mul");
  CHECK(names_under(report.left, "larger") == std::vector<std::string>{"big", "t"});
  CHECK(names_under(report.left, "frozen") == std::vector<std::string>{"fed", "unread"});
  must(freeze_weights(model));
  CHECK(names_of(model->graph().input()) == "x");
  CHECK(must(simplify(model)).nodes_after == 4);
}

TEST_CASE("simplify transposes a large external weight through a scratch file, or not at all") {
  const Scratch scratch;
  constexpr std::int64_t rows = 2311, columns = 1901;
  std::vector<std::int32_t> numbers(rows * columns);
  std::iota(numbers.begin(), numbers.end(), 0);
  auto model = model_in_opset(18, R"(
    g (int32[1, 1901] x) => (int32[1, 2311] y) { t = Transpose(w) y = MatMul(x, t) })");
  model->mutable_graph()->add_initializer(
      must(make_tensor("w", TensorProto::INT32, {rows, columns}, numbers)));
  must(save(model, scratch / "m.onnx", {.placement = DataPlacement::external}));
  model = must(load(scratch / "m.onnx"));

  const auto before = model->clone();
  ConversionOptions options = {.scratch_folder = scratch / ""};
  options.progress = [](std::uint64_t done, std::uint64_t total) { return done < total / 2; };
  check_fails(simplify(model, options), ErrorCode::cancelled, "cancelled");
  CHECK(*model == *before);

  options.progress = {};
  must(simplify(model, options));
  must(save(model, scratch / "out.onnx"));
  model = must(load(scratch / "out.onnx"));
  CHECK(is_external(first_weight(model)));
  numbers = values_of<std::int32_t>(first_weight(model));
  std::size_t wrong = 0;
  for (std::int64_t i = 0; i < rows * columns; ++i)
    wrong += numbers[static_cast<std::size_t>(i)] != i % rows * columns + i / rows ? 1U : 0U;
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace onnxwire::test
