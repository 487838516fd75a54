// Reads and checks the tables in rules/. A table looks like this:
//
//     given float[n, 3] x, float[3, m] w
//     y = MatMul(x, w) -> float[n, m]; multiply-adds 3 * n * m
//     s = Shape(x) y = Add(s, [1, 2]) -> holds n + 1, 5
//     opset 13: y = Softmax|Hardmax<axis = 2>(x) -> error: the axis 2 is out of range
//
// `given` declares the inputs of the cases below it. A case is nodes in ONNX's text syntax, where
// `A|B` tries each operator, and a number or a list as an input is an INT64 or FLOAT initializer.
// After the arrow come the types of the last node's outputs, or the elements of `y`. Last come
// words of the one error or warning, if there is one.
//
// Sizes are compared by value at many sizes of the dimensions, so any spelling will do. `?` is an
// unknown size, and `?k` one that must be the same wherever it stands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/document.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::test {

struct RuleCase {
  std::string text;  ///< The model, in ONNX's text syntax.
  Document<ModelProto> model;
  std::string expected;
};

std::vector<RuleCase> read_rule_cases(std::string_view table);

/// Those of all tables that expect no error.
std::vector<RuleCase> successful_rule_cases();

void check_rule_case(const RuleCase& rule_case);

}  // namespace onnxwire::test
