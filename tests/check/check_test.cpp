#include <numeric>

#include "base/sha1.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

std::string declared(const std::string& field, const std::string& name,
                     const std::string& type = "elem_type: 1") {
  return " " + field + " { name: '" + name + "' type { tensor_type { " + type + " } } } ";
}

/// A model that returns its input `x`, and `graph` and `rest` added.
Document<ModelProto> model_with(const std::string& graph, const std::string& rest = "") {
  return from_text("ir_version: 10 opset_import { version: 21 } " + rest + " graph { name: 'g' " +
                   declared("input", "x") + graph + declared("output", "x") + " }");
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
  return "node { op_type: 'Op' input: 'x' attribute { name: 'a' " + attribute + " } }";
}
std::string with_subgraph(const std::string& graph) {
  return with_attribute("type: GRAPH g { name: 's' " + graph + " }");
}
std::string step(const std::string& input, const std::string& output) {
  return "node { op_type: 'Op' input: '" + input + "' output: '" + output + "' } ";
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::string function_calling(const std::string& name, const std::string& called) {
  return "functions { name: '" + name +
         "' opset_import { version: 21 } node { output: '' op_type: '" + called +
         "' } output: 'o' node { op_type: 'Op' output: 'o' } } ";
}

TEST_CASE("sound models have no findings") {
  const std::string graphs[] = {
      step("x", "y") + step("y", "") + step("", ""),
      "node { op_type: 'Op' domain: 'ai.onnx' input: 'x' }",
      "initializer { name: 'x' data_type: 1 float_data: 1 }",
      step("x", "y") + with_subgraph("input { name: 'x' } " + step("y", "z")) +
          with_subgraph(step("x", "z")) + step("x", "z"),
      with_attribute("type: INT") + with_attribute("type: INTS"),
  };
  for (const std::string& graph : graphs) CHECK(findings_of(*model_with(graph)).empty());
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
      {"node { op_type: 'Op' domain: 'com.example' input: 'x' }", "",
       "error graph.node[0].domain: the domain 'com.example' is not imported"},
      {"node { input: 'x' }", "", "error graph.node[0]: the node has no op_type"},
      {repeated("node { op_type: 'A' name: 'n' input: 'x' } ", 3), "",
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
      {with_attribute("i: 1"), "", "error graph.node[0].attribute[0]: attribute 'a' has no type"},
      {with_attribute("type: INT ref_attr_name: 'r'"), "",
       "warning graph.node[0].attribute[0]: attribute 'a' has a ref_attr_name"},
      {with_attribute("type: INT } attribute { name: 'a' type: INT"), "",
       "error graph.node[0].attribute[1]: duplicate attribute name 'a'"},
      {"", "opset_import { domain: 'ai.onnx' version: 21 }",
       "warning opset_import[1]: duplicate import"},
      {"", function_calling("F", "G") + function_calling("G", "H") + function_calling("H", "G"),
       "warning functions[1]: the function 'G' is recursive"},
      {"node { op_type: 'F' output: 'y' }", function_calling("F", "F"),
       "error functions[0]: the function 'F' is recursive"},
      {"node { op_type: 'F' input: 'x' output: 'y' }", function_calling("F", "Op"),
       "error graph.node[0]: the number of inputs is 1, but the function 'F' has 0"},
      {"", "functions { name: 'F' input: 'i' output: 'i' }",
       "warning functions[0].output[0]: the output 'i' is an input"},
      {with_subgraph("output { name: 'x' }"), "",
       "error graph.node[0].attribute[0].g.output[0]: the output 'x' is a value of an enclosing"},
      {with_subgraph(step("a", "b") + step("x", "a")), "",
       "error graph.node[0].attribute[0].g.node[0].input[0]: 'a' is used before node 1"},
      {"initializer { name: 'x' data_type: 11 double_data: 1 }", "",
       "error graph.input[0]: the input 'x' disagrees with its initializer: the element type is "
       "FLOAT, not DOUBLE"},
      {step("x", "y") + declared("value_info", "y", ""), "",
       "error graph.value_info[0]: the value 'y' has no element type"},
      {declared("value_info", "x", "elem_type: 7"), "",
       "warning graph.value_info[0]: the value 'x' disagrees with another declaration"},
      {repeated("node { op_type: 'Op' domain: 'ai.onnx.ml' input: 'x' } ", 2), "",
       "warning graph.node[0].domain: the domain 'ai.onnx.ml' is not imported: the model has no "
       "opset_import for it (and in 1 more place)"},
      {repeated(step("u", ""), 3) + with_subgraph(step("u", "")), "",
       "error graph.node[0].input[0]: 'u' is undefined: no input, initializer or node gives it "
       "(and in 3 more places)"},
      {step("c", "d") + step("b", "c") + step("a", "b") + step("x", "a"), "",
       "warning graph.node[0].input[0]: 'c' is used before node 1"},
      {"node { op_type: 'Op' input: 'b' output: 'a' } node { op_type: 'Op' input: ['a', 'c'] "
       "output: 'b' } " +
           step("b", "c"),
       "", "error graph.node[0]: the node depends on its own output"},
      {"", function_calling("F", "Op") + function_calling("F", "Op"),
       "warning functions[1]: duplicate function"},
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
  const auto model =
      model_with(repeated("initializer { data_type: 1 dims: 0 } ", 3) + step("nope", "y"));
  const CheckReport report = check(*model, {.max_findings = 1});
  CHECK((report.warning_count == 3 && report.error_count == 1));
  REQUIRE(report.findings.size() == 2);
  CHECK(report.findings[1].severity == Severity::error);
}

TEST_CASE("a name that hides an outer one is one finding, even if it is read too early") {
  const std::string middle = with_subgraph(step("v", "")) + step("x", "v");
  CHECK(findings_of(*model_with(step("x", "v") + with_subgraph(middle))) ==
        "error graph.node[1].attribute[0].g.node[1].output[0]: 'v' is defined twice: here and in "
        "an enclosing graph\n");
}

/// Initializers of `count` INT64s at each offset of `w.data`, as the indices of sparse ones.
std::string sparse_over(const std::vector<int>& offsets, int count, int dense_size) {
  const auto range = [&](const char* type, int offset) {
    return "data_type: " + std::string(type) + " dims: " + std::to_string(count) +
           " data_location: EXTERNAL external_data [{ key: 'location' value: 'w.data' }, { key: "
           "'offset' value: '" +
           std::to_string(offset) + "' }]";
  };
  std::string text;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    text += "sparse_initializer { dims: " + std::to_string(dense_size) + " values { name: 's" +
            std::to_string(dense_size) + "_" + std::to_string(i) + "' " + range("2", 0) +
            " } indices { " + range("7", offsets[i]) + " } } ";
  }
  return text;
}

TEST_CASE("shared sparse indices are read once, and overlapping ones within a bound") {
  const Scratch scratch;
  constexpr int count = 1 << 16;
  std::vector<int> ascending(count + 100);
  std::iota(ascending.begin(), ascending.end(), 0);
  scratch.write("w.data", must(encode_elements(TensorProto::INT64, ascending)).view());
  const auto findings_for = [&](const std::string& graph) {
    const std::string lines =
        findings_of(*must(load(scratch.write("m.onnx", wire_bytes(*model_with(graph))))));
    CHECK(lines.starts_with("warning graph.sparse_initializer[0]: ONNX Runtime reads only dense"));
    return lines.substr(lines.find('\n') + 1);
  };

  // So many readings would spend the budget. The last tensor is too small for the same indices.
  CHECK(findings_for(sparse_over(std::vector(100, 0), count, count) + sparse_over({0}, count, 9)) ==
        "error graph.sparse_initializer[100]: sparse tensor 's9_0': the index 65535 of value 65535 "
        "is out of range for a size of 9\n");
  std::vector<int> offsets(100);
  for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = 8 * static_cast<int>(i);
  CHECK(findings_for(sparse_over(offsets, count, 2 * count)) ==
        "warning graph.sparse_initializer[40]: sparse tensor 's131072_40': its indices are not "
        "checked, as they overlap those of too many others (and in 59 more places)\n");
}

TEST_CASE("sparse coordinates are checked for range and order") {
  const auto with_coordinates = [](const std::string& numbers) {
    return findings_of(
        *model_with("sparse_initializer { dims: [2, 3] values { name: 's' data_type: 1 dims: 2 "
                    "float_data: [1, 2] } indices { data_type: 7 dims: [2, 2] int64_data: [" +
                    numbers + "] } }"));
  };
  CHECK(with_coordinates("0, 2, 1, 0").empty());
  CHECK(contains(with_coordinates("1, 0, 0, 2"), "not in ascending order"));
  CHECK(contains(with_coordinates("1, 2, 1, 1"), "not in ascending order"));
  CHECK(contains(with_coordinates("1, 1, 1, 1"), "a position twice"));
  CHECK(contains(with_coordinates("0, 2, 2, 0"),
                 "the index 2 of value 1 is out of range for a size of 2"));
  CHECK(contains(with_coordinates("0, -1, 1, 0"), "the index -1 of value 0 is out of range"));
}

TEST_CASE("a data file has one finding, however many tensors it fails") {
  const Scratch scratch;
  auto model = model_with("");
  for (const char* location : {"w.data", "./w.data", "other.data", "w.data"}) {
    TensorProto& tensor = *model->mutable_graph()->add_initializer();
    tensor.copy_from(first_weight(*external_model(location)));
    tensor.set_name("w" + std::to_string(model->graph().initializer_size()));
    add_entry(tensor, "prepacked_0", "key|0;8;0");
    add_entry(tensor, "checksum", "0");
  }
  const auto report = [&](const CheckOptions& options = {}) {
    return check(*must(load(scratch.write("m.onnx", wire_bytes(*model)))), options);
  };
  CHECK(check(*model).error_count == 1);  // It has no folder.
  CHECK(report().error_count == 2);
  scratch.write("other.data", std::string(16, 'a'));
  scratch.write("w.data", "short");
  REQUIRE(report().findings.size() == 1);
  CHECK(report().findings[0].message.ends_with("(and in 2 more places)"));
  scratch.write("w.data", std::string(16, 'a'));
  CHECK(report().findings.empty());
  CHECK(report({.verify_checksums = true}).error_count == 2);

  model->mutable_graph()->mutable_initializer(0)->set_raw_data("12345678");
  model->mutable_graph()->mutable_initializer(0)->set_data_location(TensorProto::EXTERNAL);
  CHECK(contains(findings_of(*model, {.skip_data_files = true}),
                 "it is external, but also has raw_data"));
}

TEST_CASE("external data that only we can read is a warning") {
  const auto findings_for = [](const std::string& graph) {
    return findings_of(*model_with(graph), {.skip_data_files = true});
  };
  const auto stored_in = [](const std::string& location) {
    return "{ name: 'w' data_type: 1 dims: 1 data_location: 1 external_data { key: 'location' "
           "value: '" +
           location + "' } }";
  };
  CHECK(findings_for("initializer " + stored_in("d/w")).empty());
  CHECK(contains(findings_for("initializer " + stored_in("d\\\\w")), "backslash"));
  CHECK(contains(findings_for("initializer " + stored_in("d/../w")), "two dots"));
  CHECK(contains(findings_for(with_attribute("type: TENSOR t " + stored_in("w"))), "only dense"));
  CHECK(contains(findings_for("sparse_initializer { dims: 2 values " + stored_in("w") + " }"),
                 "only dense"));
}

TEST_CASE("data files are checked, and their checksums on request") {
  const Scratch scratch;
  const auto with_checksum = [&](std::string_view checksum) {
    auto model = external_model("w.data");
    model->mutable_graph()->merge_from(*from_text<GraphProto>(declared("output", "w")));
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
