#include <atomic>
#include <filesystem>
#include <thread>

#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

std::string data_file() { return float_bytes({9, 9, 1, 2, 9}); }

Document<ModelProto> load_external(const Scratch& scratch, std::string_view location,
                                   const LoadOptions& options = {}, std::string_view offset = "8") {
  return must(
      load(scratch.write("m/model.onnx", wire_bytes(*external_model(location, offset))), options));
}

bool reads_one_two(const ModelProto& model) {
  return values_of(first_weight(model)) == std::vector<float>{1, 2};
}

void check_read_refused(const ModelProto& model, std::string_view cause) {
  check_fails(view_tensor(first_weight(model)), ErrorCode::external_data, cause);
}

TEST_CASE("external data is found beside the model, whatever the working directory") {
  const Scratch scratch;
  scratch.write("m/sub/wé.data", data_file());
  for (const char* location : {"sub/wé.data", "sub\\wé.data", "./x/../sub//wé.data"}) {
    CHECK(reads_one_two(*load_external(scratch, location)));
  }

  const auto start = std::filesystem::current_path();
  std::filesystem::current_path(scratch / "m");
  const auto model = load("model.onnx");
  std::filesystem::current_path(start);
  CHECK(reads_one_two(model.value().root()));
}

TEST_CASE("a model opens without its data, which is looked for again until it is there") {
  const Scratch scratch;
  const auto model = load_external(scratch, "w.data");
  CHECK(contains(printable_graph(model->graph()), "graph g"));
  check_read_refused(*model, "tensor 'w': data file 'w.data': ");
  scratch.write("m/w.data", data_file());
  CHECK(reads_one_two(*model));
}

TEST_CASE("locations that leave the folder or name no file are refused") {
  const Scratch scratch;
  const std::string outside = scratch.write("w.data", data_file());
  scratch.write("m/w.data", data_file());
  scratch.write("m/sub/other", "");
  for (const std::string& location :
       std::vector<std::string>{outside, "../w.data", "..\\w.data", "sub/../../w.data",
                                "../m/w.data", "C:w.data", "\\w.data"}) {
    check_read_refused(*load_external(scratch, location), "outside");
  }
  check_read_refused(*load_external(scratch, ""), "names no file");
  check_read_refused(*load_external(scratch, "sub"), "data file 'sub'");
  check_read_refused(*load_external(scratch, std::string("w.data\0x", 8)), "zero byte");
  check_read_refused(*load_external(scratch, "*/_ORT_MEM_ADDR_/*"), "memory inside");
}

TEST_CASE("absolute locations are read, and repaired by a save, once the user names the folder") {
  const Scratch scratch;
  const std::string real = scratch.write("data/sub/w.data", data_file());
  scratch.write("data/w.data", repeat("x", 20));
  const LoadOptions named = {.external_data = {.base_folder = scratch / "data"}};
  for (const char* location : {"/home/someone/sub/w.data", "C:\\export\\sub\\w.data"}) {
    check_read_refused(*load_external(scratch, location), "set base_folder");
    const auto model = load_external(scratch, location, named);
    CHECK(must(data_file_size(first_weight(*model))) == 20);
    must(save(*model, scratch / "data/repaired.onnx"));
    CHECK(must(diff(*model, *must(load(scratch / "data/repaired.onnx")))).same());
    CHECK(contains(check(*model).findings.at(0).message, "to repair it"));
    CHECK(reads_one_two(*must(load(scratch / "data/repaired.onnx"))));
  }
  const std::string resolved = std::filesystem::canonical(real).string();
  CHECK(reads_one_two(*load_external(scratch, resolved,
                                     {.external_data = {.allowed_folders = {scratch / "data"}}})));
  check_read_refused(*load_external(scratch, scratch.write("secret", data_file()), named),
                     "outside");

  auto two = external_model("/a/w.data");
  two->mutable_graph()->add_initializer(first_weight(*external_model("/b/w.data")));
  check_read_refused(*must(parse(wire_bytes(*two), named)), "several absolute paths");
}

TEST_CASE("offsets, lengths and contents are checked") {
  const Scratch scratch;
  scratch.write("m/w.data", data_file());
  for (const char* offset : {"", "+8", "-8", " 8", "8 ", "0x8", "8.0", "18446744073709551616"}) {
    check_read_refused(*load_external(scratch, "w.data", {}, offset), "plain decimal");
  }
  check_read_refused(*load_external(scratch, "w.data", {}, "13"),
                     "it has 20 bytes, but the tensor needs 8 at offset 13");
  check_read_refused(*load_external(scratch, "w.data", {}, "18446744073709551615"), "too short");
  scratch.write("m/lfs.data",
                "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 20\n");
  check_read_refused(*load_external(scratch, "lfs.data"), "Git LFS pointer");

  auto model = load_external(scratch, "w.data");
  TensorProto& tensor = *model->mutable_graph()->mutable_initializer(0);
  add_entry(tensor, "basepath", "/elsewhere");
  add_entry(tensor, "length", "0");
  CHECK(reads_one_two(*model));
  add_entry(tensor, "length", "4");
  check_read_refused(*model, "the length is 4, but the shape needs 8");
}

