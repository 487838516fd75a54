// What compute_in narrows, and what it keeps FLOAT.
#include <set>

#include "onnxwire/edit.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"
#include "support/graphs.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

Document<ModelProto> model_around(const std::string& nodes, const std::string& functions = "") {
  return model_in_opset(18, R"(
    g (float[2, 2] x, int64[2, 2] positions, float[2, 2] mask, bool c) => (float[2, 2] y)
    <float[2, 2] w = {1, 2, 3, 4}, float two = {2}, float tiny = {1e-12},
     float lowest = {-3.4028234e38}, int64[1] last = {-1}> {
      h = MatMul(x, w) )" + nodes +
                                " y = MatMul(t, w) }" + functions);
}

/// Which of the nodes' outputs stay FLOAT, where they make `t` from the product `h`.
std::string floats_among(const std::string& nodes, const PrecisionOptions& options = {},
                         const std::string& functions = "") {
  auto model = model_around(nodes, functions);
  const PassReport report = must(compute_in(model, TensorProto::FLOAT16, options));
  check_is_sound(model);
  std::set<std::string> names;
  for (const PassReport::Entry& entry : report.left)
    names.insert(entry.names.begin(), entry.names.end());
  std::string text;
  for (const std::string& name : names) text += name;
  return text;
}

TEST_CASE("compute_in keeps FLOAT from end to end where it is needed") {
  const std::pair<const char*, const char*> cases[] = {
      {"a = Relu(h) b = Softmax(a) t = LayerNormalization(b, w)", ""},
      {"p = Cast <to = 1> (positions) a = MatMul(p, w) b = Cos(a) t = Mul(h, b)", "abp"},
      {"a = Pow(h, two) b = ReduceMean(a, last) d = Add(b, tiny) e = Sqrt(d) f = Div(h, e) "
       "t = Mul(f, w)",
       "abdef"},
      {"m = ReduceMean(h, last) a = Sub(h, m) t = Relu(a)", "am"},
      {"a = Softmax(h) b = Log(a) t = Neg(b)", "ab"},
      {"p = Cast <to = 1> (positions) a = Add(h, p) t = Softmax(a)", "apt"},
      {"a = Floor(mask) i = Cast <to = 7> (a) t = GatherElements(h, i)", "a"},
      {"a = Mul(h, lowest) t = Softmax(a)", "at"},
      {"a = Neg(mask) b = Transpose(a) e = Equal(b, two) t = Where(e, h, w)", "abe"},
      {"a = Mul(h, h) b = MatMul(a, w) d = Max(b, tiny) t = Log(d)", "abdt"},
      {"a = Mul(h, h) b = Sqrt(a) t = MatMul(b, w)", "ab"},
      {"a = Relu(h) b = Add(a, tiny) d = Mul(b, two) t = Div(h, d)", "abdt"},
      {"a = Add(h, tiny) t = Relu(a)", ""},
      {"a = Where(c, h, lowest) b = Mul(a, two) t = Softmax(b)", "abt"},
      {"n, t = Loop(last, , two, h) <body = b (int64 i, bool k, float s, float[2, 2] p) => "
       "(bool l, float u, float[2, 2] q) { u = Add(s, two) l = Less(u, two) q = Identity(p) }>",
       "lnquy"},
      {"a = Celu(h) t = Relu(a)", "a"},
  };
  for (const auto& [nodes, wanted] : cases) {
    INFO(nodes);
    CHECK(floats_among(nodes) == wanted);
  }
}

TEST_CASE("compute_in leaves a faulty node as it is") {
  auto model = model_around("a = Mul(, lowest) b = Mul(lowest) d = Sub(h, a) t = Softmax(d)");
  CHECK(names_under(must(compute_in(model, TensorProto::FLOAT16)).left, "unknown") ==
        std::vector<std::string>{"a", "b"});
}

