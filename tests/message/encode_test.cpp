// The encoder picks a path by size and depth, so these tests step across every limit that it has.
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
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

bool graph_comes_back(const std::string& bytes) {
  return wire_bytes(*must(parse<GraphProto>(borrow(bytes)))) == bytes;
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

TEST_CASE("a built list of numbers is written right, whatever its length") {
  for (const int count : {1, 255, 256, 257, 1000}) {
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
  }
}

TEST_CASE("a run of numbers is written right wherever their sizes change") {
  const std::int64_t edges[] = {0, 0x7f, 0x80, 0x3fff, 0x4000, -1};
  for (std::size_t choice = 0; choice < std::size_t{6} * 6 * 6 * 6; ++choice) {
    Document<TensorProto> tensor;
    std::string dims, packed;
    for (std::size_t i = 0, rest = choice; i < 9; ++i, rest /= 6) {
      const std::int64_t value = edges[rest % 6];
      tensor->add_dims(value);
      tensor->add_int64_data(value);
      dims += number_field(1, value);
      packed += varint(static_cast<std::uint64_t>(value));
    }
    REQUIRE((wire_bytes(*tensor) == dims + field(7, packed)));
  }
}

TEST_CASE("writing keeps to the depth limit exactly") {
  const auto graph = must(parse<GraphProto>(value_with(field(1, number_field(1, 3)))));
  for (int depth = 0; depth < 5; ++depth) {
    const Result<Bytes> refused = serialize(*graph, {.max_depth = depth});
    REQUIRE_FALSE(refused.has_value());
    CHECK(refused.error().code() == ErrorCode::too_deep);
  }
  CHECK(serialize(*graph, {.max_depth = 5}).has_value());
}

}  // namespace
}  // namespace onnxwire::test
