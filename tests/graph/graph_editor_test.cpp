#include "onnxwire/graph_editor.hpp"

#include <algorithm>
#include <random>

#include "onnxwire/passes.hpp"
#include "support/graphs.hpp"
#include "support/random_model.hpp"

namespace onnxwire::test {
namespace {

Document<ModelProto> relu_neg_abs() {
  return model_of(R"(g (float[2] x) => (float[2] y) <float[2] a, float[2] b> {
    [first] a = Relu(x)  b = Neg(a)  y = Abs(b) })");
}

Document<ModelProto> branches_with_one_name() {
  return model_of(R"(g (bool c, float[2] x) => (float[2] y) { y = If(c) <
    then_branch = t () => (float[2] r) { h = Neg(x)  r = Abs(h) },
    else_branch = e () => (float[2] r) { h = Exp(x)  r = Abs(h) }> })");
}

const GraphNode& maker_of(const GraphIndex& graph, std::string_view name) {
  return *graph.find(name)->producer_node;
}

/// Each input of each node is among its value's uses, and no other use is.
void check_uses(const GraphEditor& graph) {
  std::size_t inputs = 0, uses = 0, misplaced = 0;
  for (const GraphNode& node : graph.nodes())
    inputs += node.inputs.size() -
              static_cast<std::size_t>(std::count(node.inputs.begin(), node.inputs.end(), nullptr));
  for (std::size_t id = 0; id < graph.value_count(); ++id) {
    for (const GraphUse& use : graph.value(id).uses) {
      ++uses;
      misplaced += use.user->is_erased || use.user->inputs[use.input] != &graph.value(id) ? 1 : 0;
    }
  }
  CHECK(uses == inputs);
  CHECK(misplaced == 0);
}

}  // namespace

TEST_CASE("an editor changes the model only when it commits") {
  auto model = relu_neg_abs();
  const std::string before = wire_bytes(model);
  GraphEditor graph(model);
  must(graph.rename(*graph.find("x"), "input"));
  must(pass::remove_node(graph, maker_of(graph, "b")));
  graph.add_constant(graph.main_scope(), "w", float_weight("", {1, 2}));
  must(graph.add_node(graph.main_scope(), make_node("Add", {"a", "w"}, {"sum"})));
  CHECK(graph.find("a")->uses.size() == 2);
  CHECK(graph.find("x") == nullptr);
  CHECK(wire_bytes(model) == before);

  must(graph.commit());
  CHECK(nodes_of(model->graph()) == "a = Relu(input); y = Abs(a); sum = Add(a, w)");
  CHECK(names_of(model->graph().value_info()) == "a");
  CHECK(names_of(model->graph().initializer()) == "w");
  check_is_valid(model);
}

TEST_CASE("a new node takes the place of an erased one") {
  auto model = relu_neg_abs();
  must(edit_graph(model, [](GraphEditor& graph) {
    const GraphNode& old = maker_of(graph, "a");
    graph.erase(old);
    return graph.add_node_before(old, make_node("Gelu", {"x"}, {"a"}, {}, {.name = "first"}));
  }));
  CHECK(nodes_of(model->graph()) == "a = Gelu(x); b = Neg(a); y = Abs(b)");
  CHECK(model->graph().node(0).name() == "first");
  CHECK(names_of(model->graph().value_info()) == "a b");
}

TEST_CASE("a node is replaced by a constant") {
  auto model = relu_neg_abs();
  const std::string name = GENERATE("b", "y");
  must(edit_graph(model, [&](GraphEditor& graph) {
    graph.set_constant(*graph.find(name), float_weight("", {3, 4}));
    pass::prune(graph);
    return Result<void>();
  }));
  CHECK(nodes_of(model->graph()).starts_with(name == "b" ? "y = Abs(b)" : "y = Constant"));
  CHECK(values_of(*GraphIndex(*model).find(name)->constant) == std::vector<float>{3, 4});
  check_is_valid(model);
}

