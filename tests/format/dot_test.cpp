#include "onnxwire/dot.hpp"

#include <string>

#include "support/models.hpp"

namespace onnxwire::test {
namespace {

/// Without the lines that only set the style.
Result<std::string> drawing_of(const Message& root, const DotOptions& options = {}) {
  std::string text;
  const Result<void> printed = print_dot(
      root, [&](std::string_view piece) { return !text.append(piece).empty(); }, options);
  if (!printed) return printed.error();
  return text.substr(text.find('\n', text.find("  edge [")));
}

}  // namespace

TEST_CASE("a drawing has boxes with their weights, and edges with their types") {
  const auto graph = from_syntax<GraphProto>(R"(
    g (float[N, 2] x) => (float[?] y) <float[2, 8] w = ["location": "absent"], float[N, 8] t> {
      [dense] t = Gemm <transB = 0> (x, w, "")
      shape = Constant <value_ints = [-1]> ()
      y = com.example.Reshape(t, shape)
    })");
  CHECK(must(drawing_of(graph)) == R"dot(
  v0 [label="x", shape=ellipse, fillcolor="#e6f4e6"]
  n0 [label="Gemm\ndense\n[1] w: FLOAT[2, 8]\ltransB = 0\l"]
  n2 [label="com.example.Reshape\n[1] shape: INT64[1] = {-1}\l"]
  r0_0 [label="y", shape=ellipse, fillcolor="#e6f4e6"]
  v0 -> n0 [label=" FLOAT[N, 2]\l"]
  n0 -> n2 [label=" t\l FLOAT[N, 8]\l"]
  n2 -> r0_0 [label=" FLOAT[?]\l"]
}
)dot");
}

TEST_CASE("a subgraph is a cluster, whose names are its own") {
  const auto graph = from_syntax<GraphProto>(R"(g (x, outer) => () {
    = Loop(x) <body = b (x) => (sum) { sum = Add(x, outer) }> })");
  const std::string text = must(drawing_of(graph));
  CHECK(contains(text, "  subgraph cluster1 {\n    label=\"body\"\n    v2 [label=\"x\""));
  CHECK(contains(text, "  }\n  v0 -> n0 "));
  CHECK(contains(text, "v2 -> n1 "));
  CHECK(contains(text, "v1 -> n1 "));
  CHECK(contains(text, "r1_0 -> n0 [style=dashed]"));
  check_fails(drawing_of(graph, {.max_depth = 2}), ErrorCode::too_deep, "max_depth");
}

TEST_CASE("a drawing shows what is unused, returned or undefined") {
  const auto graph =
      from_syntax<GraphProto>(R"(g () => (kept, c) <int8 idle = {1}, int8 kept = {2}> {
    c = Constant <value_float = 0.5> ()
    y = Sum(kept, c, lost, lost) })");
  const std::string text = must(drawing_of(graph));
  CHECK(contains(text, R"(v0 [label="idle\nINT8[] = 1", shape=note)"));
  CHECK(contains(text, "v1 -> r0_0 "));
  CHECK(contains(text, "n0 -> r0_1 "));
  CHECK(contains(text, R"([label="lost", shape=ellipse, style=dashed)"));
  CHECK(text.find("lost") == text.rfind("lost"));
}

TEST_CASE("functions are drawn on request") {
  const auto model = from_syntax(R"(g (x) => (y) { y = local.F(x) }
    <domain: "local"> F (a) => (b) { b = Relu(a) })");
  CHECK_FALSE(contains(must(drawing_of(model)), "Relu"));
  CHECK(contains(must(drawing_of(model, {.functions = true})), "label=\"function local.F\""));
  CHECK(contains(must(drawing_of(model->functions(0))), "Relu"));
  check_fails(drawing_of(model->graph().node(0)), ErrorCode::invalid_argument, "not a NodeProto");
  check_fails(print_dot(model, [](std::string_view) { return false; }), ErrorCode::cancelled, "");
}

TEST_CASE("text from a model stays text in a drawing, and of a bounded size") {
  Document<GraphProto> graph;
  NodeProto& node = *graph->add_node();
  node.set_op_type("\"] x [\\N&lt;\n\x1b\xff\xef\xbf\xbf");
  node.set_name("start" + std::string(100'000, '-') + "end");
  for (int i = 0; i < 1000; ++i) node.add_attribute()->set_name("a");
  const std::string text = must(drawing_of(graph));
  CHECK(contains(text, R"(n0 [label="\"] x [\\N&amp;lt;\\n\\x1b\\xff\\uffff\nstart---)"));
  CHECK(contains(text, "--end\\n"));
  CHECK(contains(text, "and 988 more"));
  CHECK(text.size() < 1000);
}

}  // namespace onnxwire::test
