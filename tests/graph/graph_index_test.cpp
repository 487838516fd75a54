#include "onnxwire/graph_index.hpp"

#include "onnxwire/load.hpp"
#include "support/graphs.hpp"
#include "support/scratch.hpp"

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

TEST_CASE("an index of a model has its nodes, scopes, opsets and callees") {
  const auto model = from_syntax(R"(<ir_version: 10, opset_import: ["": 18, "ai.onnx": 21, "my": 2]>
    g (c, x) => (y) <float w = {1}> {
      h = my.F(x, "", w)
      y = If(c) <then_branch = a () => (v) { v = Neg(h) }, else_branch = b () => (h) {}> }
    <domain: "my", opset_import: ["": 13]> F (p) => (q) { q = other.G(p) })");
  const GraphIndex index(*model);
  const GraphScope& main = index.main_scope();
  REQUIRE((index.scope_count() == 4 && index.node_count() == 4 && main.nodes.size() == 2));
  const GraphNode& call = main.nodes[0];
  const GraphNode& branch = main.nodes[1];

  CHECK(call.is("F", "my"));
  CHECK(std::vector(call.inputs.begin(), call.inputs.end()) ==
        std::vector<const GraphValue*>{index.find("x"), nullptr, index.find("w")});
  CHECK(call.outputs[0]->producer_node == &call);
  REQUIRE(call.callee == &index.scope(1));
  CHECK(call.callee->function == &model->functions(0));
  CHECK(branch.callee == nullptr);
  CHECK(index.find("x", *call.callee) == nullptr);

  CHECK((opset_of(call) == 2 && opset_of(branch) == 21));
  CHECK(call.callee->opsets->at("") == 13);
  CHECK(opset_of(call.callee->nodes[0]) == 1);  // Its domain is not imported there.

  REQUIRE(branch.subgraphs.size() == 2);
  const GraphScope& inner = branch.subgraphs[0];
  CHECK((inner.owner == &branch && inner.parent == &main && inner.opsets == main.opsets));
  CHECK((main.encloses(inner) && !inner.encloses(main)));
  CHECK(main.node_around(inner.nodes[0]) == &branch);
  CHECK(branch.subgraphs[1].outputs[0] == index.find("h"));

  std::string names;
  for (const GraphValue& value : main.values) names += value.name;
  CHECK(names == "cxwhy");
  CHECK((main.initializers.size() == 1 && main.initializers[0] == index.find("w")));
  CHECK((inner.values.size() == 1 && branch.subgraphs[1].values.empty()));

  const GraphIndex other(*model, {.finds_uses = false});
  REQUIRE(other.value_count() == index.value_count());
  for (const GraphValue& value : index.values()) {
    CHECK(other.value(value.id).name == value.name);
    CHECK(other.value(value.id).uses.empty());
  }
}

TEST_CASE("an index holds a faulty graph") {
  const auto graph = from_syntax<GraphProto>(R"(g (x) => (y) {
    y = Add(late, nowhere)
    late = Neg(x)
    late = Abs(x) })");
  const GraphIndex index(*graph);
  CHECK(index.made_twice() == index.find("late"));
  CHECK(index.node(0).inputs[0]->producer_node == &index.node(2));
  CHECK_FALSE(index.node(0).inputs[1]->is_defined());
  CHECK(index.main_scope().values.size() == 3);
}

TEST_CASE("a constant is fixed unless a caller or training can replace it") {
  auto model = from_text(R"(ir_version: 4
    graph { input { name: "d" } initializer [{ name: "d" }, { name: "t" }, { name: "w" }] }
    training_info { update_binding { key: "t" value: "new" } })");
  const auto fixed = [&] {
    const GraphIndex index(*model);
    std::string names;
    for (const GraphValue& value : index.values())
      names += index.fixed_constant(value) != nullptr ? value.name : "";
    return names;
  };
  CHECK(fixed() == "w");
  model->set_ir_version(3);
  CHECK(fixed() == "dw");
}

TEST_CASE("an index that evicts weights copies the names between them") {
  auto model = model_of("g (x) => (y) { y = Add(x, last) }");
  for (const char* name : {"first", "last"})
    model->mutable_graph()->add_initializer(float_weight(name, std::vector<float>(2 << 20)));
  const Scratch scratch;
  model = must(load(scratch.write("m.onnx", wire_bytes(*model))));
  const std::string_view in_file = model->graph().initializer(1).name();

  CHECK(GraphIndex(*model).find("last")->name.data() == in_file.data());
  const GraphIndex index(*model, {.evicts_weights = true});
  const GraphValue& last = *index.node(0).inputs[1];
  CHECK((last.name == in_file && last.name.data() != in_file.data()));
  CHECK(last.constant == &model->graph().initializer(1));
}

}  // namespace onnxwire::test
