#include "base/sha1.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

/// A model with the input `x`, and `graph` and `rest` added.
Document<ModelProto> model_with(const std::string& graph, const std::string& rest = "") {
  return from_text("ir_version: 10 opset_import { version: 21 } " + rest +
                   " graph { name: 'g' input { name: 'x' type { tensor_type { elem_type: 1 } } } " +
                   graph + " }");
}

std::string findings_of(const ModelProto& model, const CheckOptions& options = {}) {
  std::string lines;
  for (const Finding& finding : check(model, options).findings) {
    lines += (finding.severity == Severity::error ? "error " : "warning ") + finding.field_path +
             ": " + finding.message + "\n";
  }
  return lines;
}

std::string with_attribute(const std::string& attribute) {
  return "node { op_type: 'Op' attribute { name: 'a' " + attribute + " } }";
}
std::string with_subgraph(const std::string& graph) {
  return with_attribute("type: GRAPH g { name: 's' " + graph + " }");
}
std::string step(const std::string& input, const std::string& output) {
  return "node { op_type: 'Op' input: '" + input + "' output: '" + output + "' } ";
}

std::string function_calling(const std::string& name, const std::string& called) {
  return "functions { name: '" + name + "' opset_import { version: 21 } node { op_type: '" +
         called + "' } } ";
}

TEST_CASE("sound models have no findings") {
  const std::string graphs[] = {
      step("x", "y") + step("y", "") + step("", ""),
      "node { op_type: 'Op' domain: 'ai.onnx' }",
      "initializer { name: 'x' data_type: 1 float_data: 1 }",
      step("x", "y") + with_subgraph("input { name: 'x' } " + step("y", "z")) +
          with_subgraph(step("x", "z")) + step("x", "z"),
      with_attribute("type: INT") + with_attribute("type: INTS"),
  };
  for (const std::string& graph : graphs) CHECK(findings_of(*model_with(graph)).empty());
  CHECK(
      findings_of(*from_text("ir_version: 2 graph { name: 'g' node { op_type: 'Op' } }")).empty());
  const std::string training = "training_info { algorithm { name: 't' " + step("x", "y") + " } }";
  CHECK(findings_of(
            *model_with("", function_calling("F", "G") + function_calling("G", "Op") + training))
            .empty());
}

TEST_CASE("each fault is found once, with its place and severity") {
  struct Case {
    std::string graph, rest, expected;
  };
  const Case cases[] = {
      {step("nope", "y"), "", "error graph.node[0].input[0]: 'nope' is undefined"},
      {"output { name: 'y' type { tensor_type { elem_type: 1 } } }", "",
       "error graph.output[0]: 'y' is undefined"},
      {step("x", "y") + step("x", "y"), "", "error graph.node[1].output[0]: duplicate output: 'y'"},
      {step("", "x"), "", "error graph.node[0].output[0]: duplicate output: 'x'"},
      {step("y", "z") + step("x", "y"), "",
       "warning graph.node[0].input[0]: 'y' is used before node 1"},
      {with_subgraph(step("", "z")) + step("z", ""), "",
       "error graph.node[1].input[0]: 'z' is undefined"},
      {with_subgraph(step("", "x")), "",
       "error graph.node[0].attribute[0].g.node[0].output[0]: 'x' is defined twice"},
      {"node { op_type: 'Op' domain: 'com.example' }", "",
       "error graph.node[0].domain: the domain 'com.example' is not imported"},
      {"node {}", "", "error graph.node[0]: the node has no op_type"},
      {"node { op_type: 'A' name: 'n' } node { op_type: 'B' name: 'n' }", "",
       "warning graph.node[1]: duplicate node name 'n'"},
      {"input { name: 'y' }", "", "error graph.input[1]: the input 'y' has no type"},
      {"initializer [{ name: 'w' data_type: 1 dims: 0 }, { name: 'w' data_type: 1 dims: 0 }]", "",
       "warning graph.initializer[1]: duplicate initializer"},
      {"initializer { name: 'w' data_type: 1 dims: -2 }", "",
       "error graph.initializer[0]: tensor 'w': the dimension -2"},
      {"initializer { name: 'w' data_type: 1 float_data: 1 raw_data: '1234' }", "",
       "warning graph.initializer[0]: tensor 'w': it also has float_data"},
      {"sparse_initializer { dims: 2 values { name: 's' data_type: 1 dims: 1 float_data: 1 } "
       "indices { data_type: 7 dims: 1 int64_data: 2 } }",
       "", "error graph.sparse_initializer[0]: sparse tensor 's': the index 2"},
      {with_attribute("type: INT f: 1"), "",
       "error graph.node[0].attribute[0]: attribute 'a' has the type INT, but its value is in f"},
      {with_attribute("type: INT i: 1 s: ''"), "",
       "error graph.node[0].attribute[0]: attribute 'a' has values in both i and s"},
      {with_attribute("type: TENSOR"), "",
       "error graph.node[0].attribute[0]: attribute 'a' has the type TENSOR but no value"},
      {with_attribute("type: TENSOR t { data_type: 1 }"), "",
       "error graph.node[0].attribute[0].t: unnamed tensor"},
      {with_attribute("i: 1"), "",
       "warning graph.node[0].attribute[0]: attribute 'a' has no known type"},
      {with_attribute("type: INT ref_attr_name: 'r'"), "",
       "error graph.node[0].attribute[0]: attribute 'a' has a ref_attr_name"},
      {with_attribute("type: INT } attribute { name: 'a' type: INT"), "",
       "error graph.node[0].attribute[1]: duplicate attribute name 'a'"},
      {"", "opset_import { domain: 'ai.onnx' version: 21 }",
       "warning opset_import[1]: duplicate import"},
      {"", function_calling("F", "G") + function_calling("G", "H") + function_calling("H", "G"),
       "error functions[1]: the function 'G' is recursive"},
      {"", function_calling("F", "Op") + function_calling("F", "Op"),
       "error functions[1]: duplicate function"},
      {"", "functions { name: 'F' output: 'y' }", "error functions[0].output[0]: 'y' is undefined"},
      {step("\\033[2J", ""), "", "error graph.node[0].input[0]: '\\x1b[2J' is undefined"},
  };
  for (const Case& each : cases) {
    const std::string lines = findings_of(*model_with(each.graph, each.rest));
    INFO(lines);
    CHECK(lines.starts_with(each.expected));
    CHECK(lines.find('\n') == lines.size() - 1);
  }
}

