#include <cstdio>
#include <filesystem>
#include <fstream>

#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

std::string named_model() { return number_field(1, 10) + field(7, field(2, repeat("g", 5000))); }

TEST_CASE("a model loads from a path of any kind") {
  const Scratch scratch;
  const std::string path = scratch.write("模型 é.onnx", named_model());
  CHECK(wire_bytes(*must(load(path))) == named_model());
  CHECK(must(load(std::filesystem::path(std::u8string(path.begin(), path.end()))))->ir_version() ==
        10);
  check_fails(load(scratch / "missing.onnx"), ErrorCode::io, "missing.onnx: ");
  check_fails(load(path + std::string("\0x", 2)), ErrorCode::invalid_argument, "zero byte");
  check_fails(load(scratch / ""), ErrorCode::not_onnx, "folder");
}

TEST_CASE("an empty file is no model, but an empty buffer or tensor file parses") {
  const Scratch scratch;
  const std::string path = scratch.write("empty", "");
  check_fails(load(path), ErrorCode::not_onnx, "it is empty");
  CHECK_FALSE(must(parse(std::string()))->has_graph());
  CHECK_FALSE(must(load<TensorProto>(path))->has_name());
}

TEST_CASE("a buffer is copied, taken over or borrowed") {
  std::string buffer = named_model();
  const std::string_view memory = buffer;
  CHECK_FALSE(is_within(must(parse(buffer))->graph().name(), memory));
  CHECK(is_within(must(parse(borrow(buffer)))->graph().name(), memory));
  const auto owner = must(parse(std::move(buffer)));
  CHECK(is_within(owner->graph().name(), memory));
  CHECK(owner->graph().name() == repeat("g", 5000));
}

