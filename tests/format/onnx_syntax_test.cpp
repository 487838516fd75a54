#include "onnxwire/onnx_syntax.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "onnxwire/helper.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

constexpr std::string_view syntax_of_everything = R"(<
  ir_version: 10,
  opset_import: ["": 21, "local": 1],
  doc_string: "two
\"lines\" \\",
  metadata_props: ["key": "value"]
>
main (float[N, ?, 3] x, map(int64, seq(bool[])) "a/b", "float") => (optional(int8) y) <
  float[2] w = {0.1, -inf},
  string[2] s = {"a", ""},
  int64[1] far = ["location": "w.data", "offset": "8"],
  sparse_tensor(float16["2 * N"]) t
> {
  [first] t, "" = local.F:fast <i = -1, f = 2.0, l = [1.0, nan], e: ints = []> (x, "", w)
  = Op <t = uint8 {255}, u = int8[2] named = {-128, 1}, p = seq(float), s = ["a"]> ()
  y = If(t) <
    then_branch = inner () => (z) {
      z = Identity(x)
    }
  >
}

<
  domain: "local",
  overload: "fast"
>
F <i, f = 0.5> (a) => (b) <
  double b
> {
  b = Elu <alpha: float = @f, any = @i> (a)
}
)";

Document<GraphProto> graph_with_weight(const TensorProto& tensor) {
  Document<GraphProto> graph;
  graph->add_initializer(tensor);
  return graph;
}

