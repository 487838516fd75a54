#include "onnxwire/onnxwire.hpp"
#include "support/tensor_model.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("a walk finds every tensor, node and graph in file order, with its path") {
  const auto model = model_with_tensors_everywhere();
  CHECK(tensor_names(*model, [](const TensorProto& /*tensor*/) { return true; }) == "abcdefghijk");
  std::string paths;
  const auto note = [&](const Message& /*message*/, const FieldPath& path) {
    paths += path.string() + " ";
  };
  walk<GraphProto>(*model, note);
  walk<NodeProto>(*model, note);
  CHECK(paths ==
        "graph graph.node[0].attribute[1].g training_info[0].initialization "
        "training_info[0].algorithm graph.node[0] functions[0].node[0] ");
}

TEST_CASE("a visitor can end a walk, and keeps its state") {
  const auto model = model_with_tensors_everywhere();
  struct {
    std::string names;
    bool operator()(const TensorProto& tensor) { return names.append(tensor.name()).size() != 3; }
  } first_three;
  CHECK_FALSE(walk<TensorProto>(*model, first_three));
  CHECK(first_three.names == "abc");
  CHECK(walk<TensorProto>(*model, first_three));

  const auto refuse_from = [&](std::string_view name) {
    return walk<TensorProto>(*model, [&](const TensorProto& tensor) -> Result<void> {
      if (tensor.name() < name) return {};
      return Error(ErrorCode::invalid_model, "refused " + std::string(tensor.name()));
    });
  };
  check_fails(refuse_from("d"), ErrorCode::invalid_model, "refused d");
  CHECK(refuse_from("z").has_value());
}

}  // namespace
}  // namespace onnxwire::test
