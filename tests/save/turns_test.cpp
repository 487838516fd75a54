// Documents and saves that meet in one folder.
#include <atomic>
#include <filesystem>
#include <thread>

#include "os/folder_lock.hpp"
#include "save/support.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("a document whose data was replaced before it looked gets an error") {
  const Scratch scratch;
  const std::string path = scratch / "m/model.onnx";
  const auto late = saved_and_loaded(scratch, {.read_into_memory = GENERATE(false, true)});
  const auto piped =
      must(parse(scratch.read("m/model.onnx"), {.external_data = {.base_folder = scratch / "m"}}));
  const auto early = must(load(path));
  const std::string old_bytes = raw_bytes(first_weight(*early));
  // A file system may give the first file's id to the third.
  for (const char fill : {'a', 'b', 'c'}) {
    must(save(*retrained(fill), path, external_to("w.data")));
    for (const ModelProto* stale : {&*late, &*piped}) {
      check_fails(view_tensor(first_weight(*stale)), ErrorCode::external_data,
                  "load the model again");
      check_fails(save(*stale, path), ErrorCode::external_data, "load the model again");
      check_fails(save(*stale, path, {.placement = DataPlacement::keep_references}),
                  ErrorCode::external_data, "load the model again");
    }
    CHECK(raw_bytes(first_weight(*early)) == old_bytes);
  }
  must(save(*early, path));
  CHECK(has_same_content(path));
}

TEST_CASE("the same holds for data that only a constant uses, and for a swapped folder") {
  const Scratch scratch;
  auto built = model_with_tensors_everywhere();
  built->mutable_graph()->clear_initializer();
  for (const char* name : {"m/model.onnx", "next/model.onnx"})
    must(save(*built, scratch / name, external_to("w")));
  const auto model = must(load(scratch / "m/model.onnx"));
  std::filesystem::rename(scratch / "m", scratch / "previous");
  std::filesystem::rename(scratch / "next", scratch / "m");
  check_fails(view_tensor(model->graph().node(0).attribute(0).t()), ErrorCode::external_data,
              "load the model again");
}

TEST_CASE("data that is unchanged can be read whatever became of the model's file") {
  const Scratch scratch;
  const std::string path = scratch / "m/model.onnx";
  const auto bystander = saved_and_loaded(scratch);
  auto editor = must(load(path));
  editor->set_producer_name("edited");
  must(save(*editor, path));
  must(save(*editor, path));
  std::filesystem::remove(path);
  CHECK(must(diff(*bystander, *model_with_tensors_everywhere())).same());
  CHECK(must(diff(*bystander, *editor)).difference_count == 1);
}

TEST_CASE("a data file that was overwritten with a smaller or a larger one is not read") {
  const Scratch scratch;
  const std::string path = scratch / "m/model.onnx";
  const auto model = saved_and_loaded(scratch);
  const std::size_t size = scratch.read("m/w.data").size();
  scratch.write("m/w.data", repeat("x", GENERATE(false, true) ? size + 1 : size - 1));
  check_fails(view_tensor(first_weight(*model)), ErrorCode::external_data, "load the model again");
  check_fails(save(*model, path), ErrorCode::external_data, "load the model again");
  check_fails(serialize(*model), ErrorCode::external_data, "load the model again");
  CHECK(raw_bytes(first_weight(*must(load(path)))) == repeat("x", 1216));
}

TEST_CASE("a stale document does not write references to data that is gone") {
  const Scratch scratch;
  const auto stale = saved_and_loaded(scratch);
  const std::string path = scratch / "m/model.onnx";
  must(save(*model_with_tensors_everywhere(), path, {.remove_old_data = true}));
  check_fails(save(*stale, path), ErrorCode::external_data, "w.data");
  CHECK(has_same_content(path));
}

TEST_CASE("saves at once take turns, and readers get one save's weights or an error", "[threads]") {
  const Scratch scratch;
  const std::string path = scratch / "m.onnx";
  // Each version has its own offsets and its own value in every byte.
  const auto version = [](char fill) {
    Document<ModelProto> model;
    for (int i = 0; i < 3; ++i) {
      model->mutable_graph()->add_initializer(
          *make_tensor("w", TensorProto::UINT8, {1024 + fill},
                       Bytes(std::string(1024U + static_cast<unsigned>(fill), fill))));
    }
    return model;
  };
  SaveOptions options = external_to("w.data");
  options.align = 1;
  must(save(*version(1), path, options));

  std::atomic<int> faults = 0;
  std::atomic<int> saving = 2;
  const auto keep_saving = [&](char fill) {
    for (int round = 0; round < 8; ++round) faults += save(*version(fill), path, options) ? 0 : 1;
    --saving;
  };
  const auto reads_rightly = [&](bool may_fail) {
    const auto model = load(path);
    if (!model) return may_fail;
    for (const TensorProto& tensor : model->root().graph().initializer()) {
      const Result<TensorView> view = view_tensor(tensor);
      const auto fill = static_cast<char>(tensor.dims(0) - 1024);
      if (view ? view->bytes()->find_first_not_of(fill) != std::string_view::npos : !may_fail)
        return false;
    }
    return true;
  };
  std::thread savers[] = {std::thread(keep_saving, 2), std::thread(keep_saving, 3)};
  while (saving != 0) faults += reads_rightly(true) ? 0 : 1;
  for (std::thread& saver : savers) saver.join();
  CHECK(faults == 0);
  CHECK(reads_rightly(false));
}

TEST_CASE("a save that waits for its turn can be cancelled", "[threads]") {
  const Scratch scratch;
  saved_and_loaded(scratch);
  os::FolderLock lock;
  REQUIRE(must(lock.try_take(scratch / "m")));
  SaveOptions options = external_to("w.data");
  options.progress = [](std::uint64_t /*done*/, std::uint64_t total) { return total != 0; };
  const auto model = retrained('a');
  Result<void> outcome;
  std::thread([&] { outcome = save(*model, scratch / "m/model.onnx", options); }).join();
  check_fails(outcome, ErrorCode::cancelled, "cancelled");
}

}  // namespace
}  // namespace onnxwire::test
