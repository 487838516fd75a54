// Values and nodes.
#include "onnxwire/edit.hpp"
#include "onnxwire/graph_index.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

Document<ModelProto> three_in_a_row() {
  return model_of(R"(g (float[2] x) => (float[2] y) {
    [first] hidden = Relu(x)
    b = Neg(hidden)
    y = Abs(b) })");
}

}  // namespace

TEST_CASE("a rename reaches every place that has the name") {
  const auto with_name = [](const std::string& name) {
    std::string text = R"(
      graph {
        input { name: "@" } output { name: "@" } initializer { name: "@" } value_info { name: "@" }
        sparse_initializer { values { name: "@" } }
        quantization_annotation { tensor_name: "@" quant_parameter_tensor_names { value: "@" } }
        node { input: ["", "@"] device_configurations { sharding_spec { tensor_name: "@" } }
               attribute { graphs { node { input: "@" } value_info { name: "@" } } }
               attribute { g { input { name: "w" } node { input: "w" } } } } }
      functions { input: "w" node { input: "w" } }
      training_info { algorithm { node { input: "@" } } initialization { output { name: "w" } }
                      initialization_binding { key: "@" value: "w" } update_binding { key: "@" value: "@" } })";
    for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, name);
    return from_text(text);
  };
  auto model = with_name("w");
  must(rename_value(model, "w", "weight"));
  CHECK(*model == *with_name("weight"));
}

TEST_CASE("renames are refused with their cause") {
  auto model = three_in_a_row();
  const auto refused = [&](const std::vector<NameChange>& changes, ErrorCode code,
                           const char* words) {
    check_refused(
        model, [&] { return rename_values(model, changes); }, code, words);
  };
  refused({{"b", "c"}, {"hiden", "h"}}, ErrorCode::not_found, "did you mean 'hidden'?");
  refused({{"first", "h"}}, ErrorCode::not_found, "is a node, not a value; it makes 'hidden'");
  refused({{"b", "x"}}, ErrorCode::invalid_argument, "another value has that name");
  refused({{"b", "c"}, {"x", "c"}}, ErrorCode::invalid_argument, "another value has that name");
  refused({{"b", "c"}, {"b", "d"}}, ErrorCode::invalid_argument, "two new names");
  refused({{"b", ""}}, ErrorCode::invalid_argument, "is empty");
  must(rename_values(model, {{"x", "y"}, {"y", "x"}}));
  CHECK(nodes_of(model->graph()) == "hidden = Relu(y); b = Neg(hidden); x = Abs(b)");

  model->mutable_graph()->add_node(make_node("Abs", {"y"}, {"b"}));
  refused({{"x", "z"}}, ErrorCode::invalid_model, "'b' is made twice");
}

TEST_CASE("a new name captures nothing") {
  auto model = model_of(R"(g (x) => (y) <int8[7] i> {
    y = Loop() <body = b (i) => (sum) { sum = Add(i, x) }> })");
  must(rename_value(model, "x", "i"));
  CHECK(nodes_of(subgraph_of(model->graph().node(0))) == "sum = Add(i_1, i)");
  CHECK(model->graph().value_info().empty());
  check_refused(
      model, [&] { return rename_value(model, "sum", "i"); }, ErrorCode::invalid_argument,
      "has that name");
}

TEST_CASE("fresh names avoid values and nodes in every scope") {
  auto model = three_in_a_row();
  model->add_functions()->add_input("b_1");
  FreshNames names(model);
  names.reserve("b_3");
  CHECK(names.make("b") == "b_2");
  CHECK(names.make("b") == "b_4");
  CHECK(names.make("first") == "first_1");
  CHECK(names.make("new") == "new");
  CHECK(names.make("new") == "new_1");
  CHECK(names.make("") == "value");
}

TEST_CASE("replacing uses keeps outputs' names, and the order") {
  auto model = three_in_a_row();
  SECTION("by a later value") {
    model->mutable_graph()->add_node(make_node("Exp", {"x"}, {"late"}));
    must(replace_all_uses(model, "hidden", "late"));
    CHECK(nodes_of(model->graph()) == "hidden = Relu(x); late = Exp(x); b = Neg(late); y = Abs(b)");
  }
  SECTION("an output, by a node's value") {
    must(replace_all_uses(model, "y", "hidden"));
    CHECK(nodes_of(model->graph()) == "y = Relu(x); b = Neg(y); y_1 = Abs(b)");
  }
  SECTION("an output, by an input") {
    must(replace_all_uses(model, "y", "x"));
    must(prune(model));
    CHECK(nodes_of(model->graph()) == "y = Identity(x)");
  }
  SECTION("not by what depends on it") {
    check_refused(
        model, [&] { return replace_all_uses(model, "hidden", "y"); }, ErrorCode::invalid_argument,
        "cycle: the 'Neg' node that makes 'b' needs the 'Abs' node that makes 'y', which needs the "
        "first");
    check_refused(
        model,
        [&] {
          return replace_all_uses(model, {{"b", "x"}, {"x", "b"}});
        },
        ErrorCode::invalid_argument, "the replacements form a cycle");
  }
  check_is_valid(model);
}