std::string many_times(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("ONNX's syntax gives the fields that it names") {
  const auto graph = from_syntax<GraphProto>(R"(
    g (int64 k = {7}) => (bool[] y) <float[N, ?] v> { [n] y = a.b.Op:o <p = [1, 2]> (v, , k) })");
  CHECK(*graph == *from_text<GraphProto>(R"(
    name: "g"
    input { name: "k" type { tensor_type { elem_type: 7 shape {} } } }
    initializer { name: "k" data_type: 7 int64_data: 7 }
    output { name: "y" type { tensor_type { elem_type: 9 } } }
    value_info { name: "v" type { tensor_type { elem_type: 1 shape { dim { dim_param: "N" } dim {} } } } }
    node { name: "n" output: "y" domain: "a.b" op_type: "Op" overload: "o" input: ["v", "", "k"]
           attribute { name: "p" type: INTS ints: [1, 2] } })"));
}

TEST_CASE("ONNX's syntax prints as it was read") {
  CHECK(must(to_onnx_syntax(from_syntax(syntax_of_everything))) == syntax_of_everything);
  const auto model = from_syntax(syntax_of_everything);
  CHECK(*from_syntax<GraphProto>(must(to_onnx_syntax(model->graph()))) == model->graph());
  CHECK(*from_syntax<FunctionProto>(must(to_onnx_syntax(model->functions(0)))) ==
        model->functions(0));
}

TEST_CASE("an opaque type has a name, and perhaps a domain") {
  const auto graph = from_syntax<GraphProto>(
      "g (opaque() a, opaque(my.Random) b, seq(opaque(my.types, Random)) c) => () {}");
  CHECK(*graph == *from_text<GraphProto>(R"(
    name: "g"
    input { name: "a" type { opaque_type {} } }
    input { name: "b" type { opaque_type { name: "my.Random" } } }
    input { name: "c" type { sequence_type { elem_type {
              opaque_type { domain: "my.types" name: "Random" } } } } })"));
  CHECK(*from_syntax<GraphProto>(must(to_onnx_syntax(graph))) == *graph);
}

TEST_CASE("CRLF and a byte-order mark change nothing in ONNX's syntax") {
  std::string converted = "\xef\xbb\xbf# A comment.\r\n";
  for (const char c : syntax_of_everything) converted.append(c == '\n' ? "\r" : "").push_back(c);
  CHECK(*from_syntax(converted) == *from_syntax(syntax_of_everything));
  CHECK(from_syntax("<doc_string: \"a\r\nb\">\ng () => () {}")->doc_string() == "a\r\nb");
  check_fails(parse_onnx_syntax("\xef\xbb\xbfg () => () {\r\n  y = ?"), ErrorCode::malformed,
              "line 2, column 7");
}

TEST_CASE("weights of every type keep their bits in ONNX's syntax") {
  for (const EnumValue& type : enum_descriptor<TensorProto::DataType>().values) {
    if (element_bits(type.number) == 0) continue;
    INFO(type.name);
    Document<TensorProto> tensor;
    tensor->set_data_type(type.number);
    tensor->add_dims(64);
    std::string bytes(8 * static_cast<std::size_t>(element_bits(type.number)), '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      // With one bit always clear, no float is a NaN.
      bytes[i] = static_cast<char>(i * 37 & (type.number == TensorProto::BOOL ? 1U : 0xdfU));
    }
    tensor->set_raw_data(bytes);
    const std::string text = must(to_onnx_syntax(graph_with_weight(tensor)));
    const auto parsed = from_syntax<GraphProto>(text);
    CHECK(raw_bytes(parsed->initializer(0)) == bytes);
    CHECK(must(to_onnx_syntax(parsed)) == text);  // Now from the typed field.
  }
}

TEST_CASE("floats at the edges keep their bits in ONNX's syntax") {
  const auto round_trip = [](std::uint32_t bits) -> Result<std::string> {
    Document<TensorProto> tensor;
    tensor->set_data_type(TensorProto::FLOAT);
    std::string bytes;
    for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(bits >> shift);
    tensor->set_raw_data(bytes);
    Result<std::string> text = to_onnx_syntax(graph_with_weight(tensor));
    if (text) CHECK(raw_bytes(from_syntax<GraphProto>(*text)->initializer(0)) == bytes);
    return text;
  };
  CHECK(contains(must(round_trip(0x8000'0000)), "{-0}"));
  CHECK(contains(must(round_trip(0xffc0'0000)), "{-nan}"));
  CHECK(contains(must(round_trip(0x7f7f'ffff)), "{3.4028235e+38}"));
  CHECK(contains(must(round_trip(1)), "{1.40129846432481707092372958328991613128026194187651577"));
  // By way of a double, this one would come back as its neighbour.
  CHECK(contains(must(round_trip(0x15ae'43fd)), "{7.038531e-26}"));
  check_fails(round_trip(0x7fc0'0001), ErrorCode::invalid_model, "the payload of a NaN");
}

TEST_CASE("a tensor larger than a piece streams out in ONNX's syntax") {
  std::vector<std::int64_t> values(200'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 7 - static_cast<std::int64_t>(i);
  const auto graph =
      graph_with_weight(must(make_tensor("w", TensorProto::INT64, {200'000}, values)));
  std::string text;
  must(print_onnx_syntax(graph, [&](std::string_view piece) {
    CHECK(piece.size() < 100'000);
    return !text.append(piece).empty();
  }));
  CHECK(values_of<std::int64_t>(from_syntax<GraphProto>(text)->initializer(0)) == values);
  check_fails(print_onnx_syntax(graph, [](std::string_view) { return false; }),
              ErrorCode::cancelled, "cancelled");
  check_fails(print_onnx_syntax(graph, nullptr), ErrorCode::invalid_argument, "sink is empty");

  const std::string shortened = must(to_onnx_syntax(graph, {.shorten_to = 2}));
  CHECK(contains(shortened, "w = {7, 6, ... (199998 more)}"));
  check_fails(parse_onnx_syntax<GraphProto>(shortened), ErrorCode::malformed, "without shorten_to");
}

TEST_CASE("external data stays a reference in ONNX's syntax") {
  const Scratch scratch;
  scratch.write("w.data", std::string("12345678\0\0\x80\x3f\0\0\0\x40", 16));
  const std::string text = must(to_onnx_syntax(external_model("w.data")));
  CHECK(contains(text, R"(float[2] w = ["location": "w.data", "offset": "8"])"));
  const auto model = must(load_onnx_syntax(scratch.write("model.onnxtxt", text)));
  CHECK(values_of(first_weight(model)) == std::vector{1.0F, 2.0F});
}

TEST_CASE("strings in ONNX's syntax cannot steer a terminal") {
  for (const char* name : {"\x1b[2J\"\\", "a\rb", "\xff", "\xc2\x9b", "\xe2\x80\xae\xe2\x80\xac"}) {
    Document<GraphProto> graph;
    graph->set_name(name);
    const std::string text = must(to_onnx_syntax(graph));
    CHECK(text.starts_with("$\""));
    CHECK(std::all_of(text.begin(), text.end(), [](char c) { return c == '\n' || c >= ' '; }));
    CHECK(from_syntax<GraphProto>(text)->name() == name);
    const std::string verbatim = must(to_onnx_syntax(graph, {.verbatim = true}));
    CHECK(verbatim.starts_with('"'));
    CHECK(from_syntax<GraphProto>(verbatim)->name() == name);
  }
}

TEST_CASE("labels give way to what onnx.parser can read") {
  const auto graph = from_text<GraphProto>(R"(
    name: "g" input { name: "x" type { tensor_type {} } }
    node { op_type: "Op" doc_string: "gone"
           attribute { name: "a" g { name: "inf-loop" } }
           attribute { name: "t" t { name: "a/b" data_type: 7 int64_data: 1 } }
           attribute { name: "zero" type: INT } })");
  CHECK(must(to_onnx_syntax(graph)) == R"(g (x) => () {
  = Op() <
    a = _inf_loop () => () {
    },
    t = int64 {1},
    zero = 0
  >
}
)");
}

TEST_CASE("what ONNX's syntax cannot hold is refused") {
  const auto refused = [](const std::string& graph, const char* words, const char* path) {
    const Result<std::string> text = to_onnx_syntax(from_text("graph {" + graph + "}"));
    check_fails(text, ErrorCode::invalid_model, words);
    CHECK(text.error().field_path() == path);
  };
  const auto refused_attribute = [&](const std::string& fields, const char* words) {
    refused("node { op_type: 'Op' attribute { " + fields + " } }", words,
            "graph.node[0].attribute[0]");
  };
  refused("sparse_initializer {}", "a sparse tensor", "graph.sparse_initializer[0]");
  refused("input { type { opaque_type { name: 'a b' } } }", "needs an identifier",
          "graph.input[0].type.opaque_type.name");
  refused("initializer { data_type: 99 }", "elements of type 99", "graph.initializer[0]");
  refused("initializer { data_type: 1 segment {} }", "a segment", "graph.initializer[0]");
  refused("initializer { data_type: 1 data_location: 1 }", "no location", "graph.initializer[0]");
  refused("node { op_type: 'aten::add' }", "'aten::add' where", "graph.node[0].op_type");
  refused("node { op_type: 'Op' domain: 'a.' }", "'' where", "graph.node[0].domain");
  refused_attribute("name: 'a-b' i: 1", "'a-b' where it needs an identifier");
  refused_attribute("name: 'a'", "no type and no value");
  refused_attribute("name: 'a' sparse_tensor {}", "a sparse tensor");
  refused_attribute("name: 'a' tensors {}", "a list of tensors");
  check_fails(to_onnx_syntax(from_text("ir_version: 10")), ErrorCode::invalid_model, "no graph");
  check_fails(to_onnx_syntax(from_text("graph {} training_info {}")), ErrorCode::invalid_model,
              "training");
  check_fails(to_onnx_syntax(from_text("graph { initializer { data_type: 1 dims: 2 } }")),
              ErrorCode::invalid_tensor, "need 2 values");
  check_fails(to_onnx_syntax(Document<NodeProto>()), ErrorCode::invalid_argument,
              "not a NodeProto");
  check_fails(parse_onnx_syntax<TensorProto>("float {1}"), ErrorCode::invalid_argument,
              "not a TensorProto");
}

TEST_CASE("we read what onnx.printer writes and onnx.parser does not") {
  const auto graph = from_syntax<GraphProto>(R"(g () => () {
    = Op <g: graph = "a-b" () => () {}, t: tensor = int64 "c/d" {1}, f: float = 1.4013e-45,
          l: tensors = [int8 {1}, int8 {2}], p: type_protos = [float]> () })");
  const NodeProto& node = graph->node(0);
  CHECK(node.attribute(0).g().name() == "a-b");
  CHECK(node.attribute(1).t().name() == "c/d");
  CHECK(std::bit_cast<std::uint32_t>(node.attribute(2).f()) == 1);
  CHECK(node.attribute(3).tensors(1).int32_data(0) == 2);
  CHECK(node.attribute(4).type_protos_size() == 1);
}

TEST_CASE("faults in ONNX's syntax have a place and a cause") {
  const auto fault = [](std::string_view text, const char* words,
                        ErrorCode code = ErrorCode::malformed) {
    check_fails(parse_onnx_syntax(text), code, words);
  };
  fault("g (flot[2] x) => () {}", "line 1, column 4: expected a type, such as float or int64, not");
  fault("g (float[2 x) => () {}", "column 12: expected ',' or ']', not 'x'");
  fault("g () -> () {}", "expected '=>', not '-'");
  fault("g () => () {\n  y = Relu(x);\n}", "line 2, column 14: expected a node or '}', not ';'");
  fault("g () => () { y = Relu(a.b) }", "expected ',' or ')'");
  fault("<ir: 1> g () => () {}", "expected a key of a ModelProto (ir_version, opset_import,");
  fault("g () => () { = Op <a = []> () }", "an empty list needs a type");
  fault("g () => () { = Op <a = [1, 2.5]> () }", "expected an integer from");
  fault("g () => () { = Op <a: int = [1]> () }", "expected an integer from");
  fault("g () => () { = Op <a: real = 1> () }", "expected the type of an attribute");
  fault("g () => () { = Op <mode = linear> () }", "column 27: expected a number, a quoted string");
  fault("g () => () { = Op <mode = 'linear'> () }", "a string takes double quotes");
  fault("g () => () { = Op <a: tensor = float[2]> () }", "the tensor's values in braces");
  fault("g () => () { = Op <a: sparse_tensor = 1> () }", "cannot hold a sparse tensor");
  fault("g () => () <float[N] w = {1}> {}", "expected a number for the size of a tensor, not 'N'");
  fault("g () => () <float[] w = {1}> {}", "a scalar has no brackets");
  fault("g () => () <float w = {1e39}> {}", "a number that fits a float");
  fault("g () => () <float w = {0.01e-60}> {}", "a number that fits a float");
  fault("g () => () <float16 w = {0.5}> {}", "given by their bits");
  fault("g () => () <int32 w = {2147483648}> {}", "from -2147483648 to 2147483647");
  fault("g () => () <uint64 w = {-1}> {}", "from 0 to 18446744073709551615");
  fault("g () => () <int8[2] w = ...> {}", "onnx.printer left this tensor's values out");
  fault("g (\"x) => () {}", "column 4: this string has no closing quote", ErrorCode::truncated);
  check_fails(parse_onnx_syntax<GraphProto>("g () => () {} f"), ErrorCode::malformed,
              "expected the end of the text");

  const std::size_t graph_end = syntax_of_everything.find("}\n\n<");
  for (std::size_t size = 0; size <= graph_end; ++size) {
    CHECK_FALSE(parse_onnx_syntax(syntax_of_everything.substr(0, size)).has_value());
  }
}

TEST_CASE("other formats are told from ONNX's syntax") {
  const auto other = [](std::string_view text, const char* words) {
    check_fails(parse_onnx_syntax(text), ErrorCode::not_onnx, words);
  };
  other(wire_bytes(from_syntax(syntax_of_everything)), "it is binary");
  other("ir_version: 10", "read it with load_text");
  other(R"({"irVersion": "10"})", "JSON");
  other("\xff\xfe<", "UTF-16");
  for (const char* text : {"<ir_version: 10> g () => () {}", "graph1 (float x) => (y) {}"}) {
    check_fails(parse(borrow(std::string_view(text))), ErrorCode::not_onnx, "load_onnx_syntax");
    check_fails(parse_text(text), ErrorCode::not_onnx, "load_onnx_syntax");
  }
}

TEST_CASE("the limits hold for ONNX's syntax") {
  const auto nested_graphs = [](int levels) {
    return "g () => () {" + many_times("= If <b = g () => () {", levels) +
           many_times("}> ()", levels) + "}";
  };
  const auto nested_types = [](int levels) {
    return "g (" + many_times("seq(", levels) + "bool" + many_times(")", levels) + " x) => () {}";
  };
  for (const std::string& text : {nested_graphs(160), nested_types(240)}) {
    check_fails(parse_onnx_syntax(text), ErrorCode::too_deep, "max_depth");
    const auto model = must(parse_onnx_syntax(text, {.max_depth = highest_max_depth}));
    check_fails(to_onnx_syntax(model), ErrorCode::too_deep, "max_depth");
    CHECK(to_onnx_syntax(model, {.max_depth = highest_max_depth}).has_value());
  }
  for (const std::string& text : {nested_graphs(20'000), nested_types(20'000)}) {
    check_fails(parse_onnx_syntax(text, {.max_depth = highest_max_depth}), ErrorCode::too_deep,
                "line 1");
  }
  for (std::uint64_t limit = 0; limit < 2000; limit += 40) {
    check_fails(parse_onnx_syntax(syntax_of_everything, {.max_memory = limit}),
                ErrorCode::memory_limit, "max_memory");
  }
}

}  // namespace onnxwire::test
