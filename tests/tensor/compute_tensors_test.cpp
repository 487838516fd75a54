#include "onnxwire/compute_tensors.hpp"

#include <limits>
#include <numeric>
#include <random>

#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/tensor_statistics.hpp"
#include "support/models.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("any transposition moves each element to its place, across tiles too") {
  std::mt19937 random(7);
  for (int round = 0; round < 40; ++round) {
    std::vector<std::int64_t> dims(1 + random() % 4);
    for (std::int64_t& size : dims)
      size = 1 + static_cast<std::int64_t>(random() % (dims.size() > 2 ? 17 : 300));
    std::vector<std::size_t> axes(dims.size());
    std::iota(axes.begin(), axes.end(), std::size_t{0});
    std::shuffle(axes.begin(), axes.end(), random);
    const Strides stored = strides_in_order(dims);
    std::vector<std::int32_t> numbers(static_cast<std::size_t>(stored.steps[0] * dims[0]));
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto tensor = must(make_tensor("", TensorProto::INT32, dims, numbers));

    TensorRecipe recipe = transposing(must(view_tensor(tensor)), axes);
    // Its tiles are far smaller than those of a plain copy.
    recipe.combine = [](std::span<const Column> given, Column& result) {
      result.integers = given[0].integers;
      return true;
    };
    const auto results = must(compute_tensors({&recipe, 1}, {}));
    REQUIRE(results[0]);
    const Strides made = strides_in_order(recipe.dims);
    for (std::int64_t i = 0; i < std::ssize(numbers); ++i) {
      std::int64_t source = 0;
      for (std::size_t k = 0; k < axes.size(); ++k)
        source += i / made.steps[k] % recipe.dims[k] * stored.steps[axes[k]];
      numbers[static_cast<std::size_t>(i)] = static_cast<std::int32_t>(source);
    }
    CHECK(*results[0] == must(encode_elements(TensorProto::INT32, numbers)));
  }
}

TEST_CASE("a recipe that leaves its tensors, or does not fill its result, gives nothing") {
  const auto tensor = must(make_tensor("", TensorProto::FLOAT, {3}, {1, 2, 3}));
  const TensorView view = must(view_tensor(tensor));
  const auto is_made = [&](std::int64_t count, const Strides& read) {
    const TensorRecipe recipe = {TensorProto::FLOAT, {3}, {{{count}, {{view, read}}, {0, {1}}}}};
    return must(compute_tensors({&recipe, 1}, {}))[0].has_value();
  };
  CHECK(is_made(3, {2, {-1}}));
  CHECK_FALSE(is_made(3, {1, {-1}}));
  CHECK_FALSE(is_made(3, {1, {1}}));
  CHECK_FALSE(is_made(3, {0, {std::numeric_limits<std::int64_t>::min()}}));
  CHECK_FALSE(is_made(2, {0, {1}}));
  CHECK_FALSE(is_made(4, {0, {0}}));
}

TEST_CASE("statistics are exact, and count what is not finite") {
  using Number = TensorStatistics::Number;
  const auto statistics_of = [](std::int32_t type, const auto& values) {
    const auto tensor = must(make_tensor("", type, {std::ssize(values)}, values));
    return must(tensor_statistics(must(view_tensor(tensor))));
  };
  const float infinity = std::numeric_limits<float>::infinity();
  const auto halves = statistics_of(
      TensorProto::FLOAT16, std::vector{2.5F, -infinity, infinity - infinity, -1.0F, infinity});
  CHECK((halves.least == Number(-1.0F) && halves.greatest == Number(2.5F)));
  CHECK((halves.nans == 1 && halves.infinities == 2));
  const auto longs =
      statistics_of(TensorProto::INT64, std::vector<std::int64_t>{INT64_MAX, INT64_MAX - 1});
  CHECK((longs.least == Number(INT64_MAX - 1) && longs.greatest == Number(INT64_MAX)));
  CHECK(
      (statistics_of(TensorProto::INT4, std::vector{3, -8, 1}).least == Number(std::int64_t{-8})));
  CHECK_FALSE(statistics_of(TensorProto::FLOAT, std::vector{infinity}).least);
}

}  // namespace
}  // namespace onnxwire::test
