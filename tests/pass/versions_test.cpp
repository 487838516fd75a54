// Opsets and IR versions. tests/reference runs what the conversions write.
#include "onnxwire/edit.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

std::string converted_operators(int from, int to, const std::string& nodes) {
  auto model = model_in_opset(from, R"(
    g (float[n, 2, 6] x, float[6] w, int64[3] shape) => (float z) <int64[1] last = {-1}> {)" +
                                        nodes + " z = ReduceMax <keepdims = 0> (y) }");
  must(set_opset(model, to));
  check_is_sound(model);
  CHECK(find_opset_version(model) == to);
  const std::string all = operators_of(model->graph());
  return all.substr(0, all.rfind(' '));
}

TEST_CASE("set_opset rewrites only the nodes whose meaning would change") {
  CHECK(converted_operators(11, 21, "y = Softmax <axis = 2> (x)") == "Softmax");
  CHECK(converted_operators(11, 21, "y = Softmax(x)") == "Flatten Softmax Shape Reshape");
  CHECK(converted_operators(21, 11, "y = Softmax <axis = 1> (x)") == "Transpose Softmax Transpose");
  CHECK(converted_operators(21, 13, "y = Gelu(x)") == "Div Erf Add Mul Mul");
  CHECK(converted_operators(21, 9, "y = LayerNormalization(x, w)") ==
        "ReduceMean Sub Pow ReduceMean Add Sqrt Div Mul");
  CHECK(converted_operators(21, 13, "a, y = Split <axis = 2, num_outputs = 2> (x)") == "Split");
  CHECK(converted_operators(21, 13, "a, y = Split <num_outputs = 2> (x)") ==
        "Shape Gather Add Div Mul Mul Add Split");
  CHECK(converted_operators(21, 13, "s = Shape(x) y = Reshape <allowzero = 1> (x, s)") ==
        "Shape Reshape");
  CHECK(converted_operators(21, 13, "y = Reshape <allowzero = 1> (x, shape)") ==
        "Size Cast Cast Mul Reshape Expand Reshape");
}

TEST_CASE("set_opset moves arguments between attributes and inputs, and back") {
  auto model = model_in_opset(10, R"(
    g (float[2, 3] x) => (float[1, 2] y) {
      a = Clip <min = -1.0> (x) b = ReduceSum <axes = [1], keepdims = 0> (a)
      y = Unsqueeze <axes = [0]> (b)
    })");
  must(set_opset(model, 21));
  check_is_sound(model);
  CHECK(model->ir_version() == 10);
  CHECK(values_of(constant_input(model, 0, 1)) == std::vector{-1.0F});
  must(set_opset(model, 10));
  CHECK(contains(nodes_of(model->graph()), "ReduceSum[axes = [1], keepdims = 0](a)"));
  CHECK(model->graph().initializer().empty());
  CHECK(model->graph().node().size() == 3);
}

TEST_CASE("set_opset names every node that it cannot convert, and changes nothing") {
  auto model = model_in_opset(18, R"(
    g (float[2, 3] x, int64[1] axes, int8[2] i) => (float[a, b] y, int8[2] j, int8[2] k) {
      e = Mish(x) y = ReduceMax(e, axes) j = BitwiseNot(i) k = Add(i, i)
    })");
  for (const char* words : {"3 nodes", "'y': its 'axes' is no constant",
                            "'j': opset 17 has no such", "'k': the input 'A' is INT8"})
    check_refused(
        model, [&] { return set_opset(model, 13); }, ErrorCode::invalid_argument, words);
  check_refused(
      model, [&] { return set_opset(model, 6); }, ErrorCode::invalid_argument, "as far as opset 7");
  check_refused(
      model, [&] { return set_opset(model, 99); }, ErrorCode::invalid_argument, "opset 99");
}

TEST_CASE("a function's input that a call leaves out stays left out") {
  auto model = model_in_opset(18, R"(
    g (float[2] x, float low) => (float[2] y) { y = local.F(x, low) }
    <domain: "local", opset_import: ["": 18]> F (p, a, b) => (q) { q = Clip(p, a, b) })");
  must(set_opset(model, 10));
  check_is_sound(model);
  CHECK(contains(operators_of(model->graph()), "Max"));
  CHECK(!contains(operators_of(model->graph()), "Min"));
}

TEST_CASE("a body of another opset is converted with the types of its call") {
  auto model = model_in_opset(13, R"(
    g (float[1, 1, 2, 2] x) => (float[1, 1, 1, 1] y) { y = local.F(x) }
    <domain: "local", opset_import: ["": 9]> F (p) => (q) {
      c = Conv(p, p) s = Softmax <axis = 3> (c) q = Clip <min = 0.0, max = 6.0> (s)
    })");
  must(inline_functions(model));
  check_is_sound(model);
  CHECK(operators_of(model->graph()) == "Conv Softmax Clip");
}

TEST_CASE("set_opset keeps to the types that old operators take") {
  CHECK(converted_operators(13, 8, "s = Constant <value = int64[1] {-1}> () y = Reshape(x, s)") ==
        "Identity Reshape");
  CHECK(converted_operators(13, 10,
                            "s = Constant <value = int32[1] {-1}> () y = Slice(x, s, s, s)") ==
        "Constant Slice");
}

TEST_CASE("a function is converted where it is, or else where it is called") {
  const auto with_body = [](const std::string& body, int opset) {
    return model_in_opset(18, R"(
      g (float[2, 3] x) => (float[2, 1] y) { y = local.F <along = [1]> (x) }
      <domain: "local", opset_import: ["": )" +
                                  std::to_string(opset) + "]> F <along> (p) => (q) {" + body + "}");
  };
  auto plain = with_body("a = Constant <value_ints = [1]> () q = ReduceMean(p, a)", 18);
  must(set_opset(plain, 13));
  check_is_sound(plain);
  CHECK(nodes_of(plain->functions(0)) == "q = ReduceMean[axes = [1]](p)");

  auto referring =
      with_body("a = Constant <value_ints: ints = @along> () q = ReduceMean(p, a)", 18);
  CHECK(names_under(must(set_opset(referring, 13)).changed, "inlined") ==
        std::vector<std::string>{"F"});
  CHECK(nodes_of(referring->graph()) == "y = ReduceMean[axes = [1]](x)");

  auto older = with_body("q = ReduceMean <axes: ints = @along> (p)", 13);
  must(inline_functions(older));
  check_is_sound(older);
  CHECK(values_of<std::int64_t>(constant_input(older, 0, 1)) == std::vector<std::int64_t>{1});
}

TEST_CASE("set_ir_version keeps weights constant, and lowers the opset that it cannot have") {
  auto model = model_of("g (float[2] x) => (float[2] y) <float[2] w = {1, 2}> { y = Add(x, w) }");
  must(set_ir_version(model, 7));
  CHECK(find_opset_version(model) == 14);
  must(set_ir_version(model, 3));
  check_is_sound(model);
  CHECK(names_of(model->graph().input()) == "x w");
  must(set_ir_version(model, 9));
  CHECK(names_of(model->graph().input()) == "x");
  CHECK(find_opset_version(model) == 8);

  model->mutable_graph()->add_initializer(
      must(make_tensor("q", TensorProto::FLOAT8E5M2, {1}, {1})));
  check_refused(
      model, [&] { return set_ir_version(model, 8); }, ErrorCode::invalid_argument,
      "FLOAT8E5M2 needs 9");
  check_refused(
      model, [&] { return set_ir_version(model, 2); }, ErrorCode::invalid_argument, "from 3 to");
}

}  // namespace
}  // namespace onnxwire::test
