#include "onnxwire/printable.hpp"

#include "onnxwire/text_format.hpp"
#include "support/catch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

/// What follows the equals sign.
std::string printed_value(const std::string& fields) {
  return printable_attribute(must(parse_text<AttributeProto>("name: 'a' " + fields))).substr(4);
}

std::string printed_scalar(TensorProto::DataType type, const std::string& fields) {
  return printed_value("t { data_type: " + std::to_string(int{type}) + " " + fields + " }");
}

std::string printed_type(std::string_view text) {
  return printable_type(must(parse_text<TypeProto>(text)));
}

TEST_CASE("a graph lists its signature and nodes, then its subgraphs depth first") {
  const auto graph = must(parse_text<GraphProto>(R"(
    name: "main"
    input { name: "x" type { tensor_type { elem_type: 1 shape {
      dim [{ dim_param: "N" }, {}, { dim_value: 0 }] } } } }
    input { name: "bias" }
    initializer [{ name: "bias" data_type: 1 }, { name: "w" data_type: 7 dims: [2, 3] }]
    node { op_type: "If" input: ["x", ""] output: ["y", "z"]
      attribute { name: "then" g { name: "a" node { op_type: "Op" attribute { g { name: "b" } } } } }
      attribute { name: "else" g { name: "c" input { name: "k" } initializer { name: "k" } } } }
    output [{ name: "y" }, { name: "z" }])"));
  CHECK(printable_graph(graph, "> ") == R"(> graph main (
>   %x[FLOAT, Nx?x0]
> ) optional inputs with matching initializers (
>   %bias[]
> ) initializers (
>   %w[INT64, 2x3]
> ) {
>   %y, %z = If[else = <graph c>, then = <graph a>](%x, %)
>   return %y, %z
> }

graph a {
  Op[ = <graph b>]()
  return
}

graph b {
  return
}

graph c ( ) optional inputs with matching initializers (
  %k[]
) {
  return
})");

  std::vector<const GraphProto*> subgraphs;
  CHECK(printable_node(graph->node(0), "\t", &subgraphs).starts_with("\t%y, %z = If["));
  REQUIRE(subgraphs.size() == 2);
  CHECK(subgraphs[1] == &graph->node(0).attribute(1).g());
  CHECK(printable_tensor_proto(graph->initializer(0)) == "%bias[FLOAT, scalar]");
}

TEST_CASE("attributes print as in Python") {
  CHECK(printed_value("f: 0.1") == "0.100000001490116");
  CHECK(printed_value("i: -3 type: FLOAT") == "-3");
  CHECK(printed_value("floats: [1, -inf, -nan]") == "[1, -inf, nan]");
  CHECK(printed_value(R"(strings: ["it's", "'\"\\", "\u00e9\u00a0"])") ==
        "[\"it's\", '\\'\"\\\\', '\xc3\xa9\\xa0']");
  CHECK(printed_value("s: '" + repeat("\\u00e9", 66) + "'") ==
        "'" + repeat("\xc3\xa9", 64) + "...<+len=2>'");
  CHECK(printed_value("t { dims: 1 }") == "<Tensor>");
  CHECK(printed_value("tensors {}") == "[<Tensor>, ...]");
  CHECK(printed_value("sparse_tensor {}") == "<Sparse Tensor>");
  CHECK(printed_value("sparse_tensors {}") == "[<Sparse Tensor>, ...]");
  CHECK(printed_value("graphs [{ name: 'p' }, { name: 'q' }]") == "[ <graph p>, <graph q> ]");
  CHECK(printed_value("type_protos { denotation: 'd' }") == "[ <Type Proto denotation: \"d\"\n> ]");
  CHECK(printed_value("") == "<Unknown>");
}

TEST_CASE("an attribute without a value shows its default or its reference") {
  CHECK(printed_value("type: INT") == "0");
  CHECK(printed_value("type: FLOAT") == "0");
  CHECK(printed_value("type: STRING") == "''");
  CHECK(printed_value("type: INTS") == "[]");
  CHECK(printed_value("type: INT ref_attr_name: 'axis'") == "@axis");
}

