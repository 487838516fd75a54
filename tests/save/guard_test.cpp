// Nothing overwrites or removes what another model uses.
#include <filesystem>

#include "save/support.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

void check_kept_for(const Result<void>& outcome, std::string_view words) {
  check_fails(outcome, ErrorCode::invalid_argument, words);
}

Result<void> write_junk(const std::string& path, const WriteFileOptions& options = {}) {
  const auto junk = [](const Sink& sink) {
    sink("junk");
    return Result<void>();
  };
  return write_file(path, junk, options);
}

TEST_CASE("a save that would break the source, or itself, is refused") {
  const Scratch scratch;
  auto model = saved_and_loaded(scratch);
  const std::string copy = scratch / "m/copy.onnx";
  check_kept_for(save(*model, copy, external_to("w.data")), "model.onnx' still needs");
  check_kept_for(save(*model, scratch / "copy.onnx", external_to("m/w.data")), "still needs");
  check_kept_for(save(*model, scratch / "m/w.data"), "still needs");
  check_kept_for(save(*model, scratch / "m/w.data", {.force = true}), "own data file");
  check_kept_for(save(*model, copy, external_to("model.onnx")), "source model");
  check_kept_for(save(*model, copy, external_to("copy.onnx")), "own name");
  check_kept_for(save(*model, copy, external_to("COPY.onnx")), "own name");
  check_kept_for(save(*model, copy, external_to("../w.data")), "outside");
  check_fails(save(*model, scratch / "m"), ErrorCode::io, "folder");
  check_fails(serialize(*model, external_to("w.data")), ErrorCode::invalid_argument,
              "saved to a path");

  model->copy_from(*model_with_tensors_everywhere());
  check_kept_for(save(*model, copy, external_to("w.data")), "still needs");
  CHECK(scratch.files() == Names{"m/model.onnx", "m/w.data"});
  CHECK(has_same_content(scratch / "m/model.onnx"));
}

TEST_CASE("a sibling or backup of any name keeps its data, unless the user insists") {
  const Scratch scratch;
  saved_and_loaded(scratch);
  const std::string bytes = scratch.read("m/model.onnx");
  const std::string path = scratch / "m/model.onnx";
  for (const std::string name : {"model.onnx.bak", "no extension", ".hidden", "cut short"}) {
    const std::string other =
        scratch.write("m/" + name, name == "cut short" ? bytes.substr(0, bytes.size() - 9) : bytes);
    check_kept_for(save(*retrained('a'), path, external_to("w.data")), name + "' still needs");
    std::filesystem::remove(other);
  }
  CHECK(has_same_content(path));

  SaveOptions insisting = external_to("w.data");
  check_kept_for(save(*retrained('a'), scratch / "m/new.onnx", insisting), "insist with force");
  check_kept_for(save(*retrained('a'), scratch / "m/new.onnx", external_to("model.onnx")),
                 "is a model");
  insisting.force = true;
  must(save(*retrained('a'), scratch / "m/new.onnx", insisting));
  CHECK(raw_bytes(first_weight(*must(load(scratch / "m/new.onnx")))) == repeat("a", 1216));
}

TEST_CASE("a model keeps the data that it has in a folder below") {
  const Scratch scratch;
  scratch.write("m/a/b/other", "");
  must(save(*model_with_tensors_everywhere(), scratch / "m/model.onnx", external_to("a/b/w.data")));
  check_kept_for(save(*retrained('a'), scratch / "m/a/b/x.onnx", external_to("w.data")),
                 "still needs");
  check_kept_for(write_junk(scratch / "m/a/b/w.data"), "still needs");
  scratch.write("m/backup", scratch.read("m/model.onnx"));
  check_kept_for(save(*retrained('a'), scratch / "m/model.onnx", external_to("a/b/w.data")),
                 "backup'");
}

TEST_CASE("a name that we chose gives way to the models that use it") {
  const Scratch scratch;
  const std::string path = scratch / "m.onnx";
  for (const char fill : {'a', 'b', 'c'}) {
    must(save(*retrained(fill), path, {.placement = DataPlacement::external, .force = true}));
    scratch.write(std::string(1, fill), scratch.read("m.onnx"));
  }
  CHECK(scratch.files() ==
        Names{"a", "b", "c", "m.onnx", "m.onnx.data", "m.onnx-2.data", "m.onnx-3.data"});
  for (const char* name : {"a", "b", "c"})
    CHECK(raw_bytes(first_weight(*must(load(scratch / name)))) == repeat(name, 1216));
}

