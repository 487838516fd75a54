// New sizes for the inputs: what follows from them, and when they are refused.
#include "onnxwire/edit.hpp"
#include "onnxwire/shapes.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

std::string shapes_in(const Repeated<ValueInfoProto>& values) {
  std::string text;
  for (const ValueInfoProto& value : values) text += printable_type(value.type()) + ";";
  return text;
}

/// "fine", or the warnings or the error after "warning: " or "error: ".
std::string verdict_on(ModelProto& model, const Shape& shape, std::string_view input = "x") {
  std::string warnings;
  const auto note = [&](const Finding& finding) { warnings += "warning: " + finding.message; };
  const std::string before = wire_bytes(model);
  const Result<void> done = set_shape(model, input, shape, {.on_warning = note});
  if (done) return warnings.empty() ? "fine" : warnings;
  CHECK(wire_bytes(model) == before);
  return "error: " + done.error().message();
}

/// For a Reshape to a constant, of an input whose shape goes from `old` to `shape`.
std::string verdict_on_reshape(const std::string& old, const std::string& to, const Shape& shape) {
  auto model = model_of("g (float[" + old + "] x) => (y) { to = Constant<value_ints = [" + to +
                        "]>() y = Reshape(x, to) }");
  return verdict_on(model, shape);
}

bool says(const std::string& verdict, std::string_view kind, std::string_view words) {
  UNSCOPED_INFO(verdict);
  return verdict.starts_with(kind) && contains(verdict, words);
}

}  // namespace

TEST_CASE("a Reshape that holds an old size is found") {
  CHECK(says(verdict_on_reshape("1, 6", "1, 2, 3", {2, 6}), "error", "do not fit"));
  CHECK(says(verdict_on_reshape("1, 6", "1, 2, 3", {"batch", 6}), "warning",
             "only with the old size"));
  CHECK(says(verdict_on_reshape("1, 6", "6", {"batch", 6}), "warning", "only with the old size"));
  CHECK(says(verdict_on_reshape("1, 3, 1, 1", "1, -1", {2, 3, 1, 1}), "error", "would mix"));
  CHECK(says(verdict_on_reshape("1, 3, 1, 1", "1, -1", {"n", 3, 1, 1}), "error", "would mix"));
  CHECK(says(verdict_on_reshape("4, n, 6", "4, -1, 2, 3", {8, "n", 6}), "error", "would mix"));
  CHECK(says(verdict_on_reshape("5, 1, 6", "5, 2, -1", {5, 2, 6}), "error", "would mix"));
  CHECK(says(verdict_on_reshape("1, 4, 7, 7", "1, -1, 49", {1, 4, 14, 7}), "error", "would mix"));
  CHECK(says(verdict_on_reshape("1, 6", "1, -1, 6", {2, 6}), "warning", "may mix"));

  CHECK(says(verdict_on_reshape("1, 3, 4", "1, -1", {unknown_dim, 3, 4}), "error", "would mix"));
  CHECK(says(verdict_on_reshape("1, 8, 4", "1, 8, 2, 2", {2, 4, 4}), "error", "would mix"));
  CHECK(says(verdict_on_reshape("n, 3, 4", "1, -1", {2, 3, 4}), "warning", "may mix"));
  CHECK(says(verdict_on_reshape("1, 160", "1, -1, 160", {1, 320}), "warning", "may mix"));
  auto merged = model_of(
      R"(g (float[1, 8, 4] x) => (y) <int64[2] rows = {-1, 4}, int64[3] back = {1, -1, 4}> {
    flat = Reshape(x, rows)  y = Reshape(flat, back) })");
  CHECK(says(verdict_on(merged, {2, 8, 4}), "error", "would mix"));

  CHECK(verdict_on_reshape("1, 6", "-1, 6", {2, 6}) == "fine");
  CHECK(verdict_on_reshape("1, 2, 3", "0, -1", {"n", 2, 3}) == "fine");
  CHECK(verdict_on_reshape("1, 2, 3", "1, -1", {1, 5, 3}) == "fine");
  CHECK(verdict_on_reshape("1, 1, 6", "1, -1, 2, 3", {1, 9, 6}) == "fine");
  CHECK(verdict_on_reshape("1", "-1, 1", {7}) == "fine");
  CHECK(verdict_on_reshape("6", "2, -1", {8}) == "fine");
  CHECK(verdict_on_reshape("1, 4, 6", "1, 24", {1, 6, 4}) == "fine");
}