TEST_CASE("a scalar shows its value, however it is stored") {
  using T = TensorProto;
  CHECK(printed_scalar(T::FLOAT, "float_data: 0.1") == "<Scalar Tensor [0.10000000149011612]>");
  CHECK(printed_scalar(T::DOUBLE, "double_data: [1e16, 1e15, 1e-5]") ==
        "<Scalar Tensor [1e+16, 1000000000000000.0, 1e-05]>");
  CHECK(printed_scalar(T::STRING, R"(string_data: "\u00e9")") ==
        R"(<Scalar Tensor [b'\xc3\xa9']>)");
  CHECK(printed_scalar(T::FLOAT16, R"(raw_data: "\x00\x3e")") == "<Scalar Tensor [1.5]>");
  CHECK(printed_scalar(T::INT4, R"(raw_data: "\x0f")") == "<Scalar Tensor [-1]>");
  CHECK(printed_scalar(T::BOOL, R"(raw_data: "\1")") == "<Scalar Tensor [1]>");
  CHECK(printed_scalar(T::UINT64, "raw_data: '" + repeat("\\xff", 8) + "'") ==
        "<Scalar Tensor [18446744073709551615]>");
  CHECK(printed_scalar(T::COMPLEX64, R"(raw_data: "\0\0\x80\x3f\0\0\0\xc0")") ==
        "<Scalar Tensor [1.0, -2.0]>");
  CHECK(printed_scalar(T::FLOAT, "data_location: EXTERNAL") == "<Scalar Tensor, external>");
  CHECK(printed_scalar(T::FLOAT, "raw_data: 'abc'") == "<Scalar Tensor, invalid>");
  CHECK(printed_scalar(T::UNDEFINED, "") == "<Scalar Tensor, invalid>");
}

TEST_CASE("every kind of type is spelled out") {
  CHECK(printed_type("").empty());
  CHECK(printed_type("tensor_type { elem_type: 99 }") == "type 99");
  CHECK(printed_type("sparse_tensor_type { elem_type: 9 shape {} }") ==
        "sparse_tensor(BOOL, scalar)");
  CHECK(printed_type("opaque_type { domain: 'd' name: 'n' }") == "opaque(d, n)");
  CHECK(printed_type("optional_type { elem_type { sequence_type { elem_type { map_type {"
                     "key_type: 8 value_type { tensor_type { elem_type: 1 } } } } } } }") ==
        "optional(sequence(map(STRING, FLOAT)))");
}

TEST_CASE("no text from a model reaches the terminal unescaped") {
  const auto graph = must(parse_text<GraphProto>(R"(
    name: "\033" output { name: "\r" } initializer { name: "\377" }
    input { name: "\n" type { tensor_type { shape { dim { dim_param: "\u202e" } } } } }
    node { op_type: "\7" input: "\t" output: "\177"
      attribute [{ name: "\0" s: "\377\033\u2028" }, { ref_attr_name: "\b" }] })"));
  CHECK(printable_graph(graph) == R"(graph \x1b (
  %\n[UNDEFINED, \u202e]
) initializers (
  %\xff[UNDEFINED, scalar]
) {
  %\x7f = \x07[ = @\x08, \x00 = '\xff\x1b\u2028'](%\t)
  return %\r
})");
}

TEST_CASE("listings work at any depth") {
  constexpr std::size_t depth = 50'000;
  Document<GraphProto> outer;
  Document<TypeProto> type;
  GraphProto* graph = &*outer;
  TypeProto* element = &*type;
  for (std::size_t i = 0; i < depth; ++i) {
    graph = graph->add_node()->add_attribute()->mutable_g();
    element = element->mutable_sequence_type()->mutable_elem_type();
  }
  CHECK((printable_graph(outer) ==
         repeat("graph  {\n  [ = <graph >]()\n  return\n}\n\n", depth) + "graph  {\n  return\n}"));
  CHECK((printable_type(type) == repeat("sequence(", depth) + repeat(")", depth)));
}

}  // namespace
}  // namespace onnxwire::test
