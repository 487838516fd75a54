// The stand-in against libprotobuf, in both flavours: the same verdicts, values, bytes and text.
#include "onnxwire/descriptor.hpp"
#include "onnxwire/escape.hpp"
#include "reference/transcript.hpp"
#include "support/catch.hpp"
#include "support/random_wire.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

/// True if both accept the input.
bool check_same_transcript(bool proto3, const Trial& trial) {
  const std::string ours = (proto3 ? stand_in_proto3_transcript : stand_in_transcript)(trial);
  const std::string theirs = (proto3 ? protobuf_proto3_transcript : protobuf_transcript)(trial);
  if (ours != theirs) {
    const auto same = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end());
    const auto from =
        static_cast<std::size_t>(std::max<std::ptrdiff_t>(same.first - ours.begin() - 40, 0));
    FAIL(trial.type << (proto3 ? " in proto3: " : ": ")
                    << escape_for_terminal(trial.input.substr(0, 300))
                    << "\nours:   " << escape_for_terminal(ours.substr(from, 120))
                    << "\ntheirs: " << escape_for_terminal(theirs.substr(from, 120)));
  }
  return ours.starts_with("accepted");
}

TEST_CASE("the stand-in treats random messages as libprotobuf does") {
  const bool proto3 = GENERATE(false, true);
  const Style style = GENERATE(Style::canonical, Style::eccentric, Style::damaged);
  RandomWire random(11, style);
  random.ascii = proto3;
  std::size_t field_count = 0;
  std::size_t refused = 0;
  for (const Descriptor& type : all_descriptors()) {
    field_count += type.fields.size();
    for (int round = 1; round <= 60; ++round) {
      const std::string first = random.message(type);
      const std::string second = random.message(type, 1);
      if (!check_same_transcript(proto3, {type.name, first, second, round * round})) ++refused;
    }
  }
  CHECK(random.covered.size() == field_count);
  CHECK((style == Style::damaged ? refused > 300 : refused < 100));
}

TEST_CASE("the stand-in gives every prefix and changed byte libprotobuf's verdict") {
  const bool proto3 = GENERATE(false, true);
  RandomWire random(5, Style::eccentric);
  random.ascii = proto3;
  std::size_t accepted = 0;
  for (const Descriptor& type : all_descriptors()) {
    const std::string input = random.message(type, 2).substr(0, 200);
    for (std::size_t i = 0; i < input.size(); ++i) {
      const int piece_size = 1 + static_cast<int>(i % 23);
      std::string changed = input;
      changed[i] = static_cast<char>(changed[i] ^ (1 << i % 8));
      for (const std::string& bytes : {changed, input.substr(0, i), input.substr(0, i) + '\0'}) {
        if (check_same_transcript(proto3, {type.name, bytes, {}, piece_size})) ++accepted;
      }
    }
  }
  CHECK(accepted > 500);
}

TEST_CASE("copies of the stand-in's tensors, and references into them, behave as libprotobuf's") {
  const Scratch scratch;
  const std::string bytes =
      field(4, repeat(float_bytes({1}), 100)) + field(9, std::string(100, 'w'));
  const std::string path = GENERATE(false, true) ? scratch.write("t.pb", bytes) : "";
  for (unsigned seed = 1; seed <= 300; ++seed) {
    INFO("seed " << seed << ' ' << path);
    const std::string theirs = protobuf_copies_transcript(seed, bytes, path);
    REQUIRE_FALSE(contains(theirs, "refused"));
    REQUIRE((stand_in_copies_transcript(seed, bytes, path) == theirs));
  }
}

TEST_CASE("the stand-in has libprotobuf's nesting limit, groups included") {
  for (const std::size_t messages : {0U, 40U, 99U, 100U, 101U}) {
    for (std::size_t levels = std::max<std::size_t>(messages, 99); levels <= 101; ++levels) {
      const std::string input = nested_sequence(messages, levels);
      CHECK(check_same_transcript(false, {"SequenceProto", input, {}, 7}) == (levels <= 100));
    }
  }
}

}  // namespace
}  // namespace onnxwire::test