TEST_CASE("nodes are inserted with rewiring") {
  auto model = three_in_a_row();
  SECTION("one") {
    must(insert_node(model, make_node("Exp", {"x"}, {"e"}, {}, {.name = "first"}), "x"));
    CHECK(model->graph().node(0).name() == "first_1");
    CHECK(nodes_of(model->graph()) == "e = Exp(x); hidden = Relu(e); b = Neg(hidden); y = Abs(b)");
  }
  SECTION("a chain before an output") {
    std::vector<NodeInsertion> chain;
    chain.push_back({make_node("Exp", {"y"}, {"e"})});
    chain.push_back({make_node("Log", {"e"}, {"l"}), "y"});
    must(insert_nodes(model, chain));
    CHECK(nodes_of(model->graph()) ==
          "hidden = Relu(x); b = Neg(hidden); y_1 = Abs(b); e = Exp(y_1); y = Log(e)");
  }
  SECTION("refusals") {
    const auto refused = [&](const NodeProto& node, ErrorCode code, const char* words) {
      check_refused(
          model, [&] { return insert_node(model, node, "hidden"); }, code, words);
    };
    refused(make_node("Exp", {"X"}, {"e"}), ErrorCode::not_found, "did you mean 'x'");
    refused(make_node("Exp", {"x"}, {"b"}), ErrorCode::invalid_argument, "called 'b' already");
    refused(make_node("", {"x"}, {"e"}), ErrorCode::invalid_argument, "names no operator");
    const auto branch = graph_of({}, {make_node("Neg", {"absent"}, {"r"})}, {"r"});
    refused(make_node("If", {"x"}, {"e"}, {{"then_branch", *branch}}), ErrorCode::not_found,
            "'absent'");
    refused(make_node("Exp", {"y"}, {"e"}), ErrorCode::invalid_argument, "cycle");
    refused(make_node("Exp", {"x"}, {"e"}, {}, {.domain = "mine"}), ErrorCode::invalid_argument,
            "'mine' is not imported");
  }
  check_is_valid(model);
}

TEST_CASE("a batch gives what the single calls give") {
  const auto chain = [] {
    return model_of("g (float[2] x) => (float[2] y) { a = Relu(x)  b = Relu(a)  y = Relu(b) }");
  };
  auto batched = chain(), single = chain();
  const std::vector<int> order =
      GENERATE(std::vector{0, 1, 2}, std::vector{2, 1, 0}, std::vector{1, 2, 0});
  std::vector<const NodeProto*> ours, theirs;
  for (const int i : order) {
    ours.push_back(&batched->graph().node(i));
    theirs.push_back(&single->graph().node(i));
  }
  SECTION("replacing nodes") {
    std::vector<NodeInsertion> insertions;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const std::string made = "new" + std::to_string(order[i]);
      insertions.push_back(
          {make_node("Gelu", {ours[i]->input(0)}, {made}), std::string(ours[i]->output(0))});
      must(insert_node(single, make_node("Gelu", {theirs[i]->input(0)}, {made}),
                       theirs[i]->output(0)));
    }
    must(insert_nodes(batched, insertions));
    must(prune(batched));
    must(prune(single));
    CHECK(nodes_of(batched->graph()) == "new0 = Gelu(x); new1 = Gelu(new0); y = Gelu(new1)");
  }
  SECTION("inserting after a value") {
    std::vector<NodeInsertion> insertions;
    insertions.push_back({make_node("Abs", {"a"}, {"p"}), "a"});
    insertions.push_back({make_node("Exp", {"a"}, {"q"}), "a"});
    insertions.push_back({make_node("Sub", {"a", "p"}, {"change"})});
    insertions.push_back({make_node("Elu", {"x"}, {"b2"}), "b"});
    insertions.push_back({make_node("Sub", {"b", "b2"}, {"error"})});
    must(insert_nodes(batched, insertions));
    for (const auto& [node, replaced] : insertions) must(insert_node(single, node, replaced));
    CHECK(nodes_of(batched->graph()).find("error = Sub(b, b2)") != std::string::npos);
  }
  SECTION("removing nodes") {
    must(remove_nodes(batched, {ours[0], ours[1]}));
    must(remove_node(single, *theirs[0]));
    must(remove_node(single, *theirs[1]));
  }
  SECTION("renaming") {
    const std::vector<NameChange> changes = {{"a", "t"}, {"b", "a"}, {"t", "b"}, {"a", "c"}};
    must(rename_values(batched, changes));
    for (const auto& [from, to] : changes) must(rename_value(single, from, to));
  }
  CHECK(*batched == *single);
}

