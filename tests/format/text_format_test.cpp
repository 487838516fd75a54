#include "onnxwire/text_format.hpp"

#include <clocale>
#include <cmath>
#include <limits>
#include <sstream>

#include "onnxwire/save.hpp"
#include "onnxwire/schema.hpp"
#include "onnxwire/tensor_view.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

using namespace std::string_literals;

constexpr std::string_view small_model = R"(ir_version: 8
graph {
  node {
    input: "x"
    input: ""
    attribute {
      f: 0.25
      type: FLOAT
    }
  }
  initializer {
    dims: -1
    raw_data: "\000\377\n\"\'\\~"
    uint64_data: 18446744073709551615
  }
  input {
  }
}
)";

template <class Root = TensorProto>
std::string reprinted(std::string_view text) {
  return to_string(must(parse_text<Root>(text)));
}

std::string tensor_bytes_as_text(const std::string& bytes, const TextOptions& options = {}) {
  return to_string(must(parse<TensorProto>(bytes)), options);
}

template <class Root = TensorProto>
void check_malformed(std::string_view text, std::string_view words) {
  check_fails(parse_text<Root>(text), ErrorCode::malformed, words);
}

/// Two levels for each pair.
std::string nested_types(std::size_t pairs) {
  return repeat("sequence_type { elem_type {", pairs) + repeat("}}", pairs);
}

double parsed_double(const std::string& number) {
  return must(parse_text<TensorProto>("double_data: " + number))->double_data(0);
}

TEST_CASE("text parses to the fields it names, and prints the same again") {
  const auto model = must(parse_text(small_model));
  CHECK(model->ir_version() == 8);
  CHECK(model->graph().node(0).input_size() == 2);
  CHECK(model->graph().node(0).attribute(0).f() == 0.25F);
  CHECK(model->graph().node(0).attribute(0).type() == AttributeProto::FLOAT);
  CHECK(std::string(model->graph().initializer(0).raw_data()) == "\0\xff\n\"'\\~"s);
  CHECK(to_string(model) == small_model);
  CHECK(*must(parse(must(serialize(model)))) == *model);
  CHECK(reprinted<ModelProto>("").empty());
  CHECK(reprinted<OperatorSetProto>("operator { status: 1 }") ==
        "operator {\n  status: STABLE\n}\n");
}

TEST_CASE("messages, documents and enums print to streams") {
  auto id = must(parse_text<OperatorSetIdProto>("version: 0"));
  std::ostringstream out;
  out << id << *id << id->clone() << TensorProto::INT8 << ' ' << STABLE << ' '
      << static_cast<TensorProto::DataType>(99);
  CHECK(out.str() == repeat("version: 0\n", 3) + "INT8 STABLE 99");
  CHECK(out.good());
  CHECK(to_string(AttributeProto::GRAPHS) == "GRAPHS");
}

TEST_CASE("floats print with protoc's digits") {
  CHECK(reprinted("float_data: [0.1, 1e20, -0, 1234567, 1e-45, -inf, -nan]") ==
        "float_data: 0.1\nfloat_data: 1e+20\nfloat_data: -0\nfloat_data: 1234567\n"
        "float_data: 1.40129846e-45\nfloat_data: -inf\nfloat_data: nan\n");
  CHECK(reprinted("double_data: [1e15, 0.3333333333333333, 5e-324]") ==
        "double_data: 1e+15\ndouble_data: 0.33333333333333331\n"
        "double_data: 4.94065645841247e-324\n");
}

TEST_CASE("decimal numbers round to nearest, however they are spelled") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(parsed_double(".5") == 0.5);
  CHECK(parsed_double("2.f") == 2);
  CHECK(parsed_double("- 1E+2") == -100);
  CHECK(parsed_double("-Infinity") == -infinity);
  CHECK(std::isnan(parsed_double("NaN")));
  CHECK(parsed_double("1e99999999999999999999999") == infinity);
  CHECK(parsed_double("1e-99999999999999999999999") == 0);
  CHECK(parsed_double("0." + repeat("0", 20000) + "25e20001") == 2.5);
  CHECK(parsed_double("25" + repeat("0", 20000) + "e-20001") == 2.5);

  const std::string tie = "9007199254740993." + repeat("0", 1000);
  CHECK(parsed_double(tie) == 9007199254740992.0);
  CHECK(parsed_double(tie + "1") == 9007199254740994.0);
  CHECK(reprinted("float_data: [3.4028235e38, -3.4028236e38]") ==
        "float_data: 3.40282347e+38\nfloat_data: -inf\n");
}

