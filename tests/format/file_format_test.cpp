#include "onnxwire/file_format.hpp"

#include "onnxwire/diff.hpp"
#include "support/catch.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

Document<ModelProto> model_with_one_weight() {
  return from_text(R"(ir_version: 10 graph { name: "g"
      initializer { name: "w" data_type: 1 dims: 2 float_data: [1, 2] } })");
}

const SaveOptions to_data_file = {
    .placement = DataPlacement::external, .data_file = "w.data", .threshold = 0};

TEST_CASE("one document is saved as text over its own files, again and again") {
  const Scratch scratch;
  const Path path = scratch / GENERATE("m.txtpb", "m.json", "m.onnxtxt");
  must(save_as(FileFormat::by_extension, model_with_one_weight(), path, to_data_file));
  const auto model = must(load_as(FileFormat::by_extension, path));
  for (int saves = 0; saves < 2; ++saves) {
    must(save_as(FileFormat::by_extension, model, path, to_data_file));
    const auto saved = must(load_as(format_of(path), path));
    CHECK(is_external(saved->graph().initializer(0)));
    CHECK(must(diff(saved, model_with_one_weight())).same());
  }
  CHECK(scratch.files().size() == 2);
}

TEST_CASE("text for a sink takes the data along on request") {
  const Scratch scratch;
  must(save(model_with_one_weight(), scratch / "m.onnx", to_data_file));
  const auto model = must(load(scratch / "m.onnx"));
  const FileFormat format = GENERATE(FileFormat::text, FileFormat::json, FileFormat::onnx_syntax);
  for (const DataPlacement placement : {DataPlacement::automatic, DataPlacement::all_inline}) {
    std::string text;
    const Sink append = [&](std::string_view piece) { return !text.append(piece).empty(); };
    must(serialize_as(format, model, append, {.placement = placement}));
    const Document<ModelProto> parsed(must(parse_as(format, ModelProto::descriptor(), text)));
    const bool is_inline = placement == DataPlacement::all_inline;
    CHECK(is_external(parsed->graph().initializer(0)) != is_inline);
    if (is_inline) CHECK(must(diff(parsed, model)).same());
  }
}

TEST_CASE("a cancelled save of text leaves no file") {
  const Scratch scratch;
  const auto cancel = [](std::uint64_t /*done*/, std::uint64_t /*total*/) { return false; };
  check_fails(
      save_as(FileFormat::json, model_with_one_weight(), scratch / "m", {.progress = cancel}),
      ErrorCode::cancelled, "cancelled");
  CHECK(scratch.files().empty());
}

}  // namespace
}  // namespace onnxwire::test
