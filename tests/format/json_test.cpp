#include "onnxwire/json.hpp"

#include "support/models.hpp"

namespace onnxwire::test {

TEST_CASE("JSON has protobuf's forms") {
  const auto attribute = from_text<AttributeProto>(R"(
    name: "é\n" f: 0.1 i: -9223372036854775808 s: "\xfb\xff" floats: [nan, -inf, -0, 1e-45, 7.038531e-26]
    t { data_type: 1 uint64_data: 18446744073709551615 } g {} type: SPARSE_TENSOR ref_attr_name: "")");
  const std::string text = must(to_json(attribute, {.camel_case = true, .compact = true}));
  CHECK(
      text.starts_with(R"({"name": "é\n", "f": 0.1, "i": "-9223372036854775808", "s": "+/8=", )"
                       R"("t": {"dataType": 1, "uint64Data": ["18446744073709551615"]}, "g": {}, )"
                       R"("floats": ["NaN", "-Infinity", -0.0, 1.4013e-45, )"));
  CHECK(text.ends_with(R"(], "type": "SPARSE_TENSOR", "refAttrName": ""})"
                       "\n"));
  CHECK(*must(parse_json<AttributeProto>(text)) == *attribute);
  CHECK(must(to_json(from_text<NodeProto>("input: 'x' op_type: 'Relu'"))) ==
        "{\n  \"input\": [\n    \"x\"\n  ],\n  \"op_type\": \"Relu\"\n}\n");
}

TEST_CASE("JSON is read as people and programs write it") {
  const auto expected = from_text<AttributeProto>(
      R"(name: "\U0001d11e/" f: 1.5 s: "\xfb\xff" ints: [100, 100, 100] type: INT)");
  for (
      const char* text :
      {R"({"name": "\ud834\udd1e\/", "f": "1.5", "s": "-_8", "ints": [100, "100", 1e2], "type": 2})",
       "\xef\xbb\xbf{\r\n\"type\":\"INT\",\r\n\"t\":null,\"docString\":null,\"floats\":[],\"name\":"
       "\"𝄞/\",\"f\":15e-1,"
       "\"s\":\"+/\\n8=\",\"ints\":[\"1.0e2\",100.0,100]}\r\n"}) {
    CHECK(*must(parse_json<AttributeProto>(text)) == *expected);
  }
}

TEST_CASE("every ASCII character comes back, at every place in a string") {
  for (std::size_t at = 0; at < 18; ++at) {
    for (char c = 0; c <= '~'; ++c) {
      Document<NodeProto> node;
      node->set_name(std::string(17, 'a').insert(at, 1, static_cast<char>(c + 1)));
      const std::string text = must(to_json(node, {.compact = true}));
      if (contains(text, "\x7f") || *must(parse_json<NodeProto>(text)) != *node) FAIL(text);
    }
  }
  CHECK(must(parse_json<NodeProto>("{\"name\": \"\x7f\"}"))->name() == "\x7f");
}

TEST_CASE("bytes of every length come back through base64") {
  for (const std::size_t size : {0U, 1U, 2U, 3U, 4U, 49'151U, 49'153U, 200'000U}) {
    std::string bytes(size, '\0');
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i * 7 + i / 256);
    Document<TensorProto> tensor;
    tensor->set_raw_data(bytes);
    CHECK(*must(parse_json<TensorProto>(must(to_json(tensor)))) == *tensor);
  }
}

TEST_CASE("bad JSON is refused with its place") {
  const auto refused = [](std::string_view text, std::string_view words,
                          ErrorCode code = ErrorCode::malformed) {
    check_fails(parse_json(text), code, words);
  };
  refused("{\n \"graph\": {\"nod\": []}}",
          "line 2, column 12: GraphProto has no field 'nod'; did you mean 'node'?");
  refused(R"({"graph": {"node": [{}, {"input": ["a", 1]}]}})", "graph.node[1].input[1]");
  refused(R"({"irVersion": 1, "ir_version": 1})", "given twice");
  refused(R"({"irVersion": 1.5})", "expected an integer");
  refused(R"({"irVersion": "9223372036854775808"})", "expected an integer");
  refused(R"({"irVersion": 9007199254740993.0})", "expected an integer");
  refused(R"({"irVersion": 1,})", "expected a string, not '}'");
  refused(R"({"irVersion": 01})", "expected ',' or '}'");
  refused(R"({} {})", "expected the end");
  refused(R"({"domain": "\ud800x"})", "surrogate");
  refused("{\"domain\": \"\xff\"}", "not UTF-8");
  refused(R"({"domain": "a)", "ends inside", ErrorCode::truncated);
  refused("", "the text ends", ErrorCode::truncated);
  refused("\x08\x0a\x12", "it is binary", ErrorCode::not_onnx);
  const auto attribute = [](const std::string& members) {
    return R"({"graph": {"node": [{"attribute": [{)" + members + "}]}]}}";
  };
  refused(attribute(R"("f": 1e39)"), "too large for a float");
  refused(attribute(R"("f": NaN)"), "expected a number, not 'NaN'");
  refused(attribute(R"("s": "a b")"), "base64");
  refused(attribute(R"("type": 99)"), "a value of AttributeProto.AttributeType");
  refused(attribute(R"("tp": {"tensorType": {}, "mapType": {}})"), "exclude each other");
}

TEST_CASE("JSON keeps to the limits") {
  const auto nested = [](int depth) {
    std::string text;
    for (int i = 0; i < depth; ++i)
      text += i % 2 == 0 ? R"({"sequenceType": )" : R"({"elemType": )";
    return text + "{}" + std::string(static_cast<std::size_t>(depth), '}');
  };
  const auto deepest = must(parse_json<TypeProto>(nested(100)));
  CHECK(to_json(deepest).has_value());
  check_fails(to_json(deepest, {.max_depth = 99}), ErrorCode::too_deep, "max_depth");
  check_fails(parse_json<TypeProto>(nested(101)), ErrorCode::too_deep, "max_depth");
  std::string nodes = R"({"node": [{})";
  for (int i = 0; i < 10'000; ++i) nodes += ",{}";
  check_fails(parse_json<GraphProto>(nodes + "]}", {.max_memory = 100'000}),
              ErrorCode::memory_limit, "max_memory");
}

TEST_CASE("what JSON cannot hold is not lost unasked") {
  check_fails(to_json(from_text(R"(graph { name: "\xff" })")), ErrorCode::invalid_model,
              "not UTF-8");
  const auto no_output = [](std::string_view /*piece*/) { return false; };
  check_fails(print_json(*Document<ModelProto>(), no_output), ErrorCode::cancelled, "cancelled");
  const auto newer = from_text("graph { 30: 1 }");
  check_fails(to_json(newer), ErrorCode::invalid_model, "drop_unknown_fields");
  CHECK(must(to_json(newer, {.compact = true, .drop_unknown_fields = true})) ==
        "{\"graph\": {}}\n");
}

}  // namespace onnxwire::test