TEST_CASE("the locale changes nothing") {
  const std::string before = std::setlocale(LC_ALL, nullptr);
  for (const char* name : {"", "de_DE.UTF-8", "German"}) {
    if (std::setlocale(LC_ALL, name) == nullptr) continue;
    CHECK(reprinted("double_data: 1234.5") == "double_data: 1234.5\n");
  }
  CHECK(std::setlocale(LC_ALL, before.c_str()) != nullptr);
}

TEST_CASE("text parses as people type it") {
  CHECK(reprinted("\xef\xbb\xbf# heading\r\ndims: [1, 0x10, 010] ; dims: [] dims:-2,\r\n"
                  "name: 'a\"' # half\n \"b\" segment: < begin: 1 > external_data [{}, <key:''>]"
                  "# no line break") ==
        "dims: 1\ndims: 16\ndims: 8\ndims: -2\nsegment {\n  begin: 1\n}\nname: \"a\\\"b\"\n"
        "external_data {\n}\nexternal_data {\n  key: \"\"\n}\n");
  CHECK(reprinted("data_type: -2147483648 int64_data: -9223372036854775808") ==
        "data_type: -2147483648\nint64_data: -9223372036854775808\n");

  const auto tensor = must(parse_text<TensorProto>(
      "name: '\\a\\?\\x4\\1011\\u00e9\xc3\xa9\\u20ac\\ud83d\\ude00\\U0001F600# '"));
  CHECK(std::string(tensor->name()) ==
        "\a?\4A1\xc3\xa9\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\xf0\x9f\x98\x80# ");
}

TEST_CASE("a text error gives the line, column, field and byte") {
  const auto model = parse_text("graph {\r\n  node {}\n  node { name: '\xc3\xa9' opt: 1 }\n}");
  check_fails(model, ErrorCode::malformed, "line 3, column 20: NodeProto has no field 'opt'");
  CHECK(std::string(model.error().field_path()) == "graph.node[1]");
  CHECK(model.error().offset() == 39U);
  check_malformed("\xef\xbb\xbf dims: 1 dims: [2, x]", "line 1, column 20");
  check_malformed("dims: 1 dims: [2, x]", "not 'x' (at dims[2]");
}

TEST_CASE("faulty text is refused with its cause") {
  check_malformed("dims 1", "expected ':', not '1'");
  check_malformed("dims: [1,]", "expected an integer");
  check_malformed("dims: [1 2]", "expected ',' or ']'");
  check_malformed("dims: 1.0", "not '1.0'");
  check_malformed("dims: 09", "not '09'");
  check_malformed("dims: 9223372036854775808", "to 9223372036854775807");
  check_malformed("data_type: 2147483648", "from -2147483648 to 2147483647");
  check_malformed("data_type: [1]", "takes one value, not a list");
  check_malformed("uint64_data: -0", "from 0 to 18446744073709551615, not '-'");
  for (const std::string number : {"0x10", "010", "1e", "1.2.3", ".", "f", "1,5"}) {
    check_malformed("float_data: " + number + " }", "line 1, column 1");
  }
  check_malformed("data_location: 2", "a value of TensorProto.DataLocation");
  check_malformed("name: x", "expected a quoted string");
  check_malformed("name: '' name: ''", "column 10: 'name' is given twice");
  check_malformed("name: 'a\n'", "column 7: this string has no closing quote");
  check_malformed("name: '\0'"s, "zero byte");
  for (const std::string escape : {"d", "400", "xg", "u12", "U00110000"}) {
    check_malformed("name: '\\" + escape + "'", "column 8: invalid escape");
  }
  check_malformed("segment: 'a'", "expected '{', not a string");
  check_malformed("segment < }", "a field name or '>'");
  check_malformed("dims: 1 \x1b", "not '\\x1b'");
  check_malformed<TypeProto>("map_type {} tensor_type {}", "and 'map_type' exclude each other");
}

TEST_CASE("text cut inside a message is truncated") {
  for (std::size_t size = small_model.find('{'); size < small_model.size() - 1; ++size) {
    CHECK_FALSE(parse_text(small_model.substr(0, size)));
  }
  check_fails(parse_text("graph { node {"), ErrorCode::truncated, "or '}', but the text ends");
  check_fails(parse_text("domain: 'a"), ErrorCode::truncated, "no closing quote");
}

