// Inputs and outputs, and whole models.
#include "onnxwire/edit.hpp"
#include "onnxwire/graph_editor.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

std::string declared(const Repeated<ValueInfoProto>& values) {
  std::string text;
  for (const ValueInfoProto& value : values) text += printable_value_info(value);
  return text;
}

Document<ModelProto> one_operator(const std::string& op_type, const std::string& shape = "2") {
  const std::string type = "float[" + shape + "]";
  return model_of("g (" + type + " x) => (" + type + " y) <float[1] w = {1}, " + type + " t> {" +
                  "[n] t = " + op_type + "(x)  y = Add(t, w) }");
}

Document<ModelProto> calling(const std::string& functions, const std::string& attributes = "") {
  return from_syntax(R"(<ir_version: 10, opset_import: ["": 21, "local": 1]>
    g (float[] x) => (y) { y = local.F )" +
                     attributes + "(x) }" + functions);
}

}  // namespace

TEST_CASE("outputs are added and removed with their types") {
  auto model = one_operator("Relu");
  must(add_output(model, "t"));
  must(add_output(model, "t"));
  must(add_output(model, "w"));
  must(remove_output(model, "y"));
  CHECK(declared(model->graph().output()) == "%t[FLOAT, 2]%w[FLOAT, 1]");
  CHECK(declared(model->graph().value_info()) == "%y[FLOAT, 2]");
  check_refused(
      model, [&] { return remove_output(model, "absent"); }, ErrorCode::not_found,
      "there are 't', 'w'");
  check_refused(
      model, [&] { return add_output(model, "y", make_tensor_type_proto(TensorProto::INT8, {2})); },
      ErrorCode::invalid_argument, "disagrees");
  model->add_training_info()->add_update_binding()->set_value("t");
  check_refused(
      model, [&] { return remove_output(model, "t"); }, ErrorCode::invalid_argument, "training");
}

TEST_CASE("dimensions are fixed and freed") {
  auto model = one_operator("Relu", "batch, 3");
  const GraphProto& graph = model->graph();
  check_refused(
      model, [&] { return set_dim(model, "Batch", 1); }, ErrorCode::not_found,
      "did you mean 'batch'");
  check_refused(
      model, [&] { return set_dim(model, "batch", -1); }, ErrorCode::invalid_argument,
      "cannot be -1");
  check_refused(
      model, [&] { return set_shape(model, "t", {1}); }, ErrorCode::not_found,
      "the only one is 'x'");
  SECTION("everywhere") {
    must(set_dim(model, "batch", 8));
    CHECK(declared(graph.input()) + declared(graph.value_info()) + declared(graph.output()) ==
          "%x[FLOAT, 8x3]%t[FLOAT, 8x3]%y[FLOAT, 8x3]");
  }
  SECTION("not against a default") {
    model->mutable_graph()->add_input(make_tensor_value_info("w", TensorProto::FLOAT, {"batch"}));
    check_refused(
        model, [&] { return set_dim(model, "batch", 8); }, ErrorCode::invalid_argument, "'w'");
    check_refused(
        model, [&] { return set_shape(model, "w", {5}); }, ErrorCode::invalid_argument,
        "its initializer");
  }
  SECTION("inside expressions too") {
    model->mutable_graph()->mutable_value_info(0)->copy_from(
        make_tensor_value_info("t", TensorProto::FLOAT, {"2*batch", "batch + batches"}));
    model->mutable_graph()->mutable_node(0)->set_op_type("Unknown");
    must(set_dim(model, "batch", 8));
    CHECK(declared(graph.value_info()) == "%t[FLOAT, 16x8 + batches]");
  }
  SECTION("not in functions") {
    model->add_functions()->add_value_info(
        make_tensor_value_info("v", TensorProto::FLOAT, {"batch"}));
    must(set_dim(model, "batch", 8));
    CHECK(declared(model->functions(0).value_info()) == "%v[FLOAT, batch]");
  }
  SECTION("no stale rank stays") {
    model = one_operator("Squeeze", "1, 3");
    model->mutable_graph()->mutable_output(0)->copy_from(
        make_tensor_value_info("y", TensorProto::FLOAT, {3}));
    must(set_shape(model, "x", {2, 3}));
    CHECK(declared(model->graph().output()) == "%y[FLOAT, 2x3]");
  }
  SECTION("no stale size stays") {
    model->mutable_graph()->mutable_node(0)->set_op_type("Unknown");
    must(set_shape(model, "x", {4, "width"}));
    CHECK(declared(graph.input()) == "%x[FLOAT, 4xwidth]");
    CHECK_FALSE(contains(declared(graph.value_info()) + declared(graph.output()), "3"));
  }
}

