#include "onnxwire/graph_index.hpp"
#include "onnxwire/load.hpp"
#include "shape/support.hpp"
#include "support/graphs.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

SmallModel split_into_heads() {
  SmallModel model;
  model.input("x", {"batch", "sequence", 64}).integers("heads", {4, -1});
  model.node("Shape", {"x"}, "outer", {{"end", 2}});
  model.node("Concat", {"outer", "heads"}, "shape", {{"axis", 0}});
  model.node("Reshape", {"x", "shape"}, "y");
  return model;
}

TEST_CASE("a computed shape resolves, and named dimensions can be given sizes") {
  const SmallModel model = split_into_heads();
  CHECK(model.shape_of("y") == "[batch, sequence, 4, 16]");
  CHECK(model.shape_of("y", {.dimensions = {{"batch", 2}}}) == "[2, sequence, 4, 16]");
  CHECK(model.shape_of("missing") == "?");
  check_fails(infer_shapes(model.document, {.dimensions = {{"Batch", 2}}}), ErrorCode::not_found,
              "did you mean 'batch'?");
  check_fails(infer_shapes(model.document, {.dimensions = {{"batch", -1}}}),
              ErrorCode::invalid_argument, "cannot be -1");
}

TEST_CASE("where ONNX Runtime and the specification differ, a size is unknown") {
  SmallModel model;
  model.input("x", {1, 1, 8});
  model.node("MaxPool", {"x"}, "dilated",
             {{"kernel_shape", {3}}, {"dilations", {2}}, {"auto_pad", "SAME_UPPER"}});
  CHECK(model.shape_of("dilated") == "[1, 1, unknown_0]");
  model.node("MaxPool", {"x"}, "mistyped", {{"kernel_shape", {3}}, {"auto_pad", "same_upper"}});
  CHECK_FALSE(must(infer_shapes(model.document)).report().passed());
}

TEST_CASE("a window that must fit bounds a dimension from below") {
  SmallModel model;
  model.input("x", {1, 1, "n"}).integers("zero", {0}).integers("axis", {2});
  model.integers("five", {5}).integers("six", {6});
  model.node("Slice", {"x", "zero", "five", "axis"}, "before");
  model.node("MaxPool", {"x"}, "pooled", {{"kernel_shape", {6}}});
  model.node("Slice", {"x", "zero", "five", "axis"}, "after");
  model.node("Slice", {"x", "zero", "six", "axis"}, "longer");
  CHECK(model.shape_of("before") == "[1, 1, 5]");
  CHECK(model.shape_of("pooled") == "[1, 1, n - 5]");
  CHECK(model.shape_of("after") == "[1, 1, 5]");
  CHECK(model.shape_of("longer") == "[1, 1, min(n, 6)]");
}

TEST_CASE("a pooling that overhangs has the size that ONNX Runtime gives it") {
  SmallModel model;
  model.input("x", {1, 1, "n"});
  model.node("MaxPool", {"x"}, "halved", {{"kernel_shape", {2}}, {"strides", {2}}});
  model.node("MaxPool", {"x"}, "padded",
             {{"kernel_shape", {3}}, {"strides", {2}}, {"pads", {1, 1}}});
  CHECK(model.shape_of("halved") == "[1, 1, max(n // 2, 1)]");
  CHECK(model.shape_of("padded") == "[1, 1, (n + 1) // 2]");
}

TEST_CASE("the default of an input is no constant") {
  SmallModel model = split_into_heads();
  model.input("heads", {2}, TensorProto::INT64);
  CHECK(model.shape_of("y") == "[batch, sequence, unknown_0, unknown_1]");
  model.document->set_ir_version(3);
  const InferredShapes shapes = must(infer_shapes(model.document));
  CHECK(shapes.names() == std::vector<std::string_view>{"x", "heads", "outer", "shape", "y"});
  CHECK(model.shape_of("y") == "[batch, sequence, 4, 16]");
}

