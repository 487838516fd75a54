// Data files that a 32-bit address space cannot hold.
#include <filesystem>
#include <fstream>

#include "onnxwire/check.hpp"
#include "onnxwire/diff.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

struct PlacedWeight {
  std::uint64_t offset;
  std::string bytes;
};

/// A model whose weights lie in a data file that is otherwise a hole. Returns its path.
std::string write_with_holes(const Scratch& scratch, const std::vector<PlacedWeight>& weights) {
  Document<ModelProto> model = make_model(make_graph({}, "g", {}, {}));
  std::ofstream data(scratch / "data", std::ios::binary);
  for (const auto& [offset, bytes] : weights) {
    REQUIRE(data.seekp(static_cast<std::streamoff>(offset)) << bytes);
    TensorProto& tensor = *model->mutable_graph()->add_initializer();
    tensor.set_name("at" + std::to_string(offset));
    tensor.set_data_type(TensorProto::UINT8);
    tensor.add_dims(std::ssize(bytes));
    tensor.set_data_location(TensorProto::EXTERNAL);
    for (const auto& [key, value] : {std::pair("location", std::string("data")),
                                     std::pair("offset", std::to_string(offset))}) {
      StringStringEntryProto& entry = *tensor.add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    }
  }
  return scratch.write("m.onnx", wire_bytes(model));
}

std::string numbered_bytes(std::size_t size, int first) {
  std::string bytes(size, 0);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251 + std::size_t(first));
  return bytes;
}

TEST_CASE("weights are read, checked and saved from anywhere in a data file of many gigabytes") {
  const std::vector<PlacedWeight> weights = {{3, numbered_bytes(10, 1)},
                                             {2'400'000'001, numbered_bytes(8 << 20, 2)},
                                             {(std::uint64_t{1} << 32) + 3, numbered_bytes(10, 3)}};
  const Scratch scratch;
  const auto model = must(load(write_with_holes(scratch, weights)));
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const TensorProto& tensor = model->graph().initializer(i);
    const std::string_view bytes = must(view_tensor(tensor)).bytes().value_or("");
    CHECK((bytes == weights[i].bytes));
    CHECK((must(view_tensor(tensor)).bytes().value_or("").data() == bytes.data()));
  }
  CHECK(check(*model).passed());

  must(
      save(*model, scratch / "out/m.onnx", {.placement = DataPlacement::external, .threshold = 0}));
  const auto saved = must(load(scratch / "out/m.onnx"));
  CHECK((must(view_tensor(saved->graph().initializer(1))).bytes() == weights[1].bytes));
  CHECK(must(diff(*model, *saved)).same());
}

TEST_CASE("a large data file goes on being read after it is replaced") {
  const Scratch scratch;
  const std::string second = numbered_bytes(100, 2);
  const auto model =
      must(load(write_with_holes(scratch, {{0, numbered_bytes(9, 1)}, {3'000'000'000, second}})));
  must(view_tensor(model->graph().initializer(0)));
  must(write_file(scratch / "data", [](const Sink&) { return Result<void>(); }, {.force = true}));
  CHECK((must(view_tensor(model->graph().initializer(1))).bytes() == second));
  CHECK(must(data_file_size(model->graph().initializer(0))) == 3'000'000'100);
}

TEST_CASE("a large data file that ends inside a weight is too short") {
  const Scratch scratch;
  const std::string path = write_with_holes(scratch, {{2'400'000'000, numbered_bytes(100, 0)}});
  std::filesystem::resize_file(scratch / "data", 2'400'000'099);
  const auto model = must(load(path));
  const auto view = view_tensor(model->graph().initializer(0));
  REQUIRE_FALSE(view);
  CHECK(view.error().message().find("it has 2400000099 bytes") != std::string::npos);
}

}  // namespace
}  // namespace onnxwire::test