TEST_CASE("extracting cuts at the given values") {
  auto model =
      model_of(R"(g (float[2] x, float[2] z) => (float[2] y) <float[1] left, float[1] sum> {
    left, right = Split(x)
    sum = Add(left, right)
    y = Mul(sum, z) })");
  const GraphProto& graph = model->graph();
  SECTION("the start") {
    must(extract(model, {.outputs = {"sum"}}));
    CHECK(declared(graph.input()) + declared(graph.output()) == "%x[FLOAT, 2]%sum[FLOAT, 1]");
    CHECK(graph.node_size() == 2);
  }
  SECTION("the end") {
    must(extract(model, {.inputs = {"z", "sum"}}));
    CHECK(names_of(graph.input()) == "z sum");
    CHECK(nodes_of(graph) == "y = Mul(sum, z)");
  }
  SECTION("through one output of a node") {
    must(extract(model, {.inputs = {"x", "left"}, .outputs = {"sum"}}));
    CHECK(nodes_of(graph) == "left_1, right = Split(x); sum = Add(left, right)");
  }
  SECTION("not with an input unbound") {
    check_refused(
        model, [&] { return extract(model, {.inputs = {"left"}}); }, ErrorCode::invalid_argument,
        "inputs 'x', 'z' unbound");
  }
  check_is_valid(model);
}

TEST_CASE("merging connects, and keeps names apart") {
  auto first = one_operator("Relu", "n, m");
  auto second = one_operator("Neg", "n, k");
  const GraphProto& graph = first->graph();
  const auto refused = [&](const MergeOptions& options, ErrorCode code, const char* words) {
    check_refused(
        first, [&] { return merge(first, second, options); }, code, words);
  };
  SECTION("in a row") {
    must(merge(first, second, {{{"y", "x"}}}));
    CHECK(nodes_of(graph) == "t = Relu(x); y_1 = Add(t, w); t_1 = Neg(y_1); y = Add(t_1, w_1)");
    CHECK(declared(graph.input()) + declared(graph.output()) == "%x[FLOAT, nxm]%y[FLOAT, nxk]");
    CHECK(graph.node(2).name() == "n_1");
  }
  SECTION("side by side") {
    refused({}, ErrorCode::invalid_argument, "both models have an input or output called 'x'");
    must(merge(first, second, {.second_prefix = "b/"}));
    CHECK(declared(graph.input()) == "%x[FLOAT, nxm]%b/x[FLOAT, n_1xk]");
  }
  SECTION("dimensions of any spelling") {
    first = one_operator("Relu", R"("p.0", n)");
    second = one_operator("Neg", R"("p.0", "seq-len", "max(n, 1) + k")");
    must(merge(first, second, {.second_prefix = "b/"}));
    CHECK(printable_value_info(first->graph().input(1)) ==
          "%b/x[FLOAT, p.0_1xseq-lenxmax(n_1, 1) + k]");
  }
  SECTION("with itself") {
    must(merge(first, first, {{{"y", "x"}}}));
    CHECK(graph.node_size() == 4);
  }
  SECTION("under the first model's opset") {
    second->mutable_opset_import(0)->set_version(11);
    must(merge(second, first, {{{"y", "x"}}}));
    CHECK(second->opset_import(0).version() == 11);
  }
  SECTION("refusals") {
    refused({{{"Y", "x"}}}, ErrorCode::not_found, "did you mean 'y'");
    refused({{{"y", "x"}, {"y", "x"}}}, ErrorCode::invalid_argument, "connected twice");
    second->mutable_opset_import(0)->set_version(99);
    refused({{{"y", "x"}}}, ErrorCode::invalid_argument, "opset 99 is not one that this release");
    second = one_operator("Neg", "3");
    refused({{{"y", "x"}}}, ErrorCode::invalid_argument, "does not fit the input 'x': the rank");
  }
  check_is_valid(first);
}