TEST_CASE("a cycle is an error, through a subgraph too") {
  CHECK(contains(findings_of(*model_with(step("z", "y") + step("y", "z"))),
                 "error graph.node[0]: the node depends on its own output"));
  const std::string own_output =
      "node { op_type: 'If' output: 'y' attribute { name: 'a' type: GRAPH g { name: 's' " +
      step("y", "z") + " } } }";
  CHECK(contains(findings_of(*model_with(own_output)), "cycle"));
}

TEST_CASE("what is missing is listed, and what is newer is only a warning") {
  const std::string lines = findings_of(*Document<ModelProto>());
  CHECK((contains(lines, "error graph: ") && contains(lines, "error ir_version: ") &&
         contains(lines, "error opset_import: ")));
  auto newer = model_with("initializer { name: 'w' data_type: 99 }");
  CHECK_FALSE(check(*newer).passed());
  newer->set_ir_version(99);
  CHECK(check(*newer).passed());
  CHECK(check(*newer).warning_count == 2);
}

TEST_CASE("every prefix of a model fails to load or fails the check") {
  const std::string bytes = wire_bytes(
      *model_with(step("x", "y") + "initializer { name: 'w' data_type: 1 float_data: 1 }"));
  for (std::size_t size = 0; size <= bytes.size(); ++size) {
    const auto model = parse(bytes.substr(0, size));
    CHECK((model && check(model->root()).passed()) == (size == bytes.size()));
  }
}

TEST_CASE("findings beyond the limit are counted, and warnings cannot hide an error") {
  const auto model = model_with(step("y", "") + step("y", "") + step("y", "") + step("nope", "y"));
  const CheckReport report = check(*model, {.max_findings = 1});
  CHECK((report.warning_count == 3 && report.error_count == 1));
  REQUIRE(report.findings.size() == 2);
  CHECK(report.findings[1].severity == Severity::error);
}

TEST_CASE("data files are checked, and their checksums on request") {
  const Scratch scratch;
  const auto with_checksum = [&](std::string_view checksum) {
    auto model = external_model("w.data");
    add_entry(*model->mutable_graph()->mutable_initializer(0), "checksum", checksum);
    return must(load(scratch.write("m.onnx", wire_bytes(*model))));
  };
  CHECK(contains(findings_of(*with_checksum("0")),
                 "error graph.initializer[0]: tensor 'w': data file 'w.data'"));
  CHECK(findings_of(*with_checksum("0"), {.skip_data_files = true}).empty());
  scratch.write("w.data", std::string(1'000'000, 'a'));
  CHECK(findings_of(*with_checksum("0")).empty());
  CHECK(contains(findings_of(*with_checksum("0"), {.verify_checksums = true}),
                 "the checksum says '0'"));
  CHECK(findings_of(*with_checksum("34AA973Cd4c4daa4f61eeb2bdbad27316534016f"),
                    {.verify_checksums = true})
            .empty());

  detail::Sha1 needs_another_block;
  needs_another_block.add("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq");
  CHECK(needs_another_block.finish() == "84983e441c3bd26ebaae4aa1f95129e5e54670f1");
}

}  // namespace
}  // namespace onnxwire::test
