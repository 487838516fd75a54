#include "support/random_edits.hpp"

#include <random>

#include "support/catch.hpp"

namespace onnxwire::test {

TEST_CASE("random edits keep a model valid, and what it computes") {
  std::map<std::string, int> done, refused;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const EditOutcome outcome =
        try_random_edits([&](std::size_t limit) { return random() % limit; }, 10);
    if (!outcome.broken_promise.empty()) FAIL("seed " << seed << ": " << outcome.broken_promise);
    for (const auto& [edit, count] : outcome.done) done[edit] += count;
    for (const auto& [edit, count] : outcome.refused) refused[edit] += count;
  }
  CHECK(done.size() == 13);
  for (const auto& [edit, count] : done) {
    INFO(edit);
    CHECK(count >= 30);
  }
  for (const char* edit : {"prune", "sort", "dedupe", "lift", "inline"}) {
    INFO(edit);
    CHECK(refused[edit] == 0);
  }
}

}  // namespace onnxwire::test
