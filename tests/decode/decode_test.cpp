// Values, errors and limits in decoding. tests/reference compares all of it with libprotobuf.
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/random_wire.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

std::string nested_sequences(int levels) {
  std::string bytes;
  while (levels-- > 0) bytes = field(5, bytes);
  return bytes;
}

TEST_CASE("canonical input comes back byte for byte, and any other settles in one pass") {
  RandomWire canonical(1, Style::canonical);
  RandomWire eccentric(2, Style::eccentric);
  for (const Descriptor& type : all_descriptors()) {
    for (int round = 0; round < 15; ++round) {
      const std::string plain = canonical.message(type);
      REQUIRE((wire_bytes(*must(parse(type, plain))) == plain));

      const auto odd = must(parse(type, eccentric.message(type)));
      REQUIRE((*must(parse(type, wire_bytes(*odd))) == *odd));
      REQUIRE((wire_bytes(*odd->clone()) == wire_bytes(*odd)));
    }
  }
}

TEST_CASE("absent differs from empty and from zero") {
  const auto absent = must(parse<AttributeProto>(std::string()));
  CHECK_FALSE((absent->has_name() || absent->has_i() || absent->has_t() || absent->has_s()));
  CHECK(absent->name().empty());
  CHECK(absent->g().node().empty());
  CHECK(absent->tp().tensor_type().shape().dim_size() == 0);

  const auto zero =
      must(parse<AttributeProto>(field(1, "") + number_field(3, 0) + field(4, "") + field(5, "")));
  CHECK((zero->has_name() && zero->has_i() && zero->has_t() && zero->has_s()));
  CHECK_FALSE((*zero == *absent));
}

TEST_CASE("a field that comes twice is replaced, merged or extended") {
  const auto tensor = must(
      parse<TensorProto>(field(8, "old") + number_field(1, 2) + field(3, number_field(1, 5)) +
                         field(1, "\x03\x04") + field(8, "new") + field(3, number_field(2, 6)) +
                         field(4, float_bytes({1})) + tag(4, 5) + float_bytes({2})));
  CHECK((*tensor ==
         *from_text<TensorProto>(
             R"(name: "new" dims: [2, 3, 4] segment { begin: 5 end: 6 } float_data: [1, 2])")));
}

TEST_CASE("the last member of a oneof wins, and starts afresh") {
  const auto type =
      must(parse<TypeProto>(field(1, number_field(1, 7)) + field(4, "") + field(1, field(2, ""))));
  CHECK(type->value_case() == TypeProto::kTensorType);
  CHECK_FALSE(type->has_sequence_type());
  CHECK_FALSE(type->tensor_type().has_elem_type());
  CHECK(type->tensor_type().has_shape());
}

TEST_CASE("unknown fields are kept in order, in their shortest form") {
  const std::string group = tag(50, 3) + number_field(1, 2) + tag(50, 4);
  const auto attribute =
      must(parse<AttributeProto>(tag(99, 0, 4) + varint(1, 3) + number_field(20, 2) +
                                 number_field(20, 0x100'0000'0063) + group + number_field(1, 5)));
  CHECK(attribute->type() == AttributeProto::INT);
  CHECK(attribute->unknown_fields() ==
        number_field(99, 1) + number_field(20, 0x63) + group + number_field(1, 5));
}

TEST_CASE("strings and weights view the input, at any alignment") {
  for (std::size_t shift = 0; shift < 8; ++shift) {
    const std::string input = field(8, repeat("n", shift + 1)) + field(4, float_bytes({1, 2, 3})) +
                              field(9, repeat("r", 5000));
    const auto tensor = must(parse<TensorProto>(borrow(input)));
    CHECK(is_within(tensor->name(), input));
    CHECK(is_within(tensor->raw_data(), input));
    CHECK(tensor->float_data(2) == 3);
    CHECK(std::vector<float>(tensor->float_data().begin(), tensor->float_data().end()) ==
          std::vector<float>{1, 2, 3});
    CHECK(reinterpret_cast<std::uintptr_t>(tensor->float_data().data()) % alignof(float) == 0);
    CHECK(tensor->float_data().data()[1] == 2);
  }
}

TEST_CASE("every way to read one float reads it in place") {
  std::string input = field(8, "n") + field(4, float_bytes({1, 2, 3}));
  const auto tensor = must(parse<TensorProto>(borrow(input)));
  const auto ends = [floats = tensor->float_data()] {
    return std::vector{floats.front(), floats.at(0), floats.rend()[-1], floats.back(),
                       *floats.rbegin()};
  };
  CHECK(ends() == std::vector<float>{1, 1, 1, 3, 3});
  if (std::endian::native != std::endian::little) return;
  // Only a reader that made no copy sees this.
  float_bytes({4, 5, 6}).copy(&input[5], 12);
  CHECK(ends() == std::vector<float>{4, 4, 4, 6, 6});
}