TEST_CASE("a constant goes where the model allows one") {
  const auto with_constant = [](Document<ModelProto> model, std::size_t scope) {
    must(edit_graph(model, [&](GraphEditor& graph) {
      graph.set_constant(*graph.find("h", graph.scope(scope)), float_weight("", {3, 4}));
      return Result<void>();
    }));
    check_is_valid(model);
    return model;
  };
  const auto branch = with_constant(branches_with_one_name(), 1);
  CHECK(names_of(subgraph_of(branch->graph().node(0)).initializer()) == "h");

  auto old = model_of("g (float[2] x) => (float[2] y) { h = Neg(x)  y = Add(h, x) }");
  old->set_ir_version(3);
  const auto listed = with_constant(std::move(old), 0);
  CHECK(names_of(listed->graph().input()) == "x h");

  const auto function = with_constant(model_of(R"(g (float[2] x) => (float[2] x) {}
    <domain: "local", opset_import: ["": 21]> F (a) => (b) { h = Neg(a)  b = Abs(h) })"),
                                      1);
  CHECK(function->functions(0).node(0).op_type() == "Constant");
}

TEST_CASE("one output of a node becomes a constant, and the other stays") {
  auto model = model_of(
      "g (float[4] x) => (float[2] y) { a, b = Split<num_outputs = 2>(x)  y = Add(a, b) }");
  must(edit_graph(model, [](GraphEditor& graph) {
    graph.set_constant(*graph.find("a"), float_weight("", {3, 4}));
    return Result<void>();
  }));
  CHECK(nodes_of(model->graph()) == "a_1, b = Split[num_outputs = 2](x); y = Add(a, b)");
  CHECK(names_of(model->graph().initializer()) == "a");
}

TEST_CASE("one of two branches with the same names is edited") {
  auto model = branches_with_one_name();
  must(edit_graph(model, [](GraphEditor& graph) {
    check_fails(graph.find_one("h"), ErrorCode::invalid_argument, "does not say which");
    const GraphScope& other = maker_of(graph, "y").subgraphs[1];
    return pass::remove_node(graph, *graph.find("h", other)->producer_node);
  }));
  const NodeProto& choice = model->graph().node(0);
  CHECK(nodes_of(choice.attribute(0).g()) == "h = Neg(x); r = Abs(h)");
  CHECK(nodes_of(choice.attribute(1).g()) == "r = Abs(x)");
}

TEST_CASE("a commit that would leave a broken graph is refused") {
  auto model = relu_neg_abs();
  const auto refused = [&](auto edit, ErrorCode code, const char* words) {
    const auto pass = [&](GraphEditor& graph) {
      edit(graph);
      return Result<void>();
    };
    check_refused(
        model, [&] { return edit_graph(model, pass); }, code, words);
  };
  refused([](GraphEditor& graph) { graph.erase(maker_of(graph, "a")); }, ErrorCode::not_found,
          "no value is called 'a', but the 'Neg' node that makes 'b' reads it");
  refused([](GraphEditor& graph) { graph.erase(maker_of(graph, "y")); }, ErrorCode::not_found,
          "it is an output");
  refused(
      [](GraphEditor& graph) { must(graph.set_input(maker_of(graph, "a"), 0, graph.find("y"))); },
      ErrorCode::invalid_argument, "cycle");

  auto branches = branches_with_one_name();
  GraphEditor graph(branches);
  check_fails(graph.set_input(maker_of(graph, "y"), 0, graph.find("h", graph.scope(1))),
              ErrorCode::invalid_argument, "cannot be seen");
  check_fails(graph.set_input(maker_of(graph, "y"), 1, nullptr), ErrorCode::invalid_argument,
              "has no input 1");
}

TEST_CASE("an input of a function or loop stays, and its uses read the constant") {
  auto model = model_of(R"(g (int64 n, bool c, float[2] x) => (float[2] y) { y = Loop(n, c, x) <
      body = l (int64 i, bool go, float[2] s) => (bool go, float[2] u) { u = Neg(s) }> }
    <domain: "local", opset_import: ["": 21]> F (a) => (b) { b = Abs(a) })");
  GraphEditor graph(model);
  for (const char* name : {"s", "a"})
    graph.set_constant(*must(graph.find_one(name)), float_weight("", {3, 4}));
  must(graph.commit());
  const GraphProto& body = subgraph_of(model->graph().node(0));
  CHECK(names_of(body.input()) == "i go s");
  CHECK(names_of(body.initializer()) == "s_1");
  CHECK(nodes_of(body) == "u = Neg(s_1)");
  CHECK(model->functions(0).node(1).input(0) == "a_1");
  check_is_valid(model);
}