TEST_CASE("a small constant is read from a data file, unless those are skipped") {
  const Scratch folder;
  SmallModel model = split_into_heads();
  TensorProto& heads = *model.graph().mutable_initializer(0);
  folder.write("heads.data", raw_bytes(heads));
  heads.clear_raw_data();
  heads.clear_int64_data();
  heads.set_data_location(TensorProto::EXTERNAL);
  add_entry(heads, "location", "heads.data");
  folder.write("m.onnx", wire_bytes(model.document, {.placement = DataPlacement::keep_references}));
  model.document = must(load(folder / "m.onnx"));
  CHECK(model.shape_of("y") == "[batch, sequence, 4, 16]");
  CHECK(model.shape_of("y", {.skip_data_files = true}) ==
        "[batch, sequence, unknown_0, unknown_1]");
}

TEST_CASE("a size that depends on data gets a name that the model does not use") {
  SmallModel model;
  model.input("x", {"unknown_0", unknown_dim}).node("NonZero", {"x"}, "found");
  model.node("Transpose", {"found"}, "rows").node("Relu", {"x"}, "y");
  CHECK(model.shape_of("found") == "[2, unknown_1]");
  CHECK(model.shape_of("rows") == "[unknown_1, 2]");
  CHECK(model.shape_of("y") == "[unknown_0, ?]");
}

TEST_CASE("after an unknown operator, inference carries on from what is declared") {
  SmallModel model;
  model.input("x", {"n"}).node("Mine", {"x"}, "h").declare("h", {"2 * n", "other"});
  model.node("Transpose", {"h"}, "y");
  CHECK(model.shape_of("y") == "[other, 2 * n]");
  CHECK(model.shape_of("y", {.dimensions = {{"n", 3}}}) == "[other, 6]");
  CHECK(model.shape_of("y", {.ignore_declared_shapes = true}) == "?");
}

TEST_CASE("a declared number does not stand in for a size that an input leaves open") {
  SmallModel model;
  model.input("x", {unknown_dim, 4}).node("Relu", {"x"}, "y").declare("y", {1, 4});
  CHECK(model.shape_of("y") == "[?, 4]");
  must(write_shapes(model.document, must(infer_shapes(model.document))));
  CHECK(SmallModel::spelled(model.graph().value_info(0).type()) == "[?, 4]");
}

TEST_CASE("the report can keep to signatures, and inference goes on as before") {
  SmallModel model;
  model.input("x", {2, 3}).input("i", {2, 3}, TensorProto::INT64);
  model.node("MatMul", {"x", "x"}, "sizes").node("Add", {"x", "i"}, "types");
  model.node("Relu", {"x"}, "y").declare("y", {5});
  const ShapeOptions options = {.report_signatures_only = true};
  CHECK(must(infer_shapes(model.document)).report().error_count == 3);
  CHECK(model.findings(options).empty());
  CHECK(model.shape_of("y", options) == "[2, 3]");
  model.node("SoftMax", {"x"}, "name").node("Add", {"x"}, "count");
  CHECK(must(infer_shapes(model.document, options)).report().error_count == 2);
}

TEST_CASE("writing declares each result once, and leaves nothing stale") {
  SmallModel model = split_into_heads();
  GraphProto& graph = model.graph();
  model.node("Mine", {"y"}, "h").declare("h", {7}).node("Mine", {"h"}, "z");
  graph.add_output(
      make_tensor_value_info("y", TensorProto::FLOAT, {Dim("p").denoting("D"), "q", 4, 16}));
  graph.add_output(make_tensor_value_info("z", TensorProto::FLOAT, {7, 7}));
  const InferredShapes first = must(infer_shapes(model.document));
  must(write_shapes(model.document, first));
  CHECK(graph.value_info().size() == 3);
  CHECK(SmallModel::spelled(graph.output(0).type()) == "[batch, sequence, 4, 16]");
  CHECK(graph.output(0).type().tensor_type().shape().dim(0).denotation() == "D");
  const std::string once = wire_bytes(model.document);
  must(write_shapes(model.document, first));
  CHECK(wire_bytes(model.document) == once);
  must(write_shapes(model.document, must(infer_shapes(model.document))));
  CHECK(wire_bytes(model.document) == once);

  const InferredShapes bound = must(
      infer_shapes(model.document, {.dimensions = {{"batch", 2}}, .ignore_declared_shapes = true}));
  must(write_shapes(model.document, bound));
  CHECK(SmallModel::spelled(graph.input(0).type()) == "[2, sequence, 64]");
  CHECK(SmallModel::spelled(graph.output(0).type()) == "[2, sequence, 4, 16]");
  CHECK(SmallModel::spelled(graph.output(1).type()) == "[?, ?]");
  CHECK(SmallModel::spelled(graph.value_info(0).type()) == "?");
  check_fails(write_shapes(SmallModel().document.root(), bound), ErrorCode::invalid_argument,
              "another model");
}

