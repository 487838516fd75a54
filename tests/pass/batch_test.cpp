// Which constants set_batch rewrites, and what it refuses. tests/reference runs its results.
#include "onnxwire/edit.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

using Dims = std::vector<std::int64_t>;

Document<ModelProto> model_with_batch(const std::string& batch, const std::string& rest) {
  return model_in_opset(18, "g (float[" + batch + ", 4, 6] x) => " + rest);
}

TEST_CASE("set_batch rewrites the shapes that hold the old batch") {
  const std::string old = GENERATE("1", "batch");
  const auto original = model_with_batch(old, R"((float[1, 24] y)
    <int64[3] heads = {4, 2, 3}, int64[2] flat = {1, -1}> {
      t = Transpose <perm = [1, 0, 2]> (x) h = Reshape(t, heads)
      u = Transpose <perm = [1, 0, 2]> (h) y = Reshape(u, flat)
    })");
  auto model = original->clone();
  must(set_batch(model, 5));
  check_is_sound(model);
  CHECK(values_of<std::int64_t>(constant_input(model, 1, 1)) == Dims{4, 10, 3});
  CHECK(values_of<std::int64_t>(constant_input(model, 3, 1)) == Dims{5, -1});
  CHECK(printable_type(model->graph().output(0).type()) == "FLOAT, 5x24");

  model = original->clone();
  must(set_batch(model, "samples"));
  check_is_sound(model);
  CHECK(printable_type(model->graph().output(0).type()) == "FLOAT, samplesx24");
}

TEST_CASE("set_batch gives each sample its own copy of a constant that all had alike") {
  const auto with_token = [](const std::string& numbers) {
    return model_with_batch("2", "(float[2, 4, 7] y) <float[2, 4, 1] token = {" + numbers +
                                     "}> { y = Concat <axis = 2> (token, x) }");
  };
  auto model = with_token("1, 2, 3, 4, 1, 2, 3, 4");
  must(set_batch(model, 3));
  must(simplify(model));
  check_is_sound(model);
  CHECK(values_of(constant_input(model, 0, 0)) ==
        std::vector<float>{1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4});

  model = with_token("1, 2, 3, 4, 1, 2, 3, 5");
  check_refused(
      model, [&] { return set_batch(model, 3); }, ErrorCode::invalid_argument, "'Concat'");
}

TEST_CASE("set_batch finds the batch in the state of a recurrent node") {
  auto model = model_in_opset(18, R"(
    g (float[1, 5, 1] x, float[2, 1, 1] h) => (float[2, 1, 1] next) <float[2, 1, 1] w = {1, 2}> {
      t = Transpose <perm = [1, 0, 2]> (x)
      y, next = RNN <hidden_size = 1, direction = "bidirectional"> (t, w, w, , , h)
    })");
  must(set_batch(model, 3));
  check_is_sound(model);
  CHECK(printable_type(model->graph().input(1).type()) == "FLOAT, 2x3x1");
  CHECK(printable_type(model->graph().output(0).type()) == "FLOAT, 2x3x1");
}

TEST_CASE("set_batch refuses what would mix samples, or might") {
  const std::string old = GENERATE("1", "batch");
  const std::pair<const char*, const char*> cases[] = {
      {"t = Softmax <axis = 0> (x)", "would mix"},
      {"t = ReduceMax(x)", "would mix"},
      {"t = Concat <axis = 0> (x, x)", "would mix"},
      {"a = Transpose <perm = [2, 1, 0]> (x) t = Add(a, x)", "would mix"},
      {"q, t, p = DynamicQuantizeLinear(x)", "would mix"},
      {"t = local.Unknown(x)", "is not known to keep"},
      {"t = RandomNormalLike(x)", "is not known to keep"},
  };
  for (const auto& [nodes, words] : cases) {
    INFO(nodes);
    auto model = model_with_batch(old, "(float y) {" + std::string(nodes) + " y = Relu(t) }");
    check_refused(
        model, [&] { return set_batch(model, 2); }, ErrorCode::invalid_argument, words);
  }
}

}  // namespace
}  // namespace onnxwire::test