TEST_CASE("compute_in needs only a Cast at each end, and none with convert_io") {
  const std::string nodes = R"(
    i = Cast <to = 1> (h)
    t = If(c) <then_branch = a () => (float[2, 2] p) { p = MatMul(i, w) },
               else_branch = b () => (float[2, 2] q) { q = local.F(i) }>)";
  const std::string function =
      R"(<domain: "local", opset_import: ["": 18]> F (p) => (q) { q = Relu(p) })";
  auto model = model_around(nodes, function), whole = model->clone();
  must(compute_in(model, TensorProto::FLOAT16));
  check_is_sound(model);
  CHECK(operators_of(model->graph()) == "Cast MatMul If MatMul Cast");
  CHECK(operators_of(subgraph_of(model->graph().node(2))) == "MatMul");
  CHECK(first_weight(model).data_type() == TensorProto::FLOAT16);
  CHECK(model->graph().output(0).type().tensor_type().elem_type() == TensorProto::FLOAT);

  must(compute_in(whole, TensorProto::BFLOAT16, {.convert_io = true}));
  check_is_sound(whole);
  CHECK(operators_of(whole->graph()) == "MatMul If MatMul");
  CHECK(whole->graph().input(0).type().tensor_type().elem_type() == TensorProto::BFLOAT16);
}

TEST_CASE("a weight that an edit replaces goes to a data file, if it came from one") {
  const Scratch scratch;
  const auto ones = must(make_tensor("w", TensorProto::FLOAT, {32, 32}, std::vector(1024, 0.5F)));
  auto model = model_of("g (float[1, 32] x) => (float[1, 32] y) { y = MatMul(x, w) }");
  model->mutable_graph()->add_initializer(ones);
  must(save(model, scratch / "in.onnx", {.placement = DataPlacement::external}));
  model = must(load(scratch / "in.onnx"));
  SECTION("compute_in") { must(compute_in(model, TensorProto::FLOAT16)); }
  SECTION("store_weights_as") { must(store_weights_as(model, TensorProto::FLOAT16)); }
  SECTION("set_weight") { must(set_weight(model, "w", ones)); }
  must(save(*model->clone(), scratch / "out.onnx"));
  CHECK(is_external(first_weight(must(load(scratch / "out.onnx")))));
}

TEST_CASE("compute_in keeps a mask finite") {
  const std::int32_t type = GENERATE(TensorProto::FLOAT16, TensorProto::BFLOAT16);
  auto model =
      model_around("m = Where(c, two, lowest) a = Add(h, m) b = Add(a, mask) t = Softmax(b)");
  must(compute_in(model, type));
  check_is_sound(model);
  CHECK(operators_of(model->graph()) == "Cast MatMul Where Add Clip Cast Add Softmax MatMul Cast");
  const TensorProto& constant = constant_input(model, 2, 2);
  CHECK(constant.data_type() == type);
  const float wanted = type == TensorProto::FLOAT16 ? -0x1p14F : -0x1p125F;
  CHECK(values_of(constant) == std::vector{wanted});
  CHECK(values_of(constant_input(model, 4, 1)) == std::vector{wanted});
}

TEST_CASE("compute_in keeps the nodes and operators that it is asked to") {
  const std::string nodes = "a = Relu(h) b = MatMul(a, w) d = local.F(b) t = MatMul(d, w)";
  const std::string function =
      R"(<domain: "local", opset_import: ["": 18]> F (p) => (q) { q = Tanh(p) })";
  CHECK(floats_among(nodes, {.keep = {"relu", "Conv"}}, function) == "a");
  CHECK(floats_among(nodes, {.keep = {"t"}}, function) == "t");
  CHECK(floats_among(nodes, {.keep = {"F"}}, function) == "d");
  auto model = model_around(nodes, function);
  check_refused(
      model, [&] { return compute_in(model, TensorProto::FLOAT16, {.keep = {"Rleu"}}); },
      ErrorCode::not_found, "'Relu'");
  check_refused(
      model, [&] { return compute_in(model, TensorProto::INT8); }, ErrorCode::invalid_argument,
      "not in INT8");
  must(compute_in(model, TensorProto::FLOAT16, {.keep = {"Relu"}}));
  for (const NodeProto& node : model->graph().node()) CHECK(node.metadata_props().empty());
}

}  // namespace
}  // namespace onnxwire::test
