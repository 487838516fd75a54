#include "onnxwire/near_misses.hpp"

#include <initializer_list>

#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

std::string advice_for(std::string_view wanted, std::initializer_list<std::string_view> names) {
  NearMisses misses(wanted);
  for (const std::string_view name : names) misses.consider(name);
  return misses.advice("nothing");
}

TEST_CASE("each kind of slip finds the name that was meant") {
  for (const char* typed : {"Weight", "wieght", "weigt", "weigght", "weighs", "wiegth", " weight",
                            "wéight", "wei\xe2\x80\x8bght", "model.WEIGHT", "weight:0:1", "wei"}) {
    INFO(typed);
    CHECK(advice_for(typed, {"", "bias", "weight", "w"}) == "; did you mean 'weight'?");
  }
  for (const char* typed : {"", "x", "we_ig_ht_", "gamma"})
    CHECK(advice_for(typed, {"", "bias", "weight", "w"}) == "nothing");
}

TEST_CASE("near misses are few, distinct, escaped, and the best first") {
  CHECK(advice_for("conv1", {"a.b.conv1", "conv2", "conv2", "conv3", "conv4", "CONV1"}) ==
        "; did you mean 'CONV1', 'conv2' or 'conv3'?");
  CHECK(advice_for("conv1", {"cinv2", "net.conv1", "canv3"}) == "; did you mean 'net.conv1'?");
  CHECK(advice_for("conv1", {"conv1\n"}) == R"(; did you mean 'conv1\n'?)");
}

}  // namespace
}  // namespace onnxwire::test
