#include "onnxwire/operators.hpp"

#include <algorithm>

#include "operator/catalog.hpp"
#include "shape/rules/rules.hpp"
#include "shape/support.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("each of ONNX's operators has a rule, and any other at least gives its element types") {
  using namespace detail::inference;
  for (const SignatureRow& row : signature_rows()) {
    INFO(row.name);
    const std::string_view domain = row.domain == unofficial_domain ? "" : row.domain;
    if (find_rule(domain, row.name).rule != nullptr) continue;
    CHECK_FALSE(newest_opset_of(row.domain));
    const KnownOperator known = must(KnownOperator::from(signature_of(row)));
    for (const std::size_t constraint : known.output_constraints) {
      const std::vector<std::size_t>& inputs = known.input_constraints;
      CHECK((std::count(inputs.begin(), inputs.end(), constraint) != 0 ||
             known.constraints[constraint].only_tensor()));
    }
  }
}

TEST_CASE("an opset has the last version of an operator that is not newer") {
  const Operators operators;
  CHECK(operators.since_version("", "Softmax", 12) == 11);
  CHECK(operators.since_version("ai.onnx", "Softmax", 1000) == 13);
  CHECK_FALSE(operators.since_version("", "Gelu", 19));
  CHECK_FALSE(operators.find("ai.onnx.ml", "Softmax", 3));
  CHECK(operators.find("com.microsoft", "Gelu", 1).has_value());
}

TEST_CASE("an attribute has the default of its operator's version") {
  for (const auto& [opset, axis] : {std::pair(11, 1), std::pair(13, -1)}) {
    SmallModel model(opset);
    model.node("Softmax", {"x"}, "y").node("Softmax", {"y"}, "z", {{"axis", 2}});
    model.node("Gelu", {"z"}, "g");
    const auto imports = model.document->opset_import();
    const auto nodes = model.graph().node();
    const OperatorSignature signature = must(Operators().find(nodes[0], imports));
    CHECK(must(get_node_attr_value<int>(nodes[0], signature, "axis")) == axis);
    CHECK(must(get_node_attr_value<int>(nodes[1], signature, "axis")) == 2);
    check_fails(get_node_attr_value<int>(nodes[0], signature, "axes"), ErrorCode::not_found,
                "axes");
    check_fails(Operators().find(nodes[2], imports), ErrorCode::not_found, "needs opset 20");
  }
}

TEST_CASE("an added operator is checked and inferred") {
  const OperatorSignature repeat = {.domain = "my",
                                    .name = "Repeat",
                                    .inputs = {{"X", "T"}},
                                    .outputs = {{"Y", "T"}},
                                    .constraints = {{"T", {"tensor(float)"}}},
                                    .attributes = {make_attribute("times", 2)}};
  Operators operators;
  must(operators.add(repeat, [](RuleContext& context) -> Result<void> {
    auto shape = context.shape(0);
    if (!shape || shape->empty()) return Error(ErrorCode::invalid_model, "it needs a rank");
    shape->back() = shape->back() * context.attribute("times")->i();
    context.set_shape(0, *shape);
    return {};
  }));

  SmallModel model;
  model.input("x", {"n"}).input("i", {1}, TensorProto::INT8).input("s", scalar_shape);
  model.node("Repeat", {"x"}, "y").node("Repeat", {"i"}, "j").node("Repeat", {"s"}, "t");
  for (NodeProto& node : *model.graph().mutable_node()) node.set_domain("my");
  CHECK(model.shape_of("y") == "?");
  CHECK(model.findings().empty());
  CHECK(model.shape_of("y", {.operators = &operators}) == "[2 * n]");
  const std::string findings = model.findings({.operators = &operators});
  CHECK(contains(findings,
                 "error graph.node[1]: the 'Repeat' node that makes 'j': the input 'X' is INT8"));
  CHECK(contains(findings, "'t': it needs a rank"));

  OperatorSignature wrong = repeat;
  wrong.inputs[0].type = "tensor(flaot)";
  check_fails(operators.add(wrong), ErrorCode::invalid_argument, "'tensor(flaot)'");
  wrong.inputs = {{"A", "T", ParameterSignature::Arity::variadic}, {"B", "T"}};
  check_fails(operators.add(wrong), ErrorCode::invalid_argument, "not the last");
}

}  // namespace
}  // namespace onnxwire::test
