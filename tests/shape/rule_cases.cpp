#include "shape/rule_cases.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <random>

#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/shapes.hpp"
#include "support/catch.hpp"

namespace onnxwire::test {
namespace rule_cases {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view letters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// Takes `start` off the text, if it is there.
bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

/// Takes off what comes before `end`, and `end` too.
std::string_view take_until(std::string_view& text, std::string_view end) {
  const std::string_view part = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), part.size() + end.size()));
  return part;
}

/// The nodes once for each operator of `A|B|C`.
std::vector<std::string> with_each_operator(const std::string& nodes) {
  const std::size_t bar = nodes.find('|');
  if (bar == none) return {nodes};
  const std::size_t first = nodes.find_last_not_of(letters, bar - 1) + 1;
  const std::size_t end = nodes.find_first_of("<(", bar);
  std::vector<std::string> all;
  for (auto names = std::string_view(nodes).substr(first, end - first); !names.empty();)
    all.push_back(nodes.substr(0, first).append(take_until(names, "|")).append(nodes, end));
  return all;
}

/// Replaces each input that is a number or a list by a name, and returns their initializers.
std::string name_literals(std::string& nodes) {
  std::string initializers;
  std::string open;  // The brackets that have not been closed.
  char before = ' ';
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const bool starts_input = open.ends_with('(') && (before == '(' || before == ',');
    if (starts_input && contains("[-0123456789", nodes.substr(i, 1))) {
      const bool is_list = nodes[i] == '[';
      const std::size_t end = is_list ? nodes.find(']', i) + 1 : nodes.find_first_of(",)", i);
      const std::string values =
          is_list ? nodes.substr(i + 1, end - i - 2) : nodes.substr(i, end - i);
      const std::string count = std::to_string(std::count(values.begin(), values.end(), ',') + 1);
      const std::string name = "literal_" + std::to_string(i);
      initializers += initializers.empty() ? "" : ", ";
      initializers += contains(values, ".") ? "float" : "int64";
      if (is_list) initializers.append("[").append(count).append("]");
      initializers.append(" ").append(name).append(" = {").append(values).append("}");
      nodes.replace(i, end - i, name);
    }
    if (contains("([{", nodes.substr(i, 1))) open += nodes[i];
    if (contains(")]}", nodes.substr(i, 1))) open.pop_back();
    if (nodes[i] != ' ') before = nodes[i];
  }
  return initializers;
}

std::string model_text(int opset, const std::string& inputs, std::string nodes) {
  const std::string initializers = name_literals(nodes);
  return R"(<ir_version: 10, opset_import: ["": )" + std::to_string(opset) + R"(, "ai.onnx.ml": )" +
         std::to_string(std::min(opset, 5)) +
         R"(, "com.microsoft": 1, "com.microsoft.nchwc": 1, "com.ms.internal.nhwc": 19,
                "ai.onnx.preview": 1, "ai.onnx.preview.training": 1]> g ()" +
         inputs + ") => () <" + initializers + "> { " + nodes + " }";
}

/// Works out expressions, with a number for each dimension whose name is a letter.
class Calculator {
 public:
  explicit Calculator(unsigned seed) {
    constexpr std::int64_t choices[] = {1, 2, 3, 4, 5, 8, 13, 24, 31};
    std::minstd_rand random(seed);
    for (char name = 'a'; name <= 'z'; ++name)
      dimensions_[name] = choices[random() % std::size(choices)];
  }

  /// The text with a number for each size in square brackets. Unknown sizes are numbered as they
  /// come, so that two texts are equal only if the same ones are equal in both.
  std::string worked_out(std::string_view text) {
    std::map<std::string_view, std::size_t> unknown;
    std::size_t count = 0;
    std::string result;
    for (rest_ = text; contains(rest_, "[");) {
      result.append(take_until(rest_, "[")).append("[");
      while (!take(rest_, "]")) {
        if (rest_.starts_with('?') || rest_.starts_with("unknown_")) {
          const std::string_view name = rest_.substr(0, rest_.find_first_of(",]"));
          rest_.remove_prefix(name.size());
          if (name == "?" || !unknown.contains(name)) unknown[name] = count++;
          result += "?" + std::to_string(unknown[name]);
        } else {
          result += std::to_string(sum());
        }
        if (take(rest_, ", ")) result += ", ";
      }
      result += "]";
    }
    return result.append(rest_);
  }