TEST_CASE("the old batch is found in a function, in a default, and in a Resize") {
  auto calling = from_syntax(R"(<ir_version: 10, opset_import: ["": 21, "local": 1]>
    g (float[1, 2, 3] x, int64[2] to) => (y) <int64[2] to = {1, -1}> { y = local.F(x, to) }
    <domain: "local", opset_import: ["": 21]> F (a, s) => (b) { b = Reshape(a, s) })");
  CHECK(says(verdict_on(calling, {2, 2, 3}), "error", "functions[0].node[0]"));
  auto resizing = model_of(
      "g (float[1, 3, 4, 4] x) => (y) <int64[4] to = {1, 3, 8, 8}> { y = Resize(x, , , to) }");
  CHECK(says(verdict_on(resizing, {2, 3, 4, 4}), "error", "would mix"));
  CHECK(verdict_on(resizing, {1, 3, 5, 5}) == "fine");
}

TEST_CASE("other nodes that do not suit the new sizes are found") {
  const auto verdict_with = [](const std::string& old, const std::string& rest,
                               const Shape& shape) {
    auto model = model_of("g (float[" + old + "] x, " + rest + " }");
    return verdict_on(model, shape);
  };
  auto model = model_of(
      R"(g (float[1, 2] x) => (y) <float[1, 1] token = {1}> { y = Concat<axis = 1>(token, x) })");
  CHECK(says(verdict_on(model, {"batch", 2}), "warning", "only with the old size"));
  CHECK(
      says(verdict_with("1, 1, 4", "float[1, 1, 3] w) => (y) { y = Conv<kernel_shape = [3]>(x, w)",
                        {1, 1, 2}),
           "error", "kernel is larger"));
  CHECK(says(verdict_with("1, 4", "float[4] s) => (y) { y = LayerNormalization(x, s)", {1, 5}),
             "warning", "does not broadcast"));
  CHECK(says(verdict_with("5, 1, 4",
                          "float[1, 3, 4] w, float[1, 3, 3] r, float[1, 1, 3] h) => (y) { y = "
                          "RNN<hidden_size = 3>(x, w, r, , , h)",
                          {5, 2, 4}),
             "warning", "initial_h"));
}

TEST_CASE("nothing is declared that would make a runtime refuse a branch that is never taken") {
  auto model =
      model_of(R"(g (float[3, 2] x) => (float[?, ?] y) <bool no = {0}, int64[1] axes = {1}> {
    a = Relu(x)  b = Neg(a)  other = Abs(x)
    y = If(no) <then_branch = t () => (u) { q = Squeeze(b, axes)  u = Unsqueeze(q, axes) },
                else_branch = e () => (v) { v = Add(b, other) }> })");
  must(write_shapes(model, must(infer_shapes(model))));
  CHECK(names_of(model->graph().value_info()) == "other");
  CHECK(shapes_in(model->graph().output()) == "FLOAT, 3x2;");
}

TEST_CASE("only a node that always runs is a reason to refuse") {
  const auto verdict_under = [](const std::string& condition) {
    auto model = model_of(
        "g (float[2] x, bool open) => (y) <float[2] w = {1, 2}, bool yes = {1}, "
        "bool no = {0}> { y = If(" +
        condition + R"() <
        then_branch = t () => (a) { a = Add(x, w) }, else_branch = e () => (b) { b = Neg(x) }> })");
    return verdict_on(model, {3});
  };
  CHECK(says(verdict_under("yes"), "error", "do not broadcast"));
  CHECK(says(verdict_under("open"), "warning", "do not broadcast"));
  CHECK(says(verdict_under("no"), "warning", "do not broadcast"));
}

