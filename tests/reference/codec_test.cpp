// The codec against libprotobuf: the same verdict, the same values, the same bytes.
#include "onnxwire/onnxwire.hpp"
#include "reference/libprotobuf.hpp"
#include "support/catch.hpp"
#include "support/random_wire.hpp"
#include "support/wire.hpp"

namespace schema = onnxwire;
#include "reference/accessor_dump.hpp"
#include "reference/message_types.hpp"

namespace onnxwire::test {
namespace {

std::string accessor_dump(const Message& message) {
  std::string text;
  with_message_type(message.descriptor().name, [&]<class M>(std::type_identity<M>) {
    text = AccessorDump(static_cast<const M&>(message)).text;
  });
  return text;
}

/// True if both accept the input.
bool check_agreement(const Descriptor& type, const std::string& input) {
  const auto theirs = reference_parse(type.name, {input}, true);
  const auto ours = parse(type, borrow(input));
  INFO(type.name << ": " << escape_for_terminal(input.substr(0, 300)));
  REQUIRE(ours.has_value() == theirs.has_value());
  if (!ours) return false;
  REQUIRE((must(serialize(*ours)).view() == theirs->serialized));
  REQUIRE((accessor_dump(*ours) == theirs->values));
  return true;
}

TEST_CASE("the accessor dump reads every field") {
  for (const Descriptor& type : all_descriptors()) {
    const std::string lines = '\n' + accessor_dump(*Document<Message>(type));
    for (const FieldDescriptor& field : type.fields) {
      const std::string name(field.name == "operator" ? "operator_" : field.name);
      CHECK(contains(lines, '\n' + name + (field.repeated ? "[" : "?")));
    }
  }
}

TEST_CASE("random messages agree with libprotobuf") {
  const Style style = GENERATE(Style::canonical, Style::eccentric, Style::damaged);
  RandomWire random(42, style);
  std::size_t field_count = 0;
  std::size_t refused = 0;
  for (const Descriptor& type : all_descriptors()) {
    field_count += type.fields.size();
    for (int round = 0; round < 200; ++round) {
      if (!check_agreement(type, random.message(type))) ++refused;
    }
  }
  CHECK(random.covered.size() == field_count);
  CHECK((style == Style::damaged ? refused > 1000 : refused == 0));
}

TEST_CASE("every prefix and changed byte of a message gets libprotobuf's verdict") {
  RandomWire random(7, Style::eccentric);
  for (const Descriptor& type : all_descriptors()) {
    const std::string input = random.message(type, 2).substr(0, 200);
    for (std::size_t i = 0; i < input.size(); ++i) {
      check_agreement(type, input.substr(0, i));
      std::string changed = input;
      changed[i] = static_cast<char>(changed[i] ^ (1 << i % 8));
      check_agreement(type, changed);
    }
  }
}

TEST_CASE("the nesting limit is libprotobuf's, groups included") {
  for (const std::size_t messages : {0U, 40U, 99U, 100U, 101U}) {
    for (std::size_t levels = std::max<std::size_t>(messages, 99); levels <= 101; ++levels) {
      const std::string input = nested_sequence(messages, levels);
      CHECK(check_agreement(SequenceProto::descriptor(), input) == (levels <= 100));
    }
  }
}

TEST_CASE("merging agrees with libprotobuf") {
  RandomWire random(9, Style::eccentric);
  for (const Descriptor& type : all_descriptors()) {
    for (int round = 0; round < 40; ++round) {
      const std::string first = random.message(type);
      const std::string second = random.message(type);
      auto merged = must(parse(type, first));
      merged->merge_from(*must(parse(type, second)));
      REQUIRE((must(serialize(*merged)).view() ==
               reference_parse(type.name, {first, second})->serialized));

      merged = must(parse(type, first));
      must(merged->merge_from(second));
      REQUIRE((must(serialize(*merged)).view() ==
               reference_parse(type.name, {first + second})->serialized));
    }
  }
}

}  // namespace
}  // namespace onnxwire::test