TEST_CASE("large packed varints load in little memory, and read by index") {
  std::string payload;
  for (std::int64_t i = 0; i < 50'000; ++i) payload += varint(static_cast<std::uint64_t>(i - 9));
  const auto tensor =
      must(parse<TensorProto>(field(5, payload) + field(7, payload), {.max_memory = 2000}));
  REQUIRE(tensor->int32_data_size() == 50'000);
  int wrong = 0;
  for (int i = 0; i < 50'000; ++i)
    wrong += tensor->int32_data(i) != i - 9 || tensor->int64_data(i) != i - 9 ? 1 : 0;
  CHECK(wrong == 0);
}

TEST_CASE("an error gives its cause, byte offset and field path") {
  const std::string attributes = field(5, "") + field(5, field(5, "\x0f"));
  const std::string input = field(7, repeat(field(1, ""), 12) + field(1, attributes));
  const auto result = parse(input);
  check_fails(result, ErrorCode::malformed, "wire type");
  CHECK(result.error().field_path() == "graph.node[12].attribute[1].t");
  CHECK(result.error().offset() == input.size() - 1);
  CHECK(contains(result.error().message(), "(at graph.node[12].attribute[1].t, byte 34)"));
}

TEST_CASE("each kind of bad encoding is named") {
  const std::pair<std::string, const char*> cases[] = {
      {tag(0, 2) + varint(0), "number 0"},
      {tag(1, 0, 6) + varint(0), "tag is longer"},
      {tag(2, 0) + varint(0, 11), "varint is longer"},
      {tag(8, 2) + varint(0, 6), "length has too many"},
      {tag(9, 4), "never began"},
      {tag(9, 3), "never ends"},
      {tag(9, 3) + tag(10, 4), "another number"},
      {field(4, "\1\2\3"), "partial"},
      {field(5, "\x80"), "partial"},
      {field(3, tag(7, 2) + varint(9)), "past the end of its message"},
  };
  for (const auto& [input, cause] : cases)
    check_fails(parse<TensorProto>(input), ErrorCode::malformed, cause);
}

TEST_CASE("a truncated input names the innermost field and the missing bytes") {
  const std::string whole =
      field(7, field(5, "") + field(5, field(9, repeat("x", 300))) + field(12, ""));
  const auto result = parse(whole.substr(0, whole.size() - 102));
  check_fails(result, ErrorCode::truncated, "at least 102 more are missing");
  CHECK(result.error().field_path() == "graph.initializer[1].raw_data");
  check_fails(parse(tag(7, 2) + varint(0x7'ffff'ffff)), ErrorCode::truncated, "34359738367");
}

TEST_CASE("nesting is limited, and the limit can be set") {
  CHECK(parse<SequenceProto>(nested_sequences(100)).has_value());
  check_fails(parse<SequenceProto>(nested_sequences(101)), ErrorCode::too_deep,
              "100 levels; raise max_depth");
  CHECK(parse<SequenceProto>(nested_sequences(101), {.max_depth = 101}).has_value());
  check_fails(parse(field(7, field(1, "")), {.max_depth = 1}), ErrorCode::too_deep,
              "graph.node[0]");
  check_fails(parse(repeat(tag(9, 3), 100'000)), ErrorCode::too_deep, "max_depth");
  check_fails(parse(std::string(), {.max_depth = 501}), ErrorCode::invalid_argument,
              "from 0 to 500");
}

TEST_CASE("the default budget is 16 MiB plus 32 times the input") {
  const std::string input = field(7, field(1, repeat(field(5, ""), 2'000'000)));
  check_fails(parse(borrow(input)), ErrorCode::memory_limit,
              std::to_string((16 << 20) + 32 * input.size()) + " bytes; raise max_memory");
}

TEST_CASE("a short run reserves room for itself alone, whatever follows it") {
  const std::string elements[] = {number_field(8, 1), tag(7, 5) + float_bytes({1}), field(9, "s")};
  for (const std::string& element : elements) {
    const std::string lookalike = field(13, repeat(element, 100'000));
    const std::string input = repeat(repeat(element, 10) + number_field(3, 1), 20) + lookalike;
    const auto attribute = must(parse<AttributeProto>(borrow(input), {.max_memory = 20'000}));
    CHECK(attribute->ints_size() + attribute->floats_size() + attribute->strings_size() == 200);
  }
}

TEST_CASE("numbers read the same packed or not, however many there are") {
  for (int count = 0; count < 20; ++count) {
    std::string packed, unpacked;
    for (int i = 0; i < count; ++i) {
      const std::int64_t value = (i % 3 - 1) * (std::int64_t{1} << (3 * i));
      packed += varint(static_cast<std::uint64_t>(value));
      unpacked += number_field(1, value);
    }
    CHECK((wire_bytes(*must(parse<TensorProto>(field(1, packed) + field(1, packed)))) ==
           unpacked + unpacked));
    check_fails(parse<TensorProto>(field(1, packed + "\x80")), ErrorCode::malformed, "partial");
  }
}

#if defined(__aarch64__) && defined(__linux__)
TEST_CASE("an input whose address has a tag in its top byte is read in place") {
  const std::string input = field(1, "x") + field(3, "name") + number_field(99, 1);
  const std::uintptr_t tagged = reinterpret_cast<std::uintptr_t>(input.data()) | 0x2aULL << 56;
  const auto node =
      must(parse<NodeProto>(borrow(reinterpret_cast<const void*>(tagged), input.size())));
  CHECK(reinterpret_cast<std::uintptr_t>(node->name().data()) == tagged + 5);
  CHECK(node->input(0) == "x");
  CHECK((wire_bytes(*node) == input));
  CHECK((wire_bytes(*node->clone()) == input));
}
#endif

TEST_CASE("running out of budget at any allocation is an error, and never a misread") {
  RandomWire random(3, Style::eccentric);
  for (const Descriptor* type :
       {&GraphProto::descriptor(), &AttributeProto::descriptor(), &TensorProto::descriptor()}) {
    std::string input;
    while (input.size() < 1500) input += random.message(*type, 2);
    const auto expected = must(parse(*type, input));
    for (std::uint64_t budget = 0;; budget += 24) {
      const auto result = parse(*type, borrow(input), {.max_memory = budget});
      if (result) {
        CHECK(budget > 500);
        CHECK((result->root() == *expected));
        break;
      }
      REQUIRE(result.error().code() == ErrorCode::memory_limit);
    }
  }
}

}  // namespace
}  // namespace onnxwire::test