TEST_CASE("a range of an open file loads, and the file can then be closed") {
  const Scratch scratch;
  const std::size_t size = named_model().size();
  std::FILE* file = std::fopen(
      scratch.write("bundle", repeat("\xff", 70'001) + named_model() + "\xff").c_str(), "rb");
  REQUIRE(file != nullptr);
  const auto mapped = must(load(OpenFile{fileno(file), 70'001, size}));
  const auto copied = must(load(OpenFile{fileno(file), 70'001, size}, {.read_into_memory = true}));
  check_fails(load(OpenFile{fileno(file), 70'001, size + 2}), ErrorCode::truncated, "past the end");
  std::fclose(file);
  CHECK(wire_bytes(*mapped) == named_model());
  CHECK((*copied == *mapped));
}

TEST_CASE("a file read into memory can be truncated while in use") {
  const Scratch scratch;
  const auto model = must(load(scratch.write("m.onnx", named_model()), {.read_into_memory = true}));
  scratch.write("m.onnx", "");
  CHECK(scratch.read("m.onnx").empty());
  CHECK(wire_bytes(*model) == named_model());
}

#if UINTPTR_MAX > UINT32_MAX && !defined(_WIN32)  // It needs address space, and files with holes.
TEST_CASE("offsets past 4 GiB work, in a single file and in a data file") {
  const Scratch scratch;
  constexpr std::uint64_t gap = (std::uint64_t{4} << 30) + 5;
  const std::string tensor_start = field(8, "big") + tag(9, 2) + varint(gap);
  const std::string graph_start = tag(5, 2) + varint(tensor_start.size() + gap) + tensor_start;
  const std::string graph_end = field(5, field(8, "last") + field(9, float_bytes({1, 2})));
  std::ofstream out(scratch / "big.onnx", std::ios::binary);
  out << tag(7, 2) << varint(graph_start.size() + gap + graph_end.size()) << graph_start;
  out.seekp(gap, std::ios::cur) << graph_end;
  const auto size = static_cast<std::uint64_t>(out.tellp());
  out.close();

  const auto model = must(load(scratch / "big.onnx"));
  CHECK(first_weight(*model).raw_data().size() == gap);
  CHECK(model->graph().initializer(1).raw_data() == float_bytes({1, 2}));
  CHECK(must(serialized_size(*model)) == size);
  check_fails(save(*model, scratch / "copy.onnx"), ErrorCode::too_large,
              "other ONNX readers cannot open");
  check_fails(serialize(*model), ErrorCode::too_large, "external data");
  const Sink stop = [](std::string_view /*piece*/) { return false; };
  check_fails(serialize_to(*model, stop, {.allow_over_2gib = true}), ErrorCode::cancelled,
              "cancelled");

  scratch.write("small.onnx", wire_bytes(*external_model("big.onnx", std::to_string(size - 8))));
  CHECK(values_of(first_weight(*must(load(scratch / "small.onnx")))) == std::vector<float>{1, 2});
}
#endif

TEST_CASE("files that are not models are recognised") {
  const std::string filler = repeat("\x07", 600);
  const std::pair<std::string, const char*> cases[] = {
      {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "git lfs pull"},
      {"\n<!DOCTYPE html><html></html>\n", "HTML"},
      {"\xef\xbb\xbf<?xml version='1.0'?><Error/>", "HTML or XML"},
      {R"({"error": "Entry not found"})", "JSON"},
      {"Entry not found", "plain text"},
      {"# a comment\nir_version: 10\ngraph {\n}\n", "protobuf text"},
      {"<\n  ir_version: 10\n>\nname (float x) => (float y) {}", "textual syntax"},
      {"PK\3\4" + filler, "zip"},
      {"\x80\2\x8a\n" + filler, "pickle"},
      {"\x1f\x8b\x08" + filler, "gzip"},
      {"BZh9" + filler, "bzip2"},
      {"\3757zXZ" + filler, "xz"},
      {"\x28\xb5\x2f\xfd" + filler, "zstd"},
      {"7z\xbc\xaf\x27\x1c" + filler, "7-Zip"},
      {"model.onnx" + std::string(247, '\0') + "ustar" + filler, "tar"},
      {little_endian(16, 8) + R"({"w": {}}       )", "safetensors"},
      {"GGUF" + filler, "GGUF"},
      {little_endian(28, 4) + "TFL3" + filler, "TFLite"},
      {little_endian(20, 4) + "ORTM" + filler, "ORT format"},
      {"\x89HDF\r\n\x1a\n" + filler, "HDF5"},
      {"\x89PNG\r\n\x1a\n" + filler, "PNG picture"},
      {"\xff\xd8\xff\xe0" + filler, "JPEG picture"},
      {"GIF89a" + filler, "GIF picture"},
      {"RIFF" + little_endian(600, 4) + "WEBPVP8L" + filler, "WebP picture"},
      {"BM" + little_endian(600, 8) + little_endian(54, 4) + little_endian(40, 4) + filler, "BMP"},
      {"BMW is not a picture at all", "plain text"},
      {"II" + little_endian(42, 2) + filler, "TIFF picture"},
      {"MM" + little_endian(42 << 8, 2) + filler, "TIFF picture"},
      {wire_bytes(*from_text<TensorProto>(R"(data_type: 1 name: "w" raw_data: "1234")")),
       "single tensor"},
  };
  for (const auto& [input, verdict] : cases)
    check_fails(parse(input), ErrorCode::not_onnx, verdict);

  check_fails(parse(std::string(100, '\0')), ErrorCode::truncated, "zero-filled");
  check_fails(parse(named_model().substr(0, 40) + std::string(9000, '\0')), ErrorCode::truncated,
              "zero-filled");
}

TEST_CASE("recognising a file keeps within the limits of the load") {
  // As a model it fails at its name. As a tensor it has many entries, with a group in each.
  const std::string tensor = field(8, "w") + number_field(2, TensorProto::FLOAT) +
                             repeat(field(13, tag(9, 3) + tag(9, 4)), 20'000);
  check_fails(parse(tensor), ErrorCode::not_onnx, "single tensor");
  check_fails(parse(tensor, {.max_memory = 100'000}), ErrorCode::malformed, "opset_import");
  check_fails(parse(tensor, {.max_depth = 1}), ErrorCode::malformed, "opset_import");
}

TEST_CASE("a valid model is never refused for looking like something else") {
  const std::string looks_like_tflite = number_field(1, 10) + field(2, "TFL3");
  REQUIRE(looks_like_tflite.substr(4) == "TFL3");
  CHECK(must(parse(looks_like_tflite))->producer_name() == "TFL3");
}

}  // namespace
}  // namespace onnxwire::test
