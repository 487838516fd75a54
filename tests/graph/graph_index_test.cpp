#include "onnxwire/graph_index.hpp"

#include "support/graphs.hpp"

namespace onnxwire::test {

TEST_CASE("an index knows producers, uses and types") {
  const auto graph = from_syntax<GraphProto>(R"(g (x) => (y) <float w = {1}, float[n] a> {
    a = Clip(x, "", w)
    y = Add(a, a) })");
  const GraphIndex index(*graph);

  const GraphValue& a = *index.find("a");
  CHECK(a.producer == &graph->node(0));
  REQUIRE(a.uses.size() == 2);
  CHECK(a.uses[1].node == &graph->node(1));
  CHECK(a.uses[1].input == 1);
  CHECK(a.type == &graph->value_info(0).type());
  CHECK(a.constant == nullptr);
  CHECK(index.find("w")->uses[0].input == 2);
  CHECK(index.find("w")->constant == &graph->initializer(0));
  CHECK(index.find("x")->is_input);
  CHECK(index.find("y")->is_output);
  CHECK(index.find("y")->uses.empty());
  CHECK(index.find("") == nullptr);
  CHECK(index.find("z") == nullptr);
  CHECK(index.values().size() == 4);
}

TEST_CASE("an index finds constants in every form") {
  const auto graph = from_text<GraphProto>(R"(
    sparse_initializer { values { name: "s" } }
    node { op_type: "Constant" output: "t" attribute { name: "value" t { data_type: 1 } } }
    node { op_type: "Constant" output: "i" attribute { name: "value_ints" ints: [4, 5] } }
    node { op_type: "Constant" output: "f" attribute { name: "value_float" f: 0.5 } }
    node { op_type: "Constant" output: "p" attribute { name: "sparse_value" sparse_tensor {} } }
    node { op_type: "Constant" output: "r" attribute { name: "value_int" ref_attr_name: "k" } }
    node { op_type: "Constant" output: "o" domain: "other" attribute { name: "value_int" i: 1 } })");
  const GraphIndex index(*graph);
  CHECK(index.find("s")->sparse_constant == &graph->sparse_initializer(0));
  CHECK(index.find("t")->constant == &graph->node(0).attribute(0).t());
  CHECK(values_of<std::int64_t>(*index.find("i")->constant) == std::vector<std::int64_t>{4, 5});
  CHECK(values_of(*index.find("f")->constant) == std::vector{0.5F});
  CHECK(index.find("f")->constant->dims().empty());
  CHECK(index.find("p")->sparse_constant == &graph->node(3).attribute(0).sparse_tensor());
  CHECK(index.find("r")->constant == nullptr);
  CHECK(index.find("o")->constant == nullptr);
}

TEST_CASE("an index follows scopes") {
  const auto graph = from_syntax<GraphProto>(R"(g (x, outer) => (y) {
    y = Loop(x) <body = b (x) => (sum, outer) { sum = Add(x, outer) }> })");
  const NodeProto& loop = graph->node(0);
  const GraphIndex index(*graph);

  const auto uses = index.find("outer")->uses;
  REQUIRE(uses.size() == 2);
  CHECK(uses[0].node == &loop);
  CHECK(uses[0].input == GraphUse::subgraph_output);
  CHECK(uses[1].node == &subgraph_of(loop).node(0));
  CHECK(uses[1].outer_node == &loop);
  CHECK(index.find("x")->uses.size() == 1);
  CHECK(index.find("x", subgraph_of(loop))->graph == &subgraph_of(loop));
  CHECK(index.find("outer", subgraph_of(loop)) == index.find("outer"));
  CHECK(index.find("sum") == nullptr);

  const auto body = subgraph_of(loop).clone();
  CHECK(index.find("x", *body) == nullptr);
  const GraphIndex alone(*body);
  CHECK_FALSE(alone.find("outer")->is_input);
  CHECK(alone.find("outer")->uses.size() == 1);
}

TEST_CASE("an index of a function, which an edit leaves as it was") {
  auto function = from_syntax<FunctionProto>("f (a) => (b) { b = Neg(a) }");
  const GraphIndex index(*function);
  const NodeProto* node = &function->node(0);
  function->clear();
  CHECK(index.find("a")->uses[0].node == node);
  CHECK(index.find("b")->is_output);
  CHECK(index.find("b")->graph == nullptr);
}

}  // namespace onnxwire::test