 private:
  std::int64_t sum() {
    for (std::int64_t value = product();;) {
      if (take(rest_, " + ")) {
        value += product();
      } else if (take(rest_, " - ")) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  std::int64_t product() {
    for (std::int64_t value = factor();;) {
      if (take(rest_, " * ")) {
        value *= factor();
      } else if (take(rest_, " // ")) {
        const std::int64_t divisor = factor();
        if (divisor <= 0) FAIL("a divisor is not positive");
        value = (value < 0 ? value - divisor + 1 : value) / std::max<std::int64_t>(divisor, 1);
      } else {
        return value;
      }
    }
  }

  std::int64_t factor() {
    if (take(rest_, "-")) return -factor();
    const bool is_max = take(rest_, "max(");
    if (is_max || take(rest_, "min(") || take(rest_, "(")) {
      std::int64_t value = sum();
      while (take(rest_, ", ")) value = is_max ? std::max(value, sum()) : std::min(value, sum());
      take(rest_, ")");
      return value;
    }
    const std::string word(rest_.substr(0, rest_.find_first_not_of(letters)));
    if (word.size() != 1 && word.find_first_of("0123456789") != 0) FAIL("no size: " << rest_);
    rest_.remove_prefix(word.size());
    return dimensions_.contains(word[0]) ? dimensions_[word[0]] : std::stoll(word);
  }

  std::map<char, std::int64_t> dimensions_;
  std::string_view rest_;
};

std::string element_text(std::int32_t type) {
  std::string name(enum_name(static_cast<TensorProto::DataType>(type)));
  for (char& c : name) c = static_cast<char>(std::tolower(c));
  return name;
}

/// As in ONNX's text syntax.
std::string type_text(const TypeProto& type) {
  if (type.has_sequence_type()) return "seq(" + type_text(type.sequence_type().elem_type()) + ")";
  if (type.has_optional_type())
    return "optional(" + type_text(type.optional_type().elem_type()) + ")";
  if (type.has_map_type()) {
    return "map(" + element_text(type.map_type().key_type()) + ", " +
           type_text(type.map_type().value_type()) + ")";
  }
  std::string sizes;
  for (const auto& dim : type.tensor_type().shape().dim()) {
    sizes += sizes.empty() ? "" : ", ";
    sizes += dim.has_dim_value() ? std::to_string(dim.dim_value())
                                 : std::string(dim.has_dim_param() ? dim.dim_param() : "?");
  }
  const bool is_scalar = type.tensor_type().has_shape() && sizes.empty();
  return element_text(type.tensor_type().elem_type()) + (is_scalar ? "" : "[" + sizes + "]");
}

/// The types of the last node's outputs.
std::string outputs_text(const ModelProto& model, const InferredShapes& shapes) {
  std::string text;
  const auto nodes = model.graph().node();
  for (const std::string_view name : nodes[nodes.size() - 1].output()) {
    if (name.empty()) continue;
    const auto type = shapes.type_of(name);
    text += text.empty() ? "" : "; ";
    text += type ? type_text(type->root()) : "nothing";
  }
  return text;
}

}  // namespace
}  // namespace rule_cases

std::vector<RuleCase> read_rule_cases(std::string_view table) {
  using namespace rule_cases;
  std::vector<RuleCase> cases;
  std::string inputs;
  std::string entry;
  while (!table.empty()) {
    const std::string_view line = take_until(table, "\n");
    if (line.starts_with('#')) continue;
    entry += line;
    std::string_view rest = entry;
    if (take(rest, "given ")) {
      if (rest.ends_with(',')) continue;
      inputs = rest;
    } else if (contains(rest, " -> ")) {
      const int opset = take(rest, "opset ") ? std::stoi(std::string(take_until(rest, ":"))) : 28;
      std::string nodes(take_until(rest, " -> "));
      std::string expected(rest);
      // Elements show as the shape that they make.
      if (take(rest, "holds ")) {
        nodes +=
            " whole = Cast<to = 7>(y) flat = Reshape(whole, [-1]) shown = ConstantOfShape(flat)";
        expected = "float[" + std::string(rest) + "]";
      }
      for (const std::string& each : with_each_operator(nodes)) {
        const std::string text = model_text(opset, inputs, each);
        INFO(text);
        cases.push_back({text, must(parse_onnx_syntax(text)), expected});
      }
    } else {
      continue;
    }
    entry.clear();
  }
  CHECK(entry.empty());
  return cases;
}

void check_rule_case(const RuleCase& rule_case) {
  using namespace rule_cases;
  INFO(rule_case.text << "\nexpected: " << rule_case.expected);
  const InferredShapes shapes = must(infer_shapes(rule_case.model, {.count_totals = true}));
  std::string findings;
  for (const Finding& finding : shapes.report().findings) findings += finding.message + "\n";
  INFO("found: " << findings);
  std::string_view finding = rule_case.expected;
  const bool is_warning = contains(finding, "; warning: ");
  std::string_view rest = take_until(finding, finding.starts_with("error: ") ? "error: "
                                              : is_warning                   ? "; warning: "
                                                                             : "; error: ");
  CHECK(shapes.report().findings.size() == (finding.empty() ? 0U : 1U));
  CHECK(
      (finding.empty() || (shapes.report().passed() == is_warning && contains(findings, finding))));
  if (rest.empty()) return;

  std::string expected(take_until(rest, "; multiply-adds "));
  std::string inferred = outputs_text(rule_case.model, shapes);
  if (!rest.empty()) {
    expected += "; [" + std::string(rest) + "]";
    inferred += "; [" + shapes.totals().value().multiply_adds + "]";
  }
  INFO("inferred: " << inferred);
  std::string wanted;
  std::string got;
  for (unsigned seed = 1; seed <= 60; ++seed) {
    Calculator calculator(seed * 7919);
    const std::string numbers = calculator.worked_out(expected);
    if (contains(numbers, "[-") || contains(numbers, " -")) continue;  // The node cannot run.
    wanted = numbers;
    got = calculator.worked_out(inferred);
    if (got != wanted) break;
  }
  CHECK_FALSE(wanted.empty());
  CHECK(got == wanted);
}

}  // namespace onnxwire::test