#if !defined(_WIN32)  // Making a symbolic link takes a privilege there.
TEST_CASE("links are followed within the allowed folders only", "[native]") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  scratch.write("m/real.data", data_file());
  scratch.write("m2/w.data", data_file());
  fs::create_symlink("real.data", scratch / "m/inside");
  fs::create_symlink("../m2/w.data", scratch / "m/leaving");
  fs::create_directory_symlink("../m2", scratch / "m/folder");

  CHECK(reads_one_two(*load_external(scratch, "inside")));
  check_read_refused(*load_external(scratch, "leaving"), "outside");
  check_read_refused(*load_external(scratch, "folder/w.data"), "outside");
  CHECK(reads_one_two(*load_external(scratch, "leaving",
                                     {.external_data = {.allowed_folders = {scratch / "m2"}}})));

  const LoadOptions strict = {.external_data = {.refuse_links = true}};
  CHECK(reads_one_two(*load_external(scratch, "real.data", strict)));
  check_read_refused(*load_external(scratch, "inside", strict), "it is a link");
  fs::create_hard_link(scratch / "m/real.data", scratch / "m/hard");
  CHECK(reads_one_two(*load_external(scratch, "hard")));
  check_read_refused(*load_external(scratch, "hard", strict), "it is a link");
}

TEST_CASE("a download cache of links loads, and a copy saved in it keeps its data") {
  const Scratch scratch;
  scratch.write("blobs/a", wire_bytes(*external_model("w.data")));
  scratch.write("blobs/b", data_file());
  std::filesystem::create_symlink("../blobs/a", scratch / "snapshot/model.onnx");
  std::filesystem::create_symlink("../blobs/b", scratch / "snapshot/w.data");
  const auto model = must(load(scratch / "snapshot/model.onnx"));
  CHECK(reads_one_two(*model));
  must(save(*model, scratch / "snapshot/copy.onnx"));
  CHECK(reads_one_two(*must(load(scratch / "snapshot/copy.onnx"))));
}
#endif

TEST_CASE("a model from memory needs a base folder or a resolver") {
  const Scratch scratch;
  scratch.write("m/sub/w.data", data_file());
  const std::string bytes = wire_bytes(*external_model("sub\\w.data"));
  check_read_refused(*must(parse(bytes)), "base_folder");
  CHECK(reads_one_two(*must(parse(bytes, {.external_data = {.base_folder = scratch / "m"}}))));

  std::vector<std::string> asked;
  LoadOptions options;
  options.external_data.resolver = [&](std::string_view location) -> Result<Bytes> {
    asked.emplace_back(location);
    if (location == "gone") return Error(ErrorCode::io, "not in the archive");
    return Bytes(data_file());
  };
  const auto model = must(parse(bytes, options));
  for (int time = 0; time < 2; ++time) CHECK(reads_one_two(*model));
  check_read_refused(*must(parse(wire_bytes(*external_model("../w")), options)), "outside");
  check_read_refused(*must(parse(wire_bytes(*external_model("gone")), options)),
                     "not in the archive");
  CHECK(asked == std::vector<std::string>{"sub/w.data", "gone"});
}

TEST_CASE("a tensor copied to another document still finds its data") {
  const Scratch scratch;
  scratch.write("m/w.data", data_file());
  Document<ModelProto> other;
  other->mutable_graph()->add_initializer(first_weight(*load_external(scratch, "w.data")));
  CHECK(reads_one_two(*other->clone()));
  must(save(*other, scratch / "other/model.onnx"));
  CHECK(reads_one_two(*must(load(scratch / "other/model.onnx"))));
}

TEST_CASE("threads read one document at once, and share one mapping", "[threads]") {
  const Scratch scratch;
  scratch.write("m/w.data", data_file());
  auto built = external_model("w.data");
  TensorProto& varints = *built->mutable_graph()->add_initializer();
  for (int i = 0; i < 5000; ++i) varints.add_int32_data(i);
  const std::string bytes = wire_bytes(*built);
  const std::string path = scratch.write("m/model.onnx", bytes);

  for (int round = 0; round < 10; ++round) {
    const auto model = must(load(path));
    std::atomic<int> right = 0;
    const char* addresses[4] = {};
    std::vector<std::thread> threads;
    for (const char*& address : addresses) {
      threads.emplace_back([&model, &right, &bytes, seen = &address] {
        right += model->graph().initializer(1).int32_data(4999) == 4999 ? 1 : 0;
        *seen = view_tensor(first_weight(*model))->bytes()->data();
        right += serialize(*model->clone())->view() == bytes ? 1 : 0;
        right += check(*model).error_count == 1 && !to_string(*model).empty() ? 1 : 0;
      });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(right == 12);
    for (const char* address : addresses) CHECK((address == addresses[0]));
  }
}

}  // namespace
}  // namespace onnxwire::test