TEST_CASE("a source without a path keeps its data, unless it is the model that is replaced") {
  const Scratch scratch;
  saved_and_loaded(scratch);
  const auto piped =
      must(parse(scratch.read("m/model.onnx"), {.external_data = {.base_folder = scratch / "m"}}));
  const std::string path = scratch / "m/model.onnx";
  std::filesystem::rename(path, scratch / "elsewhere/model.onnx");
  check_kept_for(save(*piped, path, external_to("w.data")), "the source model still needs");
  check_kept_for(write_junk(scratch / "m/w.data", {.source = &*piped}), "still needs");
  std::filesystem::rename(scratch / "elsewhere/model.onnx", path);
  must(save(*piped, path, external_to("w.data")));
  CHECK(has_same_content(path));
}

TEST_CASE("write_file spares data files, and an export spares models too") {
  const Scratch scratch;
  const auto model = saved_and_loaded(scratch);
  const std::string other = scratch.write("other.onnx", wire_bytes(*external_model("none")));
  check_kept_for(write_junk(scratch / "m/w.data"), "still needs");
  check_kept_for(write_junk(scratch / "m/model.onnx", {.source = &*model}), "source model");
  check_kept_for(write_junk(other, {.source = &*model}), "is a model");
  must(write_junk(other));
  must(write_junk(other, {.source = &*model}));
  must(write_junk(scratch / "m/w.data", {.force = true}));
  CHECK(scratch.read("m/w.data") == "junk");
}

TEST_CASE("files that only the replaced model used go away on request") {
  const Scratch scratch;
  const std::string path = scratch / "m.onnx";
  const auto save_as = [&](const char* name, std::uint64_t shard_size, bool remove) {
    SaveOptions options = external_to(name, shard_size);
    options.remove_old_data = remove;
    must(save(*model_with_tensors_everywhere(), path, options));
    CHECK(has_same_content(path));
  };
  save_as("unused", 1 << 20, false);
  save_as("shared", 1 << 20, false);
  scratch.write("backup", scratch.read("m.onnx"));
  save_as("w", 10'000, true);
  save_as("w", 10'000, true);
  must(save(*must(load(path)), path, {.remove_old_data = true}));
  CHECK(scratch.files() ==
        Names{"m.onnx", "unused", "shared", "backup", "w-00001-of-00002", "w-00002-of-00002"});
  save_as("w", 1 << 20, true);
  CHECK(scratch.files() == Names{"m.onnx", "unused", "shared", "backup", "w"});
  must(save(*must(load(path)), path,
            {.placement = DataPlacement::all_inline, .remove_old_data = true}));
  CHECK(scratch.files() == Names{"m.onnx", "unused", "shared", "backup"});
}

TEST_CASE("a replaced model cannot have another model removed, or a file outside its folder") {
  const Scratch scratch;
  const std::string outside = scratch.write("w", "outside");
  scratch.write("m/w", "inside");
  scratch.write("m/other.onnx", wire_bytes(*external_model("none")));
  for (const std::string& location : {outside, std::string("../w"), std::string("other.onnx")}) {
    const std::string path = scratch.write("m/m.onnx", wire_bytes(*external_model(location)));
    must(save(*Document<ModelProto>(), path, {.remove_old_data = true}));
    CHECK(scratch.files() == Names{"w", "m/w", "m/other.onnx", "m/m.onnx"});
  }
}

#if !defined(_WIN32)
TEST_CASE("a model that names its data by an absolute path keeps it") {
  const Scratch scratch;
  const std::string data = std::filesystem::canonical(scratch.write("m/d/w", "weights")).string();
  scratch.write("m/model.onnx", wire_bytes(*external_model(data)));
  check_kept_for(write_junk(data), "still needs");
}

TEST_CASE("a model is not saved through a link to where it would find other data") {
  const Scratch scratch;
  const auto model = saved_and_loaded(scratch);
  must(save(*retrained('a'), scratch / "m/v1/model.onnx", external_to("w.data")));
  std::filesystem::create_symlink("v1/model.onnx", scratch / "m/current.onnx");
  check_kept_for(save(*model, scratch / "m/current.onnx"), "link into another folder");
}

TEST_CASE("a symbolic link to the replaced model is no other model, but a hard link is",
          "[native]") {
  const Scratch scratch;
  saved_and_loaded(scratch);
  const std::string path = scratch / "m/model.onnx";
  std::filesystem::create_symlink("model.onnx", scratch / "m/latest");
  must(save(*retrained('a'), path, external_to("w.data")));
  std::filesystem::create_hard_link(path, scratch / "m/snapshot");
  check_kept_for(save(*retrained('b'), path, external_to("w.data")), "snapshot' still needs");
}
#endif

}  // namespace
}  // namespace onnxwire::test
