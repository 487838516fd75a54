// Reading a tensor's bytes in parts, and finding them in its file.
#include <cstdio>
#include <memory>
#include <random>

#include "onnxwire/helper.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

std::string random_bytes_for_streaming(std::size_t size) {
  std::mt19937 random(7);
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

/// The same elements in raw_data and as varints.
Document<ModelProto> model_to_stream(const std::string& bytes) {
  Document<ModelProto> model;
  const std::int64_t count = std::ssize(bytes) / 2;
  GraphProto& graph = *model->mutable_graph();
  graph.add_initializer(must(make_tensor("raw", TensorProto::UINT16, {count}, Bytes(bytes))));
  TensorProto& typed = *graph.add_initializer();
  typed.set_data_type(TensorProto::UINT16);
  typed.add_dims(count);
  for (std::size_t i = 0; i < bytes.size(); i += 2)
    typed.add_int32_data(static_cast<unsigned char>(bytes[i]) +
                         256 * static_cast<unsigned char>(bytes[i + 1]));
  return model;
}

std::optional<FilePosition> position_of_weight(const ModelProto& model, std::size_t index = 0) {
  return must(must(view_tensor(model.graph().initializer(index))).file_position());
}

TEST_CASE("any range of a tensor's bytes can be read, however it is stored") {
  const std::string bytes = random_bytes_for_streaming(1'600'002);
  const Scratch scratch;
  const auto built = model_to_stream(bytes);
  const auto loaded = must(load(scratch.write("m.onnx", wire_bytes(built))));
  const std::pair<std::size_t, std::size_t> ranges[] = {
      {0, bytes.size()}, {1, 900'001}, {bytes.size() - 1, 1}, {47, 2}, {96, 48}, {bytes.size(), 0}};
  for (const ModelProto* model : {&*built, &*loaded}) {
    for (const TensorProto& tensor : model->graph().initializer()) {
      const TensorView view = must(view_tensor(tensor));
      view.prefetch();
      for (const auto& [offset, size] : ranges) {
        std::string part(size + 1, '!');
        must(view.read_bytes(offset, part.data(), size));
        CHECK((part == bytes.substr(offset, size) + '!'));
        view.release_pages();
      }
      char two[2];
      for (const std::uint64_t offset : {std::uint64_t{bytes.size() - 1}, ~std::uint64_t{0}})
        check_fails(view.read_bytes(offset, two, 2), ErrorCode::invalid_argument, "lacks 2");
    }
  }
}

TEST_CASE("a weight's position is where its file has its bytes, or else unknown") {
  const std::string bytes = random_bytes_for_streaming(GENERATE(2000U, 600'000U));
  const Scratch scratch;
  const auto built = model_to_stream(bytes);
  const std::string path = scratch / "m.onnx";
  const auto check_is_in = [&](const std::string& name, const ModelProto& model) {
    const std::optional<FilePosition> position = position_of_weight(model);
    REQUIRE(position);
    CHECK(position->path.ends_with(name));
    CHECK((scratch.read(name).substr(static_cast<std::size_t>(position->offset), bytes.size()) ==
           bytes));
  };

  must(save(*built, path));
  auto model = must(load(path));
  check_is_in("m.onnx", model);
  CHECK(!position_of_weight(model, 1));
  CHECK(!position_of_weight(built));
  CHECK(!position_of_weight(must(parse(wire_bytes(built)))));

  LoadOptions resolving;
  resolving.external_data.resolver = [](std::string_view /*location*/) { return Bytes(); };
  CHECK(!position_of_weight(must(load(path, resolving))));

  const auto other = must(load(path));
  model->set_producer_name("a name that moves every weight");
  must(save(*model, path));
  CHECK(!position_of_weight(model));
  CHECK(!position_of_weight(other));

  must(save(*built, scratch / "e.onnx", {.placement = DataPlacement::external}));
  model = must(load(scratch / "e.onnx"));
  check_is_in("e.onnx.data", model);
  must(set_tensor_bytes(*model->mutable_graph()->mutable_initializer(0), Bytes(bytes)));
  CHECK(!position_of_weight(model));

  const std::string inner = wire_bytes(built);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> archive(
      std::fopen(scratch.write("a.apk", "header" + inner + "tail").c_str(), "rb"), std::fclose);
  const auto position =
      position_of_weight(must(load(OpenFile{fileno(archive.get()), 6, inner.size()})));
  REQUIRE(position.has_value() == (bytes.size() > 256 << 10));  // A small model is copied.
  if (!position) return;
  CHECK(position->path.empty());
  CHECK(position->offset == 6 + inner.find(bytes));
}

}  // namespace
}  // namespace onnxwire::test
