// The encoder picks a path by size and depth, so these tests step across every limit that it has.
#include "encode/fast_paths.hpp"
#include "encode/one_pass.hpp"
#include "encode/output.hpp"
#include "message/slots.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/random_wire.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

/// No two neighbours are alike, so a byte in the wrong place shows.
std::string text_of_size(std::size_t size) {
  std::string text;
  while (text.size() < size) text += static_cast<char>('!' + text.size() % 89);
  return text;
}

/// A value whose shape has these dimensions, five levels below the graph.
std::string value_with(const std::string& dims) {
  return field(13, field(1, "v") + field(2, field(1, number_field(1, 1) + field(2, dims))));
}

/// A sink gets the two passes, where a buffer mostly gets one.
std::string streamed_bytes(const Message& message) {
  std::string bytes;
  must(serialize_to(message, [&](std::string_view piece) { return !bytes.append(piece).empty(); }));
  return bytes;
}

bool graph_comes_back(const std::string& bytes) {
  const auto graph = must(parse<GraphProto>(borrow(bytes)));
  return wire_bytes(*graph) == bytes && streamed_bytes(*graph) == bytes;
}

TEST_CASE("one pass writes what two do, for every field") {
  RandomWire canonical(5, Style::canonical);
  RandomWire eccentric(6, Style::eccentric);
  for (const Descriptor& type : all_descriptors()) {
    for (int round = 0; round < 30; ++round) {
      const auto message =
          must(parse(type, (round % 2 == 0 ? canonical : eccentric).message(type)));
      const std::string expected = streamed_bytes(*message);
      std::string buffer(detail::fast_path::backwards_slack + expected.size(), '?');
      REQUIRE((detail::fast_path::write_backwards(*message, buffer.data(), expected.size(), 100) ==
               expected));

      // With too little room it may refuse, and never gives a part.
      std::vector<char> tight(detail::fast_path::backwards_slack + expected.size() / 2);
      REQUIRE((detail::fast_path::write_backwards(*message, tight.data(), expected.size() / 2, 100)
                   .value_or(expected) == expected));
    }
  }
}

TEST_CASE("writing padded varints leaves them in the input") {
  std::string padded;
  for (int i = 0; i < 5000; ++i) padded += std::string_view("\x81\x80\0", 3);
  const auto tensor = must(parse<TensorProto>(field(7, padded)));
  CHECK(wire_bytes(*tensor) == field(7, std::string(5000, '\1')));
  const detail::Slot list =
      detail::slot_of(*tensor, detail::field_numbered(tensor->descriptor(), 7));
  REQUIRE(detail::is_packed(list));
  CHECK(detail::packed_in(list).expanded.load() == nullptr);
}

