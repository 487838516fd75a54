// Files that are written to while a document has them mapped.
#include <filesystem>
#include <fstream>
#include <functional>

#include "onnxwire/check.hpp"
#include "onnxwire/dot.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/npy.hpp"
#include "onnxwire/printable.hpp"
#include "onnxwire/shapes.hpp"
#include "save/support.hpp"
#include "support/models.hpp"

#if !defined(_WIN32)  // Windows lets no one truncate a mapped file.
#include <fcntl.h>
#include <unistd.h>

namespace onnxwire::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mapped_size = 1 << 20;

/// A model with one weight, which is large enough for its file to be mapped.
Document<ModelProto> model_filled_with(char fill) {
  auto model = from_text(R"(ir_version: 10 opset_import { version: 21 }
    graph { name: "g" initializer { name: "w" data_type: 2 dims: 1048576 } })");
  model->mutable_graph()->mutable_initializer(0)->set_raw_data(std::string(mapped_size, fill));
  return model;
}

void overwrite(const std::string& path, const std::string& contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

/// Changes one byte without truncating, at a time that even a coarse clock tells from the load's.
void poke(const std::string& path) {
  const auto before = fs::last_write_time(path);
  std::fstream(path, std::ios::binary | std::ios::in | std::ios::out).seekp(5000) << '!';
  fs::last_write_time(path, before + std::chrono::seconds(2));
}

template <class T>
bool reports_change(const Result<T>& result) {
  return !result.has_value() && result.error().message().find("changed") != std::string::npos;
}

const Sink discard = [](std::string_view /*piece*/) { return true; };

void check_that_nothing_is_written(const ModelProto& model, const Scratch& scratch) {
  const Names before = scratch.files();
  CHECK(reports_change(check_unchanged(model)));
  CHECK(reports_change(save(model, scratch / "out.onnx")));
  CHECK(reports_change(save(model, scratch / "out.onnx", external_to("out.data"))));
  CHECK(reports_change(serialize(model)));
  CHECK(reports_change(serialize(model, {.placement = DataPlacement::all_inline})));
  CHECK(reports_change(serialize_to(model, discard)));
  CHECK(reports_change(print_text(model, discard)));
  CHECK(reports_change(print_json(model, discard)));
  CHECK(reports_change(print_onnx_syntax(model, discard)));
  CHECK(reports_change(view_tensor(first_weight(model))));
  const auto nothing = [](const Sink& /*sink*/) { return Result<void>(); };
  CHECK(reports_change(write_file(scratch / "out.bin", nothing, {.source = &model})));
  CHECK(scratch.files() == before);
}

TEST_CASE("a model whose file has changed in place is neither checked nor inferred") {
  const Scratch scratch;
  must(save(*model_filled_with('a'), scratch / "m.onnx"));
  const auto model = must(load(scratch / "m.onnx"));
  CHECK((check(model).passed() && infer_shapes(model).has_value()));
  poke(scratch / "m.onnx");
  CHECK(reports_change(infer_shapes(model)));
  const CheckReport report = check(model);
  REQUIRE(report.error_count == 1);
  CHECK(contains(report.findings[0].message, "changed"));
}

TEST_CASE("nothing is written from a file that has changed in place", "[native]") {
  const bool external = GENERATE(false, true);
  const Scratch scratch;
  const std::string path = scratch / "m.onnx";
  must(save(*model_filled_with('a'), path, external ? external_to("w.data") : SaveOptions()));
  const std::string file = external ? scratch / "w.data" : path;
  const auto model = must(load(path));
  const auto clone = model->clone();
  const TensorView view = must(view_tensor(first_weight(model)));
  const Bytes shared = must(view.share_bytes());
  const std::string same_size(static_cast<std::size_t>(fs::file_size(file)), 'b');

  SECTION("truncated") { overwrite(file, ""); }
  SECTION("one byte written") { poke(file); }
  SECTION("written through another name") {
    fs::create_hard_link(file, scratch / "other");
    poke(scratch / "other");
  }
  SECTION("written under a new name") {
    fs::rename(file, scratch / "other");
    poke(scratch / "other");
    fs::copy_file(scratch / "other", file);
  }
#if defined(__linux__) && !defined(ONNXWIRE_PLAIN_POSIX)
  SECTION("rewritten with its old size and time") {
    const auto time = fs::last_write_time(file);
    overwrite(file, same_size);
    fs::last_write_time(file, time);
  }
#endif

  check_that_nothing_is_written(model, scratch);
  check_that_nothing_is_written(clone, scratch);
  CHECK(reports_change(check_unchanged(shared)));
  CHECK(reports_change(view.share_bytes()));
  CHECK(reports_change(view.to_vector<float>()));
  CHECK(reports_change(view.write_bytes(discard)));
  CHECK(reports_change(write_npy(view, discard)));
  CHECK(reports_change(parse(shared)));
  if (external) return;
  CHECK(reports_change(print_dot(*model, discard)));
  CHECK(printable_model(model).starts_with("<error: the file 'm.onnx' has been changed"));
  CHECK(to_string(*model).starts_with("<error: "));
}

TEST_CASE("renaming, linking, replacing or removing a mapped file is no change", "[native]") {
  const Scratch scratch;
  const std::string bytes = wire_bytes(model_filled_with('a'));
  const std::string path = scratch.write("m.onnx", bytes);
  const auto model = must(load(path));
  const std::function<void()> steps[] = {
      [&] { fs::permissions(path, fs::perms::owner_all); },
      [&] { fs::create_hard_link(path, scratch / "link"); },
      [&] { fs::remove(scratch / "link"); },
      [&] { fs::rename(path, scratch / "moved"); },
      [&] { fs::rename(scratch / "moved", path); },
      [&] { must(save(*model, path)); },
      [&] { must(save(*model, path)); },
      [&] { overwrite(path, "another file by now"); },
      [&] { fs::remove(path); },
  };
  for (const auto& step : steps) {
    step();
    CHECK((wire_bytes(model) == bytes));
  }
}

TEST_CASE("a change during a write stops it") {
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", wire_bytes(model_filled_with('a')));
  const std::string out = scratch.write("out.onnx", "old");
  const auto model = must(load(path));

  SECTION("by the sink itself") {
    const auto truncate = [&](std::string_view /*piece*/) { return overwrite(path, ""), true; };
    CHECK(reports_change(serialize_to(*model, truncate)));
  }
  SECTION("just before the commit") {
    const auto progress = [&](std::uint64_t done, std::uint64_t total) {
      if (done == total) poke(path);
      return true;
    };
    CHECK(reports_change(save(*model, out, {.progress = progress})));
    CHECK(scratch.read("out.onnx") == "old");
  }
}

TEST_CASE("what was taken from a changed file spoils another document too") {
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", wire_bytes(model_filled_with('a')));
  Document<ModelProto> other;

  SECTION("a weight, before the change") {
    other->mutable_graph()->add_initializer(first_weight(must(load(path))));
    poke(path);
  }
  SECTION("a mapped array") {
    std::string npy;
    const auto append = [&](std::string_view piece) { return npy += piece, true; };
    const auto model = model_filled_with('a');
    must(write_npy(must(view_tensor(first_weight(model))), append));
    other->mutable_graph()->add_initializer(*must(load_npy(scratch.write("w.npy", npy))));
    poke(scratch / "w.npy");
  }
  SECTION("small fields alone, after the change") {
    const auto model = must(load(path));
    poke(path);
    other->add_opset_import(model->opset_import(0));
  }
  CHECK(reports_change(serialize(*other)));
  CHECK(reports_change(serialize(*other->clone())));
}

TEST_CASE("a file that was loaded by its descriptor is watched after that is closed") {
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", wire_bytes(model_filled_with('a')));
  const int descriptor = ::open(path.c_str(), O_RDONLY);
  const auto model = must(load(OpenFile{descriptor}));
  ::close(descriptor);
  must(check_unchanged(*model));
  poke(path);
  check_that_nothing_is_written(model, scratch);
}

TEST_CASE("many mappings leave the process its descriptors, and are all watched") {
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", wire_bytes(model_filled_with('a')));
  std::vector<Document<ModelProto>> models;
  models.reserve(300);
  for (int i = 0; i < 300; ++i) models.push_back(must(load(path)));
  const int next = ::open(path.c_str(), O_RDONLY);
  ::close(next);
  CHECK(next <= 128);
  must(check_unchanged(*models.back()));
  poke(path);
  CHECK(reports_change(check_unchanged(*models.back())));
}

TEST_CASE("references into a replaced data file are not serialized or printed") {
  const Scratch scratch;
  auto constant = from_text(R"(graph { node { op_type: "Constant" output: "c"
    attribute { name: "value" type: TENSOR t { data_type: 2 dims: 1048576 } } } })");
  constant->mutable_graph()->mutable_node(0)->mutable_attribute(0)->mutable_t()->set_raw_data(
      std::string(mapped_size, 'c'));
  const auto weight = model_filled_with('a');
  const ModelProto& original = GENERATE(false, true) ? *constant : *weight;
  must(save(original, scratch / "m.onnx", external_to("w.data")));
  const auto model = must(load(scratch / "m.onnx"));
  must(serialize(*model));

  must(save(*model_filled_with('b'), scratch / "m.onnx", external_to("w.data")));
  CHECK(reports_change(serialize(*model)));
  CHECK(reports_change(serialize(*model->clone())));
  CHECK(reports_change(serialize_to(*model, discard)));
  CHECK(reports_change(print_text(*model, discard)));
  CHECK(reports_change(print_json(*model, discard)));
  CHECK(reports_change(print_onnx_syntax(*model, discard)));
  CHECK(to_string(*model).find("<error: a data file has been replaced") != std::string::npos);
}

}  // namespace
}  // namespace onnxwire::test
#endif
