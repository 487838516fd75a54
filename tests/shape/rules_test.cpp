// The shape rules, with a table of cases for each family. The expected shapes are those of ONNX's
// specification, and of ONNX Runtime for its own operators.
#include <set>

#include "onnxwire/operators.hpp"
#include "shape/rule_cases.hpp"
#include "shape/rules/rules.hpp"
#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

constexpr const char* attention_cases =
#include "shape/rules/attention.inc"
    ;
constexpr const char* control_flow_cases =
#include "shape/rules/control_flow.inc"
    ;
constexpr const char* convolution_cases =
#include "shape/rules/convolution.inc"
    ;
constexpr const char* elements_cases =
#include "shape/rules/elements.inc"
    ;
constexpr const char* elementwise_cases =
#include "shape/rules/elementwise.inc"
    ;
constexpr const char* fused_attention_cases =
#include "shape/rules/fused_attention.inc"
    ;
constexpr const char* generator_cases =
#include "shape/rules/generator.inc"
    ;
constexpr const char* image_cases =
#include "shape/rules/image.inc"
    ;
constexpr const char* indexing_cases =
#include "shape/rules/indexing.inc"
    ;
constexpr const char* matrix_cases =
#include "shape/rules/matrix.inc"
    ;
constexpr const char* normalization_cases =
#include "shape/rules/normalization.inc"
    ;
constexpr const char* reduction_cases =
#include "shape/rules/reduction.inc"
    ;
constexpr const char* reshaping_cases =
#include "shape/rules/reshaping.inc"
    ;
constexpr const char* sequence_cases =
#include "shape/rules/sequence.inc"
    ;
constexpr const char* signal_cases =
#include "shape/rules/signal.inc"
    ;
constexpr const char* text_generation_cases =
#include "shape/rules/text_generation.inc"
    ;
constexpr const char* traditional_cases =
#include "shape/rules/traditional.inc"
    ;
constexpr const char* training_cases =
#include "shape/rules/training.inc"
    ;

void check_rule_table(std::string_view table) {
  const std::vector<RuleCase> cases = read_rule_cases(table);
  REQUIRE_FALSE(cases.empty());
  for (const RuleCase& each : cases) check_rule_case(each);
}

TEST_CASE("shape rules: attention") { check_rule_table(attention_cases); }
TEST_CASE("shape rules: control flow") { check_rule_table(control_flow_cases); }
TEST_CASE("shape rules: convolution") { check_rule_table(convolution_cases); }
TEST_CASE("shape rules: elements") { check_rule_table(elements_cases); }
TEST_CASE("shape rules: elementwise") { check_rule_table(elementwise_cases); }
TEST_CASE("shape rules: fused attention") { check_rule_table(fused_attention_cases); }
TEST_CASE("shape rules: generator") { check_rule_table(generator_cases); }
TEST_CASE("shape rules: image") { check_rule_table(image_cases); }
TEST_CASE("shape rules: indexing") { check_rule_table(indexing_cases); }
TEST_CASE("shape rules: matrix") { check_rule_table(matrix_cases); }
TEST_CASE("shape rules: normalization") { check_rule_table(normalization_cases); }
TEST_CASE("shape rules: reduction") { check_rule_table(reduction_cases); }
TEST_CASE("shape rules: reshaping") { check_rule_table(reshaping_cases); }
TEST_CASE("shape rules: sequence") { check_rule_table(sequence_cases); }
TEST_CASE("shape rules: signal") { check_rule_table(signal_cases); }
TEST_CASE("shape rules: text generation") { check_rule_table(text_generation_cases); }
TEST_CASE("shape rules: traditional") { check_rule_table(traditional_cases); }
TEST_CASE("shape rules: training") { check_rule_table(training_cases); }

TEST_CASE("shape rules: every operator that has one has a case that succeeds") {
  std::set<std::string> tested;
  for (const RuleCase& each : successful_rule_cases()) {
    for (const NodeProto& node : each.model->graph().node())
      tested.insert(std::string(node.domain()).append(":").append(node.op_type()));
  }
  for (const OperatorSignature& signature : Operators().all()) {
    const std::string name = signature.domain + ":" + signature.name;
    INFO(name);
    CHECK((tested.contains(name) ||
           detail::inference::find_rule(signature.domain, signature.name).rule == nullptr));
  }
}

}  // namespace

std::vector<RuleCase> successful_rule_cases() {
  std::vector<RuleCase> all;
  for (const char* table :
       {attention_cases, control_flow_cases, convolution_cases, elements_cases, elementwise_cases,
        fused_attention_cases, generator_cases, image_cases, indexing_cases, matrix_cases,
        normalization_cases, reduction_cases, reshaping_cases, sequence_cases, signal_cases,
        text_generation_cases, traditional_cases, training_cases}) {
    for (RuleCase& each : read_rule_cases(table)) {
      if (!each.expected.starts_with("error: ")) all.push_back(std::move(each));
    }
  }
  return all;
}

}  // namespace onnxwire::test
