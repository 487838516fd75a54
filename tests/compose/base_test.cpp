// Binding a checkpoint through the one that the model was exported from.
#include "onnxwire/edit.hpp"
#include "support/graphs.hpp"

namespace onnxwire::test {
namespace {

/// Each is a list of initializers in ONNX's syntax.
Document<ModelProto> holding(const std::string& tensors) {
  return model_of("g () => () <" + tensors + "> {}");
}

Result<BindingReport> bind_through(ModelProto& model, const std::string& base,
                                   const std::string& tuned, const BindingOptions& options = {}) {
  const auto old = holding(base), now = holding(tuned);
  return set_weights(model, now->graph().initializer(), old->graph().initializer(), options);
}

TEST_CASE("a weight is found as it is, transposed, reshaped or in another type") {
  auto model = holding(R"(float[3, 2] a = {1, 4, 2, 5, 3, 6}, double[2, 1, 1] b = {0.5, 7},
                          float[2, 3] tied = {1, 2, 3, 4, 5, 6}, float[2] own = {8, 9})");
  const BindingReport report = must(bind_through(
      model, "float[2, 3] own = {1, 2, 3, 4, 5, 6}, float[2] bias = {0.5, 7}, float[1] spare = {3}",
      "float[2, 3] own = {-1, -2, -3, -4, -5, -6}, float[2] bias = {1, 2}, float[1] spare = {3}"));
  CHECK(report.bound == 3);
  CHECK(values_of(model->graph().initializer(0)) == std::vector<float>{-1, -4, -2, -5, -3, -6});
  CHECK(values_of(model->graph().initializer(1)) == std::vector<float>{1, 2});
  CHECK(model->graph().initializer(1).data_type() == TensorProto::DOUBLE);
  CHECK(values_of(model->graph().initializer(2)) == std::vector<float>{-1, -2, -3, -4, -5, -6});
  CHECK(values_of(model->graph().initializer(3)) == std::vector<float>{8, 9});
}

TEST_CASE("binding through a base refuses to guess") {
  auto model = holding("float[2] a = {1, 1}, float[2, 2] s = {1, 2, 2, 1}");
  const auto refused = [&](const std::string& base, const std::string& tuned,
                           std::string_view words) {
    check_refused(
        model, [&] { return bind_through(model, base, tuned); }, ErrorCode::invalid_argument,
        words);
  };
  const std::string twins = "float[2] a = {1, 1}, float[2] b = {1, 1}";
  refused(twins, "float[2] a = {1, 2}, float[2] b = {1, 1}", "equals both 'a' and 'b'");
  refused("float[2, 2] s = {1, 2, 2, 1}", "float[2, 2] s = {1, 2, 3, 4}", "its transpose");
  refused("float[2] a = {1, 1}, float[1] c = {5}", "float[2] a = {1, 1}, float[1] c = {6}",
          "no weight for the changed tensor 'c'");
  refused("float[2] a = {1, 1}", "float[1] other = {6}", "lacks the tensor 'a'");
  refused("float[2] a = {1, 1}", "float[3] a = {1, 1, 1}", "but FLOAT[3] now");
  refused("double[2] a = {1, 1}", "double[2] a = {1, 1e200}", "would overflow FLOAT");
  check_fails(bind_through(model, "float[2] a = {3, 3}", "float[2] a = {3, 3}"),
              ErrorCode::not_found, "exported from it");

  must(bind_through(model, twins, "float[2] a = {4, 5}, float[2] b = {4, 5}"));
  CHECK(values_of(first_weight(model)) == std::vector<float>{4, 5});
}

TEST_CASE("a constant that equals a tensor of the base by chance stays as it is") {
  auto model = model_of(R"(g (float[2, 2] x) => (float[2] y)
    <float[2] w = {3, 4}, int64 i = {0}, float[2] floor = {0, 0}, float scale = {2}> {
      m = Mul(x, w) r = Gather(m, i) s = Mul(r, scale) y = Max(s, floor)
    })");
  const auto checkpoint = [](const std::string& number, const std::string& other) {
    return "float[2] weight = {3, " + number + "}, int64 bn_num_batches_tracked = {" +
           (number == "4" ? "0" : "600") + "}, " + other;
  };
  for (const auto& [old, now] :
       {std::pair("float[2] b = {0, 0}", "float[2] b = {1, 2}"),
        std::pair("float b = {2}", "float b = {3}"), std::pair("int64 b = {0}", "int64 b = {1}")})
    check_fails(bind_through(model, checkpoint("4", old), checkpoint("5", now)),
                ErrorCode::invalid_argument, "no weight for the changed tensor 'b'");

  must(bind_through(model, checkpoint("4", "float scale = {2}"),
                    checkpoint("5", "float scale = {7}")));
  CHECK(values_of(first_weight(model)) == std::vector<float>{3, 5});
  CHECK(values_of<std::int64_t>(model->graph().initializer(1)) == std::vector<std::int64_t>{0});
  CHECK(values_of(model->graph().initializer(3)) == std::vector<float>{7});
}

TEST_CASE("a change that is too small for the base's type is taken") {
  auto model = holding("float[2] a = {1, 2}");
  must(bind_through(model, "float16[2] a = {15360, 16384}", "float[2] a = {1.0001, 2}"));
  CHECK(values_of(first_weight(model)) == std::vector<float>{1.0001F, 2});
}

}  // namespace
}  // namespace onnxwire::test
