// Which weights store_weights_as narrows, and why it leaves the others.
#include <bit>
#include <limits>
#include <optional>

#include "onnxwire/edit.hpp"
#include "support/graphs.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

using Verdict = std::optional<KeepReason>;
constexpr Verdict narrowed = std::nullopt;

/// A model that makes `y` from `x` and the weight `w`, which has 32 rows.
Document<ModelProto> model_with_matrix(const std::string& nodes, const std::vector<float>& values,
                                       const std::string& functions = "") {
  auto model = from_syntax(R"(<ir_version: 10, opset_import: ["": 21, "local": 1]>
    g (float[32, 32] x, int64[1] i, bool c) => (float[32, 32] y)
    <float two = {2}, float minus = {-1}> {)" +
                           nodes + "}" + functions);
  const auto columns = static_cast<std::int64_t>(values.size() / 32);
  model->mutable_graph()->add_initializer(
      must(make_tensor("w", TensorProto::FLOAT, {32, columns}, values)));
  return model;
}

Verdict verdict_in(Document<ModelProto> model, std::int32_t data_type = TensorProto::FLOAT16) {
  const auto before = model->clone();
  const NarrowingReport report = must(store_weights_as(model, data_type));
  CHECK((*model == *before) == (report.narrowed == 0));
  for (const KeptWeight& weight : report.kept) {
    if (weight.name == "w") return weight.reason;
  }
  CHECK(report.narrowed == 1);
  return narrowed;
}

Verdict verdict_among(const std::string& nodes, const std::string& functions = "") {
  return verdict_in(model_with_matrix(nodes, std::vector(1024, 0.1F), functions));
}

/// Of the weight of a product, whose first `count` values are `odd`, and the rest `usual`.
Verdict verdict_of_values(float usual, std::size_t count, float odd,
                          std::int32_t data_type = TensorProto::FLOAT16) {
  std::vector values(1024, usual);
  std::fill_n(values.begin(), count, odd);
  return verdict_in(model_with_matrix("y = MatMul(x, w)", values), data_type);
}

}  // namespace

TEST_CASE("a narrowed weight is rounded, and stands behind a Cast") {
  std::vector values(1024, 0.1F);
  values[1] = 65519.5;
  values[2] = -std::numeric_limits<float>::infinity();
  auto model = model_with_matrix("y = MatMul(x, w)", values);
  const NarrowingReport report = must(store_weights_as(model, TensorProto::FLOAT16));
  CHECK(nodes_of(model->graph()) == "w = Cast[to = 1](w_float16); y = MatMul(x, w)");
  const std::vector<float> stored = values_of(model->graph().initializer(2));
  CHECK(std::vector(stored.begin(), stored.begin() + 3) ==
        std::vector<float>{0.0999755859375, 65504, values[2]});
  CHECK(report.narrowed_bytes == 4096);
  REQUIRE(report.kept.size() == 2);
  CHECK(report.kept[0].name == "two");
  CHECK(report.kept[0].bytes == 4);
  CHECK(report.kept[0].reason == KeepReason::small);
  check_is_valid(model);
}

TEST_CASE("only the weights of products, convolutions and embeddings are narrowed") {
  CHECK(verdict_among("y = Conv(x, w)") == narrowed);
  CHECK(verdict_among("y = Gather(w, i)") == narrowed);
  CHECK(verdict_among("t = Transpose(w) s = Shape(w) y = Gemm(x, t)") == narrowed);
  CHECK(verdict_among("y = Gemm(x, x, w)") == KeepReason::other_use);
  CHECK(verdict_among("y = BatchNormalization(x, x, x, x, w)") == KeepReason::other_use);
  CHECK(verdict_among("h = MatMul(x, w) y = Add(h, w)") == KeepReason::other_use);
  CHECK(verdict_among("y = Identity(w)") == KeepReason::other_use);
  CHECK(verdict_among("y = local.MatMul(x, w)") == KeepReason::other_use);

  auto pairs = model_with_matrix("y = Gather(w, i)", std::vector(1024, 0.1F));
  pairs->mutable_graph()->mutable_initializer(2)->mutable_dims()->assign({512, 2});
  const auto for_pairs = verdict_in(std::move(pairs));
  CHECK(for_pairs == KeepReason::thin);
  auto column = model_with_matrix("y = MatMul(x, w)", std::vector(1024, 0.1F));
  column->mutable_graph()->mutable_initializer(2)->mutable_dims()->assign({1024, 1});
  const auto for_column = verdict_in(std::move(column));
  CHECK(for_column == KeepReason::thin);
  CHECK(verdict_in(model_with_matrix("y = MatMul(x, w)", std::vector(224, 0.1F))) ==
        KeepReason::small);
  auto listed = model_with_matrix("y = MatMul(x, w)", std::vector(1024, 0.1F));
  listed->mutable_graph()->add_input(make_tensor_value_info("w", TensorProto::FLOAT, {32, 32}));
  const auto for_listed = verdict_in(std::move(listed));
  CHECK(for_listed == KeepReason::replaceable);
}