TEST_CASE("inputs that must agree can be changed one after the other") {
  auto model = model_of("g (float[2] x, float[2] z) => (float[2] y) { y = Add(x, z) }");
  const auto set_x = [&] { return set_shape(model, "x", {3}, {.check = false}); };
  SECTION("by single calls") {
    CHECK(says(verdict_on(model, {3}), "warning", "do not broadcast"));
    CHECK(verdict_on(model, {3}, "z") == "fine");
    CHECK(shapes_in(model->graph().output()) == "FLOAT, 3;");
  }
  SECTION("but not left half changed") {
    check_fails(check_sizes_after(model, set_x), ErrorCode::invalid_argument, "do not broadcast");
  }
}

TEST_CASE("a Loop's counter and condition keep their shapes") {
  auto model = model_of(R"(g (float[batch, 2] x, int64 n) => (float[batch, 2] y) {
    y = Loop(n, , x) <body = b (int64[1] i, bool c, float[batch, 2] s) =>
                               (bool d, float[batch, 2] t) { d = Identity(c) t = Add(s, s) }> })");
  FunctionProto& function = *model->add_functions();
  function.add_node(model->graph().node(0));
  must(set_shape(model, "x", {5, 2}));
  const GraphProto& body = subgraph_of(model->graph().node(0));
  CHECK(shapes_in(body.input()) == "INT64, 1;BOOL, scalar;FLOAT, 5x2;");
  CHECK(shapes_in(body.output()) == "BOOL, scalar;FLOAT, 5x2;");
  CHECK(shapes_in(subgraph_of(function.node(0)).input()) == "INT64, 1;BOOL, scalar;FLOAT;");
}

TEST_CASE("sizes reach the expressions of inputs, and the outputs") {
  auto model = model_of(R"(
    g (float[past] a, float[new] b, float["past + new"] mask, float["past-1", "past size"] other) =>
      (float[total] y, float[?] z) { y = Concat<axis = 0>(a, b) z = Mul(y, mask) })");
  const GraphProto& graph = model->graph();
  SECTION("one by one") {
    must(set_dim(model, "past", 3));
    CHECK(shapes_in(graph.input()) == "FLOAT, 3;FLOAT, new;FLOAT, 3 + new;FLOAT, 2xpast size;");
    must(set_dim(model, "new", 1));
    CHECK(shapes_in(graph.input()) == "FLOAT, 3;FLOAT, 1;FLOAT, 4;FLOAT, 2xpast size;");
    CHECK(shapes_in(graph.output()) == "FLOAT, 4;FLOAT, 4;");
  }
  SECTION("an expression may get a size of its own, if the model can run") {
    check_refused(
        model,
        [&] {
          return set_dims(model, {{"past", 3}, {"new", 1}, {"past + new", 5}});
        },
        ErrorCode::invalid_argument, "do not broadcast");
    must(set_dims(model, {{"past", 3}, {"new", 1}, {"past + new", 1}}));
    CHECK(graph.input(2).type().tensor_type().shape().dim(0).dim_value() == 1);
  }
}

TEST_CASE("filling in an open dimension reaches the outputs") {
  auto model = model_of("g (float[?, 2] x) => (float[?, ?] y) { y = Transpose(x) }");
  must(set_shape(model, "x", {7, 2}));
  CHECK(shapes_in(model->graph().output()) == "FLOAT, 2x7;");
}

TEST_CASE("a new constant reaches the shapes that follow from it") {
  auto model = model_of(R"(g (float[1, 1, 4] x) => (float[1, 1, 8] y)
    <float[3] scales = {1, 1, 2}, float[1, 1, 8] h> { h = Resize(x, , scales) y = Neg(h) })");
  must(set_weight(model, "scales", float_weight("", {1, 1, 3})));
  CHECK(shapes_in(model->graph().value_info()) == "FLOAT, 1x1x12;");
  CHECK(shapes_in(model->graph().output()) == "FLOAT, 1x1x12;");

  const auto checkpoint = make_graph({}, "", {}, {}, {float_weight("scales", {1, 1, 4})});
  must(set_weights(model, checkpoint->initializer()));
  CHECK(shapes_in(model->graph().output()) == "FLOAT, 1x1x16;");
}

}  // namespace onnxwire::test
