#include <limits>

#include "onnxwire/edit.hpp"
#include "onnxwire/load.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

constexpr float infinite = std::numeric_limits<float>::infinity();

Document<ModelProto> sum_of_weights(const ListOf<TensorProto>& weights) {
  auto model = model_of({}, {make_node("Sum", {}, {"y"})}, {"y"});
  model->mutable_graph()->mutable_initializer()->assign(
      make_graph({}, "", {}, {}, weights)->initializer());
  for (const TensorProto& weight : model->graph().initializer()) {
    model->mutable_graph()->mutable_node(0)->add_input(weight.name());
  }
  return model;
}

}  // namespace

TEST_CASE("equal weights are shared, however they are stored") {
  auto raw = float_weight("raw", {1, 2});
  must(set_tensor_bytes(raw, Bytes(raw_bytes(raw))));
  auto other_type = raw->clone();
  other_type->set_name("other_type");
  other_type->set_data_type(TensorProto::INT32);
  std::vector<float> many(1000);
  const auto zeros = float_weight("zeros", many);
  many.back() = -0.0F;
  auto model =
      sum_of_weights({float_weight("a", {1, 2}), raw, other_type, float_weight("default", {1, 2}),
                      zeros, float_weight("differs_late", many)});
  model->mutable_graph()->add_input(make_tensor_value_info("default", TensorProto::FLOAT, {2}));
  must(dedupe_weights(model));
  CHECK(nodes_of(model->graph()) == "y = Sum(a, a, other_type, default, zeros, differs_late)");
  CHECK(model->graph().initializer_size() == 5);
}

TEST_CASE("deduplication reads only what may be equal") {
  auto model = external_model("absent.data");
  model->mutable_graph()->add_initializer(float_weight("longer", {1, 2, 3}));
  must(dedupe_weights(model));
  model->mutable_graph()->add_initializer(float_weight("alike", {1, 2}));
  check_fails(dedupe_weights(model), ErrorCode::external_data, "absent.data");
}

TEST_CASE("a weight that both branches have moves out of them") {
  auto model = model_of(R"(g (bool c) => (float[2] y) { y = If(c) <
    then_branch = a () => (float[2] r) <float[2] w = {1, 2}> { r = Neg(w) },
    else_branch = b () => (float[2] r) <float[2] w = {1, 2}> { r = Neg(w) }> })");
  must(dedupe_weights(model));
  CHECK(names_of(model->graph().initializer()) == "w_1");
  for (const AttributeProto& attribute : model->graph().node(0).attribute()) {
    CHECK(nodes_of(attribute.g()) == "r = Neg(w_1)");
    CHECK(attribute.g().initializer().empty());
  }
}

TEST_CASE("constants become initializers") {
  auto model = model_of(R"(g () => (float[2] y) {
    t = Constant <value = float[2] label {1, 2}> ()
    f = Constant <value_float = 3.0> ()
    y = Add(t, f) })");
  const bool is_old = GENERATE(false, true);
  if (is_old) model->set_ir_version(3);
  must(lift_constants(model));
  CHECK(nodes_of(model->graph()) == "y = Add(t, f)");
  CHECK(names_of(model->graph().initializer()) == "t f");
  CHECK(values_of(model->graph().initializer(1)) == std::vector{3.0F});
  CHECK(names_of(model->graph().input()) == (is_old ? "t f" : ""));
  check_is_valid(model);
}

TEST_CASE("a function's default graph keeps its own constants") {
  const std::string constant =
      R"(node { op_type: "Constant" attribute { name: "value" t { data_type: 1 float_data: 1 } } output: )";
  auto model = from_text("functions { attribute_proto { g { " + constant + "'a' } } } " + constant +
                         "'b' } }");
  const auto before = model->clone();
  must(dedupe_weights(model));
  CHECK(*model == *before);
}

TEST_CASE("a weight is set in its own type") {
  auto model = from_text(R"(graph {
    initializer { name: "half" data_type: 10 dims: 2 int32_data: [0, 0] }
    initializer { name: "byte" data_type: 2 dims: 2 int32_data: [0, 0] }
    sparse_initializer { values { name: "sparse" data_type: 1 dims: 0 } dims: 2 }
    node { op_type: "Constant" output: "plain" attribute { name: "value_floats" floats: [0, 0] } }
    node { op_type: "Neg" input: "plain" output: "y" } })");
  const GraphProto& graph = model->graph();
  const auto values = float_weight("", {1.5, 1e6});
  CHECK(must(set_weight(model, "half", values, {Overflow::saturate})).at(0).count == 1);
  CHECK(values_of(graph.initializer(0)) == std::vector<float>{1.5, 65504});
  CHECK(must(set_weight(model, "half", float_weight("", {65519, infinite}))).empty());
  CHECK(values_of(graph.initializer(0)) == std::vector<float>{65504, infinite});
  CHECK(graph.initializer(0).data_type() == TensorProto::FLOAT16);
  CHECK(must(set_weight(model, "sparse", values)).empty());
  CHECK(values_of(graph.initializer(2)) == values_of(values));
  CHECK(graph.sparse_initializer().empty());
  must(set_weight(model, "plain", values));
  CHECK(values_of(graph.node(0).attribute(0).t()) == values_of(values));

  const auto refused = [&](const char* name, const TensorProto& given, const char* words) {
    check_refused(
        model, [&] { return set_weight(model, name, given); }, ErrorCode::invalid_argument, words);
  };
  refused("half", float_weight("", {1}), "its shape is [2], but that of the new values is [1]");
  refused("half", float_weight("", {1, -65520}), "1 of the new values would overflow FLOAT16");
  model->mutable_graph()->mutable_initializer(0)->set_data_type(TensorProto::FLOAT8E4M3FN);
  refused("half", float_weight("", {500, infinite}), "2 of the new values would overflow");
  refused("byte", values, "it is UINT8, but the new values are FLOAT");
  refused("byte", must(make_tensor("", TensorProto::INT64, {2}, std::vector{1, 256})),
          "element 1 does not fit UINT8");
  refused("y", values, "is no weight");
}

}  // namespace onnxwire::test
