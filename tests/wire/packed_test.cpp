#include "wire/packed.hpp"

#include <random>
#include <vector>

#include "support/catch.hpp"
#include "support/wire.hpp"
#include "wire/blocks.hpp"

namespace onnxwire::test {
namespace {

/// One way to work in bulk.
struct Technique {
  wire::VarintCensus (*survey_range)(const char*, const char*);
  void (*decode[4])(std::string_view&, char*, std::size_t);  // By the width of the result.

  wire::VarintCensus survey(std::string_view bytes) const {
    return survey_range(bytes.data(), bytes.data() + bytes.size());
  }
};

template <class Masks>
constexpr Technique technique_of = {
    wire::survey_blocks<Masks>,
    {wire::decode_blocks<Masks, std::uint8_t>, wire::decode_blocks<Masks, std::uint16_t>,
     wire::decode_blocks<Masks, std::uint32_t>, wire::decode_blocks<Masks, std::uint64_t>}};

constexpr Technique bulk_techniques[] = {technique_of<wire::WordMasks>,
                                         technique_of<wire::FastestMasks>};

std::size_t below(std::size_t limit, std::mt19937_64& random) {
  return static_cast<std::size_t>(random() % limit);
}

struct Varints {
  std::string bytes;
  std::vector<std::uint64_t> values;
};

/// One in `rarity` is of any width, or padded; the others have up to `bits` bits.
Varints random_varints(std::mt19937_64& random, std::size_t count, unsigned bits, unsigned rarity) {
  Varints run;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t width = 1 + random() % (random() % rarity == 0 ? 64 : bits);
    run.values.push_back(random() >> (64 - width));
    run.bytes += varint(run.values.back(), random() % rarity == 0 ? below(11, random) : 0);
  }
  return run;
}

template <class Unsigned>
void check_decoding(const Varints& run, const Technique& technique) {
  std::vector<Unsigned> decoded(run.values.size());
  std::string_view rest = run.bytes;
  const std::size_t half = decoded.size() / 2;
  technique.decode[std::countr_zero(sizeof(Unsigned))](
      rest, reinterpret_cast<char*>(decoded.data()), half);
  technique.decode[std::countr_zero(sizeof(Unsigned))](
      rest, reinterpret_cast<char*>(decoded.data() + half), decoded.size() - half);
  std::vector<Unsigned> expected;
  for (const std::uint64_t value : run.values) expected.push_back(static_cast<Unsigned>(value));
  CHECK(rest.empty());
  CHECK(decoded == expected);
}

TEST_CASE("varints of every width are written in their shortest form and read back") {
  for (int bits = 0; bits < 64; ++bits) {
    for (const std::uint64_t value : {std::uint64_t{1} << bits, ~std::uint64_t{0} >> bits}) {
      char buffer[wire::max_varint_size];
      const char* end = wire::write_varint(buffer, value);
      CHECK(std::string(static_cast<const char*>(buffer), end) == varint(value));
      CHECK(wire::varint_size(value) == varint(value).size());
      std::uint64_t read = 0;
      CHECK((wire::read_varint(buffer, end, read) == end));
      CHECK(read == value);
      CHECK((wire::read_varint(buffer, end - 1, read) == nullptr));
    }
  }
}

TEST_CASE("bulk techniques survey and decode as the bytewise one does") {
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 400; ++round) {
    const Varints run =
        random_varints(random, below(400, random), 7 + round % 30, round % 2 != 0 ? 9 : 900);
    wire::VarintCensus expected;
    const char* end = run.bytes.data() + run.bytes.size();
    wire::survey_bytewise(run.bytes.data(), end, end, expected);
    REQUIRE(expected.valid);
    REQUIRE(expected.count == run.values.size());
    for (const Technique& technique : bulk_techniques) {
      CHECK((technique.survey(run.bytes) == expected));
      check_decoding<std::uint8_t>(run, technique);
      check_decoding<std::uint16_t>(run, technique);
      check_decoding<std::uint32_t>(run, technique);
      check_decoding<std::uint64_t>(run, technique);
    }
  }
}

TEST_CASE("a survey finds an odd varint wherever it lies in a block") {
  struct Odd {
    std::string bytes;
    bool valid, canonical, canonical_int32;
  };
  const Odd odd_ones[] = {
      {varint(1, 2), true, false, false},
      {varint(~std::uint64_t{0}), true, true, true},
      {varint(0xffff'ffff), true, true, false},
      {repeat("\xff", 9) + "\x03", true, false, false},
      {repeat("\xff", 10) + "\x01", false, false, false},
  };
  for (const Technique& technique : bulk_techniques) {
    for (std::size_t before = 0; before < 140; ++before) {
      CHECK_FALSE(technique.survey(repeat("\x01", before) + "\x80").valid);
      for (const Odd& odd : odd_ones) {
        const auto census =
            technique.survey(repeat("\x01", before) + odd.bytes + repeat("\x01", 70));
        REQUIRE(census.valid == odd.valid);
        if (!odd.valid) continue;
        CHECK(
            (census == wire::VarintCensus{before + 71, true, odd.canonical, odd.canonical_int32}));
      }
    }
  }
}

TEST_CASE("a run is counted exactly, whatever follows it") {
  // Each is full of the tag's byte, as a value, a length, a text or the end of a longer tag.
  const std::string followers[] = {"",
                                   number_field(3, 0x40) + repeat(number_field(8, 1), 99),
                                   field(4, repeat("\x40", 0x40)),
                                   repeat("\x80\x40\x40", 50),
                                   "\x40",
                                   "\x40\x80"};
  std::mt19937_64 random(2);
  for (int round = 0; round < 300; ++round) {
    std::string run;
    const Varints values = random_varints(random, below(300, random), round % 2 != 0 ? 8 : 64, 50);
    for (const std::uint64_t value : values.values) run += tag(8, 0) + varint(value);
    for (const std::string& follower : followers) {
      const std::string bytes = run + follower;
      REQUIRE(wire::count_varint_run(bytes, 0x40) == values.values.size());
      REQUIRE(wire::count_run_in_blocks<wire::WordMasks>(bytes.data(), bytes.data() + bytes.size(),
                                                         0x40) == values.values.size());
    }
  }
}

}  // namespace
}  // namespace onnxwire::test