TEST_CASE("merging shares equal functions, and renames others") {
  const auto with_body = [](const std::string& op_type) {
    return calling(R"(<domain: "local", opset_import: ["": 21]> F (a) => (b) { b = )" + op_type +
                   "(a) }");
  };
  auto model = with_body("Relu");
  must(merge(model, with_body("Relu"), {{{"y", "x"}}}));
  CHECK(names_of(model->functions()) == "F");
  must(merge(model, with_body("Neg"), {{{"y", "x"}}}));
  CHECK(names_of(model->functions()) == "F F_1");
  CHECK(model->graph().node(2).op_type() == "F_1");
  check_is_valid(model);
}

TEST_CASE("inlining resolves attributes, left-out inputs and imports") {
  auto model = calling(R"(
    <domain: "local", opset_import: ["other": 3]>
    F <given, unset, fallback = 7> (a, omitted) => (b, spare) {
      b, spare = other.Op <p: int = @given, q: int = @unset, r: int = @fallback> (a, omitted)
    })",
                       "<given = 5>");
  must(inline_functions(model));
  CHECK(nodes_of(model->graph()) == "y, F_spare = Op[p = 5, r = 7](x, )");
  CHECK(printable_model(model).starts_with("imports [ai.onnx 21, other 3]"));
  CHECK(model->functions().empty());
}

TEST_CASE("inlining refuses what would not end, or cannot be converted") {
  const auto function = [](const std::string& name, const std::string& body) {
    return R"(<domain: "local">)" + name + " (a) => (b) {" + body + "}";
  };
  const auto refused = [](const std::string& functions, ErrorCode code, const char* words) {
    auto model = calling(functions);
    check_refused(
        model, [&] { return inline_functions(model, {.max_memory = 1 << 20}); }, code, words);
  };
  refused(function("F", "b = local.G(a)") + function("G", "b = local.F(a)"),
          ErrorCode::invalid_model, "calls itself");
  refused(R"(<domain: "local", opset_import: ["": 26]> F (a) => (b) { b = BitCast <to = 1> (a) })",
          ErrorCode::invalid_argument, "opset 25 has no such operator");

  std::string doubling, nesting;
  for (std::string name = "F"; name.size() < 60; name += "F") {
    const std::string next = "local." + name + "F";
    doubling += function(name, ("t = " + next + "(a)  b = ").append(next).append("(t)"));
    nesting += function(name, "= If <then = g () => () { b = " + next + "(a) }> ()");
  }
  refused(doubling, ErrorCode::memory_limit, "raise max_memory");
  refused(nesting, ErrorCode::too_deep, "nest more than");
}

TEST_CASE("inlining stops at its limit within one call") {
  std::string uses, numbers = "0";
  for (int i = 0; i < 500; ++i) uses += "= Op <list: ints = @list> (a) ";
  for (int i = 0; i < 20'000; ++i) numbers += ",1";
  const std::string body =
      GENERATE(false, true) ? "= If <then = g () => () {" + uses + "}> ()" : uses;
  auto model = calling(R"(<domain: "local"> F <list> (a) => (b) { b = Neg(a) )" + body + "}",
                       "<list = [" + numbers + "]>");
  check_refused(
      model, [&] { return inline_functions(model, {.max_memory = 1 << 20}); },
      ErrorCode::memory_limit, "raise max_memory");
  CHECK(document_size(*model) < 4 << 20);
}

}  // namespace onnxwire::test