TEST_CASE("a fault names its node and what disagrees") {
  const auto finds = [](std::string_view words, std::string_view op,
                        const std::vector<std::string>& inputs,
                        const ListOf<AttributeProto>& attributes = {}) {
    SmallModel model(18);
    model.input("a", {"n", 3}).input("b", {4, 5}).input("i", {3}, TensorProto::INT64);
    model.integers("seven", {7}).node(op, inputs, "y", attributes).declare("y", {4, 6});
    const std::string findings = model.findings();
    INFO(findings);
    CHECK(findings.starts_with("error graph.node[0]: the '" + std::string(op) +
                               "' node that makes 'y': "));
    CHECK(contains(findings, words));
    CHECK(std::count(findings.begin(), findings.end(), '\n') == 1);
  };
  finds("no such operator; did you mean 'Softmax'", "SoftMax", {"a"});
  finds("needs opset 20, but the import is of 18", "Gelu", {"a"});
  finds("the domain 'com.microsoft' has one", "FastGelu", {"a"});
  finds("deprecated from opset 10", "Upsample", {"b", "a"});
  finds("inner sizes disagree: 3 and 4; it is given FLOAT[n, 3], FLOAT[4, 5]", "MatMul",
        {"a", "b"});
  finds("the sizes 3 and 5 do not broadcast", "Add", {"a", "b"});
  finds("the input 'A' is FLOAT and the input 'B' is INT64", "Add", {"a", "i"});
  finds("the input 'B' is missing", "Add", {"a"});
  finds("it has 2 inputs, but version 14 of the operator has at most 1", "Relu", {"a", "a"});
  finds("the attribute 'axis' is missing", "Concat", {"a"});
  finds("the attribute 'axis' is FLOAT, but must be INT", "Concat", {"a"}, {{"axis", 1.0}});
  finds("no attribute 'axes'; it takes that as an input", "ReduceMean", {"a"}, {{"axes", {1}}});
  finds("the axis 2 is out of range for rank 2", "Softmax", {"a"}, {{"axis", 2}});
  finds("do not fit the shape [7]", "Reshape", {"b", "seven"});
  finds("the index 7 is outside an axis of size 4", "Gather", {"b", "seven"});
  finds("it makes 'y' FLOAT[4, 5], but that is declared as FLOAT[4, 6]", "Relu", {"b"});
}

TEST_CASE("an unknown operator is one finding, and only a warning in a newer opset") {
  SmallModel model(1000);
  model.node("New", {}, "a").node("New", {}, "b");
  CHECK(model.findings().starts_with("warning graph.node[0]"));
  CHECK(model.findings().ends_with("(and in 1 more place)\n"));
}

TEST_CASE("a branch that cannot run has no faults of shape") {
  for (const bool taken : {true, false}) {
    SmallModel model;
    SmallModel good;
    SmallModel bad;
    good.node("Relu", {"x"}, "p").graph().add_output()->set_name("p");
    bad.node("MatMul", {"x", "x"}, "q").graph().add_output()->set_name("q");
    model.input("x", {2, 3}).integers("k", {taken ? 1 : 0}).node("Cast", {"k"}, "c", {{"to", 9}});
    model.node("If", {"c"}, "y", {{"then_branch", good.graph()}, {"else_branch", bad.graph()}});
    CHECK(model.shape_of("y") == (taken ? "[2, 3]" : "?"));
    CHECK(model.findings().starts_with("error graph.node[1].attribute[0].g.node[0]") == !taken);
  }
}