TEST_CASE("input that is not text format is named") {
  const auto check_is = [](std::string_view input, std::string_view words) {
    check_fails(parse_text(input), ErrorCode::not_onnx, words);
  };
  check_is(must(serialize(must(parse_text(small_model)))).view(), "it is binary");
  check_is("\n#\x12\x01x", "it is binary");
  check_is("\xff\xfei\0r\0"s, "UTF-16");
  check_is("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "Git LFS");
  check_is("{\"irVersion\": 8}", "JSON");
  check_is("<ir_version: 8>", "ONNX's own textual syntax");
}

TEST_CASE("unknown fields print by number and parse back") {
  const std::string bytes = number_field(14, 5) + number_field(100, -1) + tag(2, 5) +
                            little_endian(1, 4) + tag(15, 1) + little_endian(0xab, 8) +
                            field(15, "") + field(536870911, "\xff");
  const std::string text = tensor_bytes_as_text(bytes);
  CHECK(text ==
        "14: 5\n100: 18446744073709551615\n2: 0x00000001\n15: 0x00000000000000ab\n15: \"\"\n"
        "536870911: \"\\377\"\n");
  CHECK(must(parse_text<TensorProto>(text))->unknown_fields() == bytes);

  check_malformed("14: 1", "by its name, 'data_location'");
  check_malformed("1: ''", "by its name, 'dims'");
  check_malformed("15: 0x1", "8 or 16 digits");
  check_malformed("15 1", "expected ':'");
  check_malformed("0: 1", "a field name or number");
  check_malformed("536870912: 1", "a field name or number");
}

TEST_CASE("an unknown field in braces is refused, and parses back when printed without a guess") {
  const std::string bytes = field(15, "hi");
  CHECK(tensor_bytes_as_text(bytes) == "15 {\n  13: 105\n}\n");
  CHECK(tensor_bytes_as_text(tag(15, 3) + number_field(13, 105) + tag(15, 4)) ==
        tensor_bytes_as_text(bytes));
  check_malformed(tensor_bytes_as_text(bytes), "guess_unknown_messages");

  const std::string exact = tensor_bytes_as_text(bytes, {.guess_unknown_messages = false});
  CHECK(exact == "15: \"hi\"\n");
  CHECK(must(parse_text<TensorProto>(exact))->unknown_fields() == bytes);
}

TEST_CASE("shortened text says what is left out, and does not parse back") {
  const auto tensor = must(parse_text<TensorProto>(
      "dims: [1, 2] int32_data: [1, 2, 3, 4, 5] name: 'whole' raw_data: 'abcdef'"));
  const std::string text = to_string(tensor, {.shorten_to = 2});
  CHECK(text ==
        "dims: 1\ndims: 2\nint32_data: 1\nint32_data: 2\nint32_data: ... (3 more)\n"
        "name: \"whole\"\nraw_data: \"ab\"... (4 more bytes)\n");
  check_malformed(text, "line 5, column 13: data was left out");
  check_malformed(text.substr(text.find("raw_data")), "data was left out");
}

TEST_CASE("printing streams in bounded pieces, and stops when the sink refuses") {
  const auto tensor = must(parse<TensorProto>(field(7, repeat("\x81\1", 50'000)) +
                                              field(9, std::string(500'000, '\1'))));
  std::string text;
  must(print_text(tensor, [&](std::string_view piece) {
    CHECK(piece.size() <= 512 << 10);
    text += piece;
    return true;
  }));
  CHECK((text ==
         repeat("int64_data: 129\n", 50'000) + "raw_data: \"" + repeat("\\001", 500'000) + "\"\n"));

  int calls = 0;
  check_fails(print_text(tensor, [&](std::string_view) { return ++calls < 2; }),
              ErrorCode::cancelled, "cancelled");
  CHECK(calls == 2);
  check_fails(print_text(tensor, Sink()), ErrorCode::invalid_argument, "sink");
}

TEST_CASE("text obeys the depth limit in both directions") {
  CHECK(parse_text<TypeProto>(nested_types(50)));
  check_fails(parse_text<TypeProto>(nested_types(50), {.max_depth = 99}), ErrorCode::too_deep,
              "99");
  check_fails(parse_text<TypeProto>(nested_types(100'000)), ErrorCode::too_deep, "max_depth");
  check_fails(parse_text("", {.max_depth = -1}), ErrorCode::invalid_argument, "max_depth");

  const auto deep = must(parse_text<TypeProto>(nested_types(250), {.max_depth = 500}));
  const std::string whole = to_string(deep, {.max_depth = 500});
  CHECK((*must(parse_text<TypeProto>(whole, {.max_depth = 500})) == *deep));
  CHECK(contains(to_string(deep, {.max_depth = 499}), "limit of 499"));
  CHECK(to_string(deep, {.max_depth = 501}).starts_with("<error: max_depth must be"));

  std::ostringstream out;
  out << deep;
  CHECK(out.fail());
  CHECK(out.str() == to_string(deep));
  CHECK(contains(out.str(), "{\n<error: messages nest deeper than the limit of 100"));
  check_malformed<TypeProto>(out.str(), "line 101, column 1");

  const std::string groups = repeat(tag(15, 3), 2) + repeat(tag(15, 4), 2);
  CHECK(tensor_bytes_as_text(groups, {.max_depth = 2}) == "15 {\n  15 {\n  }\n}\n");
  CHECK(tensor_bytes_as_text(groups, {.max_depth = 1}).starts_with("15 {\n<error"));
}

TEST_CASE("every memory budget gives the whole text or a refusal") {
  const std::string text =
      repeat("node { input: 'x' doc_string: 'y' 99: 'z' attribute { ints: [1, 2] } }", 40) +
      "name: '" + std::string(5000, 'n') + "'";
  const auto whole = must(parse_text<GraphProto>(text));
  int refusals = 0;
  for (std::uint64_t budget = 0; budget < 50'000; budget += 200) {
    const auto graph = parse_text<GraphProto>(text, {.max_memory = budget});
    if (graph) {
      CHECK(**graph == *whole);
    } else {
      check_fails(graph, ErrorCode::memory_limit, "max_memory");
      ++refusals;
    }
  }
  CHECK(refusals > 25);
  CHECK(refusals < 250);
}

TEST_CASE("load_text finds external data beside the file, and names the file in errors") {
  const Scratch folder;
  folder.write("sub/w.bin", float_bytes({1.5F}));
  const auto tensor = must(load_text<TensorProto>(folder.write(
      "sub/t.txt",
      "data_type: 1 data_location: EXTERNAL external_data { key: 'location' value: 'w.bin' }")));
  CHECK(must(must(view_tensor(tensor)).to_vector<float>()) == std::vector{1.5F});

  check_fails(load_text(folder.write("bad.txt", "graf {}")), ErrorCode::malformed,
              "bad.txt: line 1, column 1: ModelProto has no field 'graf'");
  check_fails(load_text(folder.write("empty.txt", "")), ErrorCode::not_onnx, "empty");
  check_fails(load_text(folder / "missing.txt"), ErrorCode::io, "missing.txt");
}

TEST_CASE("a file of blanks and comments is not a model") {
  const Scratch folder;
  for (const char* text : {"\n", " \t\r\n", "# to do", "\n# a\r\n\r\n# b\r\n", "\xef\xbb\xbf",
                           "\xef\xbb\xbf# to do\r\n", "\f\v"}) {
    INFO(text);
    const std::string path = folder.write("blank.txt", text);
    check_fails(load_text(path), ErrorCode::not_onnx, "blank.txt: it is empty");
    CHECK(*must(load_text<GraphProto>(path)) == *Document<GraphProto>());
    CHECK(*must(parse_text(text)) == *Document<ModelProto>());
  }
}

TEST_CASE("a guess takes long tags and wrapped lengths, as protoc's does") {
  const auto printed = [](const std::string& payload) {
    return to_string(*must(parse<NodeProto>(field(99, payload))));
  };
  CHECK(printed(tag(1, 0, 10) + varint(7)) == "99 {\n  1: 7\n}\n");
  CHECK(printed(tag(1, 2) + varint((std::uint64_t{1} << 32) + 1) + "~") == "99 {\n  1: \"~\"\n}\n");
  CHECK(printed(tag(1, 2) + varint(2) + "~") == "99: \"\\n\\002~\"\n");
  CHECK(printed(tag(1, 2)) == "99: \"\\n\"\n");
}

}  // namespace
}  // namespace onnxwire::test