TEST_CASE("a value that a node makes becomes an input, and is defined once") {
  auto model = relu_neg_abs();
  GraphEditor graph(model);
  const GraphValue& value = *graph.find("b");
  graph.add_input(value, *value.declaration);
  pass::prune(graph);
  must(graph.commit());
  CHECK(nodes_of(model->graph()) == "y = Abs(b)");
  CHECK(names_of(model->graph().input()) == "x b");
}

TEST_CASE("an erased subgraph takes no edits") {
  auto model = branches_with_one_name();
  GraphEditor graph(model);
  const GraphScope& branch = graph.scope(1);
  graph.set_constant(*graph.find("y"), float_weight("", {3, 4}));
  check_fails(graph.add_node(branch, make_node("Neg", {"x"}, {"n"})), ErrorCode::invalid_argument,
              "its scope is erased");
  graph.set_constant(*branch.outputs[0], float_weight("", {1, 2}));
  must(graph.replace_uses(*branch.outputs[0], *graph.find("x")));
  CHECK(graph.find("x")->uses.empty());
  must(graph.commit());
  check_is_valid(model);
}

TEST_CASE("a value that has lost its name gets one when it is needed again") {
  auto model = relu_neg_abs();
  GraphEditor graph(model);
  const GraphValue& old = *graph.find("y");
  must(pass::remove_node(graph, *old.producer_node));
  REQUIRE(old.name.empty());
  if (GENERATE(false, true)) graph.set_constant(old, float_weight("", {3, 4}));
  graph.add_output(old, model->graph().output(0));
  CHECK(old.name == "value");
  CHECK(graph.commit().has_value() == old.is_defined());
  check_is_valid(model);
}

TEST_CASE("a graph that the model lacks is made for what is added to it") {
  auto model = relu_neg_abs();
  model->add_training_info();
  GraphEditor graph(model);
  graph.add_constant(graph.scope(1), "w", float_weight("", {3, 4}));
  must(graph.add_node(graph.scope(2), make_node("Neg", {"x"}, {"n"})));
  must(graph.commit());
  CHECK(names_of(model->training_info(0).initialization().initializer()) == "w");
  CHECK(nodes_of(model->training_info(0).algorithm()) == "n = Neg(x)");
}

TEST_CASE("a function that is still called cannot go") {
  auto model = model_of(R"(g (float[2] x) => (float[2] y) { y = local.F(x) }
    <domain: "local", opset_import: ["": 21]> F (a) => (b) { b = Abs(a) })");
  GraphEditor graph(model);
  graph.erase(graph.scope(1));
  check_fails(graph.commit(), ErrorCode::not_found, "the function 'F' is erased");
}

TEST_CASE("a value_info does not change the type of an output") {
  auto model = relu_neg_abs();
  GraphEditor graph(model);
  graph.declare(*graph.find("y"), model->graph().input(0));
  CHECK(graph.find("y")->type == &model->graph().output(0).type());
}

TEST_CASE("names and uses stay right through many edits") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    auto model = random_model([&](std::size_t limit) { return random() % limit; });
    GraphEditor graph(model);
    for (int step = 0; step < 40; ++step) {
      const GraphValue& value = graph.value(random() % graph.value_count());
      if (!value.is_defined() || value.scope->is_erased) continue;
      if (step % 3 == 0) {
        must(graph.rename(value, graph.fresh_name("n")));
      } else if (step % 3 == 1 && !(value.is_input && value.is_output)) {
        const GraphNode* node = must(graph.add_node(
            *value.scope, make_node("Identity", {value.name}, {graph.fresh_name("i")})));
        must(graph.replace_uses(value, *node->outputs[0],
                                [&](const GraphUse& use) { return use.user == node; }));
      } else if (value.producer_node != nullptr && value.producer_node->is("Identity")) {
        must(pass::remove_node(graph, *value.producer_node));
      }
    }
    check_uses(graph);
    std::size_t lost = 0;
    for (std::size_t id = 0; id < graph.value_count(); ++id) {
      const GraphValue& value = graph.value(id);
      lost += value.is_defined() && graph.find(value.name, *value.scope) != &value ? 1 : 0;
    }
    CHECK(lost == 0);
    must(graph.commit());
    check_is_valid(model);
  }
}

}  // namespace onnxwire::test