TEST_CASE("a document that is much larger or smaller than its input is written right") {
  const std::string weight = field(5, field(9, text_of_size(100'000)));
  auto graph = must(parse<GraphProto>(field(2, "g") + weight));
  CHECK(detail::encode_in_one_pass(*graph, 1 << 20, 100).has_value());
  CHECK_FALSE(detail::encode_in_one_pass(*graph, 100'000, 100).has_value());

  for (int i = 0; i < 9; ++i) graph->add_initializer(graph->initializer(0));
  CHECK_FALSE(detail::encode_in_one_pass(*graph, 1 << 30, 100).has_value());
  CHECK((wire_bytes(*graph) == field(2, "g") + repeat(weight, 10)));

  graph->clear_initializer();
  CHECK(wire_bytes(*graph) == field(2, "g"));
}

TEST_CASE("a text of any size is written right, at any depth") {
  for (std::size_t size = 0; size < 1100; ++size) {
    CAPTURE(size);
    const std::string text = text_of_size(size);
    const std::string tensor = field(5, field(9, text));
    const std::string node = field(1, field(1, text) + field(5, tensor + number_field(20, 4)));
    REQUIRE(graph_comes_back(node + field(2, text) + value_with(field(1, field(2, text)))));
  }
}

TEST_CASE("a message of any size is written right") {
  for (const std::size_t around : {std::size_t{0x80}, std::size_t{4050}, std::size_t{0x4000}}) {
    for (std::size_t size = around - 100; size < around + 20; ++size) {
      CAPTURE(size);
      const std::string ints = repeat(number_field(8, 1), size / 2) + number_field(8, -1);
      const std::string dims = repeat(field(1, ""), size / 2);
      const std::string odd = text_of_size(size % 2);
      REQUIRE(graph_comes_back(field(1, field(5, field(1, odd) + ints)) +
                               value_with(dims + field(1, field(2, odd)))));
    }
  }
}

TEST_CASE("a rare field is written wherever it is among common ones") {
  const std::string plain = field(1, number_field(1, 3));
  const std::string denoted = field(1, number_field(1, 3) + field(3, "DATA_CHANNEL"));
  const std::string unknown = field(1, number_field(99, 1));
  CHECK(graph_comes_back(value_with(plain) + value_with(plain + denoted + plain) +
                         value_with(unknown) + value_with(plain)));
}

TEST_CASE("a message is written the same after its lists were opened for editing") {
  const std::string attribute = field(1, "a") + field(4, "s") + number_field(8, 1) + field(9, "t");
  const std::string input = field(1, field(1, "x") + field(5, attribute) + field(6, "doc"));
  auto graph = must(parse<GraphProto>(input));
  NodeProto& node = *graph->mutable_node()->Mutable(0);
  node.mutable_output()->add("y");
  node.mutable_output()->RemoveLast();
  node.mutable_device_configurations()->reserve(4);
  node.mutable_attribute(0)->mutable_floats()->reserve(4);
  CHECK((wire_bytes(*graph) == input));
}

TEST_CASE("a small message is written right however deep it is") {
  std::string graph = field(2, "g");
  for (int level = 0; level < 10; ++level) {
    graph = field(1, field(5, field(6, graph))) + field(5, field(7, "\1\2"));
    REQUIRE(graph_comes_back(graph));
  }
}

TEST_CASE("long messages are written right inside and beside each other") {
  for (std::size_t size = 0xffff - 30; size < 0xffff + 3; ++size) {
    const std::string tensor = field(5, field(9, text_of_size(size)));
    const std::string inner = field(1, field(5, tensor)) + field(1, "") + tensor;
    std::string graph = field(1, field(5, field(6, inner) + field(11, inner + tensor)));
    REQUIRE(graph_comes_back(graph.append(repeat(field(1, ""), 3000)).append(tensor)));
  }
}

TEST_CASE("a built list of numbers is written right, whatever its length") {
  for (const int count : {1, 42, 43, 255, 256, 257, 1000}) {
    Document<TensorProto> tensor;
    std::string dims, floats, ints;
    for (int i = 0; i < count; ++i) {
      const std::int32_t value = (i % 2 == 0 ? i : -i) * i * i;
      tensor->add_dims(value);
      tensor->add_float_data(static_cast<float>(value));
      tensor->add_int32_data(value);
      dims += number_field(1, value);
      floats += float_bytes({static_cast<float>(value)});
      ints += varint(static_cast<std::uint64_t>(std::int64_t{value}));
    }
    CHECK((wire_bytes(*tensor) == dims + field(4, floats) + field(5, ints)));
    CHECK((streamed_bytes(*tensor) == dims + field(4, floats) + field(5, ints)));
  }
}

TEST_CASE("a long run of numbers is read and written right wherever their sizes change") {
  constexpr std::int64_t edges[] = {0, 0x7f, 0x80, 0x3fff, 0x4000, -1};
  for (std::size_t choice = 0; choice < std::size_t{6} * 6 * 6; ++choice) {
    std::vector<std::int64_t> values(10, 1);
    values.insert(values.end(), {edges[choice % 6], edges[choice / 6 % 6], edges[choice / 36]});
    std::string input;
    for (const std::int64_t value : values) input += number_field(1, value);
    const auto tensor = must(parse<TensorProto>(input));
    REQUIRE(std::vector(tensor->dims().begin(), tensor->dims().end()) == values);
    REQUIRE((wire_bytes(*tensor) == input));
    input.pop_back();
    check_fails(parse<TensorProto>(input), ErrorCode::truncated, "dims");
  }
}

TEST_CASE("the longest unchecked writes fit wherever they start in a sink's buffer") {
  constexpr std::size_t buffer_size = detail::Output::streaming_buffer_size;
  const std::string longest_node = field(1, repeat(field(1, text_of_size(997)), 4));
  const std::string widest_numbers = field(5, repeat(number_field(1, -1), 600));
  const std::string filler = repeat(field(1, field(3, text_of_size(1018))), buffer_size / 1024 - 1);
  for (std::size_t size = 1005; size < 1024; ++size) {
    for (const std::string& last : {longest_node, widest_numbers}) {
      const std::string input =
          std::string(filler).append(field(1, field(3, text_of_size(size)))).append(last);
      REQUIRE(graph_comes_back(input));
    }
  }
}

TEST_CASE("writing keeps to the depth limit exactly") {
  for (const auto& [input, depth] : {std::pair{value_with(field(1, number_field(1, 3))), 5},
                                     {field(1, field(5, field(5, ""))), 3}}) {
    const auto graph = must(parse<GraphProto>(input));
    for (int limit = 0; limit < depth; ++limit) {
      check_fails(serialize(*graph, {.max_depth = limit}), ErrorCode::too_deep, "max_depth");
    }
    CHECK((wire_bytes(*graph, {.max_depth = depth}) == input));
  }
}

}  // namespace
}  // namespace onnxwire::test