TEST_CASE("what leads to an angle, a divisor or an index stays FLOAT") {
  const auto after_product = [](const std::string& nodes) {
    return verdict_among("p = MatMul(x, w) q = Relu(p) h = MatMul(q, x) " + nodes);
  };
  CHECK(after_product("y = Cos(h)") == KeepReason::angle);
  CHECK(after_product("e = Exp(h) y = Sin(e)") == KeepReason::angle);
  CHECK(after_product("y = Div(x, h)") == KeepReason::divisor);
  CHECK(after_product("y = Pow(h, minus)") == KeepReason::divisor);
  CHECK(after_product("e = CastLike(minus, h) y = Pow(h, e)") == KeepReason::divisor);
  CHECK(after_product("s = ReduceSum(h) y = Div(x, s)") == KeepReason::divisor);
  CHECK(after_product("s = Abs(h) y = Log(s)") == KeepReason::divisor);
  CHECK(after_product("y = QuantizeLinear(x, h)") == KeepReason::divisor);
  CHECK(after_product("y = Cast<to = 7>(h)") == KeepReason::index);
  CHECK(after_product("k = CastLike(h, i) y = Gather(x, k)") == KeepReason::index);
  CHECK(after_product("y = Resize(x, , h)") == KeepReason::index);
  CHECK(after_product("m = ReduceSum(h) y = Ceil(m)") == KeepReason::index);

  CHECK(after_product("s = Pow(h, two) m = ReduceMean(s) r = Sqrt(m) y = Div(h, r)") == narrowed);
  CHECK(after_product("m = ReduceMean(h) s = Mul(m, m) y = Div(h, s)") == narrowed);
  CHECK(after_product("s = Shape(h) f = Cast<to = 1>(s) y = Cos(f)") == narrowed);
  CHECK(after_product("k = ArgMax(h) y = Gather(x, k)") == narrowed);
  CHECK(after_product("v, k = TopK(h, i) y = Gather(x, k)") == narrowed);
  CHECK(after_product("y = Cast<to = 11>(h)") == narrowed);
}

TEST_CASE("a weight's uses are followed through subgraphs and calls") {
  const auto in_function = [](const std::string& body) {
    return verdict_among(
        "y = local.F(x, w)",
        R"(<domain: "local", opset_import: ["": 21]> F (a, b) => (r) {)" + body + "}");
  };
  CHECK(in_function("r = MatMul(a, b)") == narrowed);
  CHECK(in_function("r = Sub(a, b)") == KeepReason::other_use);
  CHECK(in_function("h = MatMul(a, b) r = Sin(h)") == KeepReason::angle);

  const std::string choice = R"(h = If(c) <then_branch = t () => (p) { p = MatMul(x, w) },
                                           else_branch = e () => (q) { q = Neg(x) }>)";
  CHECK(verdict_among(choice + "y = Neg(h)") == narrowed);
  CHECK(verdict_among(choice + "y = Reciprocal(h)") == KeepReason::divisor);
  CHECK(verdict_among(R"(h = MatMul(x, w) y = Loop(, c, h) <body = b (n, d, s) => (d, t) {
                      t = Cos(s) }>)") == KeepReason::angle);
}

TEST_CASE("a weight whose values the type would spoil stays FLOAT") {
  CHECK(verdict_of_values(0.1F, 1, 65520) == KeepReason::overflow);
  CHECK(verdict_of_values(0.1F, 1, 65520.5F, TensorProto::BFLOAT16) == narrowed);
  CHECK(verdict_of_values(0.1F, 200, 1e-8F) == KeepReason::underflow);
  CHECK(verdict_of_values(0, 1, 6e-5F) == KeepReason::underflow);
  CHECK(verdict_of_values(0.1F, 20, 1e-8F) == narrowed);
  CHECK(verdict_of_values(0.1F, 200, 1e-8F, TensorProto::BFLOAT16) == narrowed);
  CHECK(verdict_of_values(1, 1, 10001) == KeepReason::integers);
  CHECK(verdict_of_values(1, 1, 257, TensorProto::BFLOAT16) == KeepReason::integers);
  CHECK(verdict_of_values(1, 1, 257) == narrowed);
  CHECK(verdict_of_values(0.1F, 1, 10001) == KeepReason::integers);

  auto model = model_with_matrix("y = MatMul(x, w)", std::vector(1024, 1e6F));
  CHECK(must(store_weights_as(model, TensorProto::FLOAT16, {Overflow::saturate})).narrowed == 0);
}

TEST_CASE("narrowing needs a type that the opset's Cast has") {
  auto model = model_with_matrix("y = MatMul(x, w)", std::vector(1024, 0.1F));
  model->mutable_opset_import(0)->set_version(12);
  check_refused(
      model, [&] { return store_weights_as(model, TensorProto::BFLOAT16); },
      ErrorCode::invalid_argument, "needs opset 13");
  check_refused(
      model, [&] { return store_weights_as(model, TensorProto::INT8); },
      ErrorCode::invalid_argument, "not as INT8");
}

TEST_CASE("large results wait in a scratch file that leaves no trace") {
  const Scratch scratch;
  std::vector<float> values(5 << 20);
  values.front() = values.back() = std::bit_cast<float>(0x40'00'00'40);  // In either byte order.
  auto model = model_of("g (x) => (y) { y = MatMul(x, w) }");
  model->mutable_graph()->add_initializer(
      must(make_tensor("w", TensorProto::FLOAT, {5 << 10, 1 << 10}, borrow(values))));
  check_fails(
      store_weights_as(model, TensorProto::BFLOAT16, {.scratch_folder = scratch / "absent"}),
      ErrorCode::io, "a scratch file in");
  must(store_weights_as(model, TensorProto::BFLOAT16, {.scratch_folder = scratch / "."}));
  float last[1] = {};
  must(must(view_tensor(first_weight(model))).copy_to(std::span(last), values.size() - 1));
  CHECK(last[0] == 2);
  model = Document<ModelProto>();
  CHECK(scratch.files().empty());
}

}  // namespace onnxwire::test