TEST_CASE("a function with the name of an operator is not what a node calls") {
  auto model = model_of("g (float[2] x) => (float[2] y) { y = Relu(x) }");
  model->add_functions()->copy_from(from_text<FunctionProto>(R"(
      name: "Relu" input: "a" output: "b" opset_import { version: 21 }
      node { op_type: "Neg" input: "a" output: "b" })"));
  CHECK(GraphIndex(model.root()).node(0).callee == nullptr);
  must(inline_functions(model));
  CHECK(nodes_of(model->graph()) == "y = Relu(x)");
}

TEST_CASE("nodes are removed with rewiring") {
  auto model = three_in_a_row();
  const GraphProto& graph = model->graph();
  SECTION("a chain up to the output") {
    must(remove_nodes(model, {&graph.node(2), &graph.node(1)}));
    CHECK(nodes_of(graph) == "y = Relu(x)");
  }
  SECTION("not while a second output is used") {
    model->mutable_graph()->add_node(make_node("Dropout", {"x"}, {"d", "mask"}));
    must(add_output(model, "mask", make_tensor_type_proto(TensorProto::BOOL, {2})));
    check_refused(
        model, [&] { return remove_node(model, graph.node(3)); }, ErrorCode::invalid_argument,
        "'mask' is still used");
    check_refused(
        model, [&] { return remove_node(model, graph.node(0).clone()); }, ErrorCode::not_found,
        "may be a copy");
  }
  check_is_valid(model);
}

TEST_CASE("pruning keeps only what is needed, in every scope") {
  auto model = from_text(R"(
    graph {
      input { name: "idle" } input { name: "default" } output { name: "y" }
      initializer { name: "default" } initializer { name: "inner" } initializer { name: "scale" }
      initializer { name: "trained" } initializer { name: "dead_scale" }
      sparse_initializer { values { name: "sparse" } }
      node { op_type: "Dead" input: "sparse" output: "dead" domain: "local" }
      node { op_type: "If" output: "y" attribute { name: "then" g {
        node { op_type: "F" input: "inner" output: "r" domain: "local" }
        node { op_type: "Neg" input: "dead" output: "unused" } output { name: "r" } } } }
      value_info { name: "dead" } value_info { name: "stray" } value_info { name: "inner" }
      quantization_annotation { tensor_name: "y" quant_parameter_tensor_names { value: "scale" } }
      quantization_annotation { tensor_name: "dead" quant_parameter_tensor_names { value: "dead_scale" } } }
    functions { name: "Dead" domain: "local" }
    functions { name: "G" domain: "local" }
    functions { name: "F" domain: "local" output: "o"
                node { op_type: "G" domain: "local" output: "o" } node { op_type: "Dead" domain: "local" } }
    training_info { update_binding { key: "trained" value: "y" } })");
  must(prune(model));
  const GraphProto& graph = model->graph();
  CHECK(names_of(graph.input()) == "idle");
  CHECK(names_of(graph.initializer()) == "inner scale trained");
  CHECK(graph.sparse_initializer().empty());
  CHECK(names_of(graph.value_info()) == "inner");
  CHECK(graph.quantization_annotation_size() == 1);
  REQUIRE(graph.node_size() == 1);
  CHECK(nodes_of(subgraph_of(graph.node(0))) == "r = F(inner)");
  CHECK(names_of(model->functions()) == "G F");
  must(prune(model, {.remove_inputs = true}));
  CHECK(graph.input().empty());
}

TEST_CASE("a long chain needs no recursion") {
  constexpr int length = 100'000;
  auto model = model_of({"0"}, {}, {std::to_string(length)});
  for (int i = length; i > 0; --i) {
    NodeProto& node = *model->mutable_graph()->add_node();
    node.add_input(std::to_string(i - 1));
    node.add_output(std::to_string(i));
  }
  must(sort_nodes(model));
  CHECK(model->graph().node(0).output(0) == "1");
  check_fails(replace_all_uses(model, "0", std::to_string(length)), ErrorCode::invalid_argument,
              "99994 more in turn");
  must(prune(model));
  CHECK(GraphIndex(model->graph()).values().size() == length + 1);
}

TEST_CASE("one attribute or key is set, and a field is sorted") {
  auto node = make_node("Op", {"c", "a", "d", "b"}, {}, {{"k", 1}, {"l", 2}, {"k", 3}});
  set_attribute(node, "k", "text");
  set_attribute(node, "new", {1, 2});
  CHECK(names_of(node->attribute()) == "k l new");
  CHECK(node->attribute(0) == *make_attribute("k", "text"));

  set_metadata(node, "a", "1");
  set_metadata(*node, "b", "2");
  set_metadata(node, "a", "3");
  REQUIRE(node->metadata_props_size() == 2);
  CHECK(node->metadata_props(0).value() == "3");

  const AttributeProto* last = &node->attribute(2);
  sort_repeated(*node->mutable_attribute(),
                [](const auto& a, const auto& b) { return a.name().size() > b.name().size(); });
  CHECK(names_of(node->attribute()) == "new k l");
  CHECK(&node->attribute(0) == last);
  sort_repeated(*node->mutable_input());
  CHECK(printable_node(node).ends_with("(%a, %b, %c, %d)"));
}

}  // namespace onnxwire::test