TEST_CASE("a handle gives the type of a value in a subgraph, but not of one in a function") {
  const auto model = model_of(R"(g (bool c, float[n, 3] x) => (y, z) {
      y = If(c) <then_branch = a () => (v) { v = Transpose(x) },
                 else_branch = b () => (v) { v = Concat<axis = 0>(x, x) }>
      z = F(x) }
    <domain: "", opset_import: ["": 21]> F (p) => (q) { q = Neg(p) })");
  const InferredShapes shapes = must(infer_shapes(model));
  const GraphIndex index(*model);
  const auto shape_in = [&](const GraphScope& scope, std::string_view name) {
    const auto type = shapes.type_of(*index.find(name, scope));
    return type ? SmallModel::spelled(*type) : "nothing";
  };
  CHECK(shape_in(index.node(0).subgraphs[0], "v") == "[3, n]");
  CHECK(shape_in(index.node(0).subgraphs[1], "v") == "[2 * n, 3]");
  CHECK(shape_in(index.main_scope(), "z") == "[n, 3]");
  CHECK(shape_in(*index.node(1).callee, "p") == "nothing");
  CHECK(shape_in(*index.node(1).callee, "q") == "nothing");

  GraphValue added;
  added.id = static_cast<std::uint32_t>(index.value_count());
  CHECK_FALSE(shapes.type_of(added));
}

TEST_CASE("a value that is read before its node keeps nothing from an earlier call") {
  const auto model = model_of(R"(g (float[2] a, float[3] b) => (y, z) { y = F(a)  z = F(b) }
    <domain: "", opset_import: ["": 21]> F (p) => (q) { q = Neg(late)  late = Neg(p) })");
  CHECK_FALSE(must(infer_shapes(model)).type_of("z"));
}

/// Each function but the last calls the next one `calls` times.
SmallModel with_nested_calls(int depth, int calls) {
  SmallModel model;
  model.input("x", {"n"}).node("F0", {"x"}, "y");
  for (int i = 0; i < depth; ++i) {
    FunctionProto& function = *model.document->add_functions();
    function.set_name("F" + std::to_string(i));
    function.add_opset_import(make_opsetid("", 21));
    function.add_input("v");
    std::string last = "v";
    for (int call = 0; call < calls; ++call, last += "v")
      function.add_node(
          make_node(i + 1 == depth ? "Relu" : "F" + std::to_string(i + 1), {last}, {last + "v"}));
    function.add_output(last);
  }
  return model;
}

TEST_CASE("hostile models meet the limits") {
  CHECK(with_nested_calls(8, 2).shape_of("y") == "[n]");
  const std::string exponential = with_nested_calls(60, 2).findings({.max_expansion = 20'000});
  CHECK((exponential.starts_with("warning") && contains(exponential, "raise max_expansion")));
  CHECK(contains(with_nested_calls(2000, 1).findings(), "nest more than 64 deep"));

  SmallModel model;
  model.input("v0", {"a"}).input("other", {"b"}).integers("many", std::vector<std::int64_t>(65, 1));
  model.node("ConstantOfShape", {"many"}, "wide")
      .node("Shape", {"v0"}, "s0")
      .node("Shape", {"other"}, "b");
  for (int i = 0; i < 200; ++i) {
    const std::string from = std::to_string(i);
    model.node("Mod", {"s" + from, "b"}, "s" + std::to_string(i + 1));
    model.node("Add", {"s" + std::to_string(i + 1), "s" + from}, "t" + from);
  }
  model.node("ConstantOfShape", {"t199"}, "y");
  CHECK(model.shape_of("wide") == "?");
  CHECK(model.shape_of("y").size() < 2000);
}

TEST_CASE("totals count multiply-adds, and find the largest activations") {
  SmallModel model;
  model.input("x", {"n", 8}).integers("size", {8, 16}).node("ConstantOfShape", {"size"}, "w");
  model.node("MatMul", {"x", "w"}, "h").node("Gemm", {"h", "h"}, "y", {{"transB", 1}});
  model.node("Mine", {"y"}, "z");
  CHECK_FALSE(must(infer_shapes(model.document)).totals());
  ShapeOptions options = {.count_totals = true};
  ShapeTotals totals = must(infer_shapes(model.document, options)).totals().value();
  CHECK(totals.multiply_adds == "16 * n * n + 128 * n");
  CHECK(totals.largest_activations.size() == 2);
  CHECK((totals.uncounted_nodes == 1 && totals.unsized_activations == 1));

  options.dimensions["n"] = 2;
  totals = must(infer_shapes(model.document, options)).totals().value();
  CHECK(totals.multiply_adds == "320");
  REQUIRE(totals.largest_activations.size() == 1);
  CHECK(totals.largest_activations[0].name + totals.largest_activations[0].bytes == "h128");
}

}  // namespace
}  // namespace onnxwire::test
