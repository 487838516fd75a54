// What only Windows has: wide and long names, attributes, and files that are in use.
#include <fcntl.h>
#include <io.h>

#include <vector>

#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"
#include "os/pending_file.hpp"
#include "os/windows/system.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

std::string model_by(std::string_view producer) { return number_field(1, 8) + field(2, producer); }

Result<void> save_model_by(std::string_view producer, const std::string& path) {
  return save(must(parse(model_by(producer))).root(), path);
}

TEST_CASE("Windows: paths convert to the system's form and back") {
  const auto check = [](const std::string& given, std::wstring_view wide, std::string_view back) {
    INFO(given);
    CHECK((must(os::system_path(given)) == wide));
    CHECK(os::ordinary_path(wide) == back);
  };
  check("C:/a/../\xe6\xa8\xa1", L"\\\\?\\C:\\\u6a21", "C:\\\xe6\xa8\xa1");
  check("//host/share/m", LR"(\\?\UNC\host\share\m)", R"(\\host\share\m)");
  check(R"(\\?\C:\m)", LR"(\\?\C:\m)", R"(C:\m)");
  check(R"(\\?\Volume{1}/m)", LR"(\\?\Volume{1}\m)", R"(\\?\Volume{1}\m)");
  check("NUL", LR"(\\.\NUL)", R"(\\.\NUL)");
  check_fails(load("caf\xe9.onnx"), ErrorCode::invalid_argument, "not UTF-8");
}

TEST_CASE("Windows: a path may be longer than 260 characters") {
  const Scratch scratch;
  std::vector<std::wstring> folders;
  std::string path = scratch / "";
  while (path.size() < 600) {
    path += repeat("long", 25) + "/";
    folders.push_back(must(os::system_path(path)));
    REQUIRE(::CreateDirectoryW(folders.back().c_str(), nullptr));
  }
  path += "model.onnx";

  // Not `save`, which resolves the folder: Wine's GetFinalPathNameByHandle fails on long paths.
  os::PendingFile file = must(os::PendingFile::create(path, path, {}, false));
  REQUIRE((file.write(model_by("far")) && file.close() && file.commit()));
  CHECK(must(load(path)).root().producer_name() == "far");

  CHECK(::DeleteFileW(must(os::system_path(path)).c_str()));
  for (; !folders.empty(); folders.pop_back()) CHECK(::RemoveDirectoryW(folders.back().c_str()));
}

TEST_CASE("Windows: a mapped file can be replaced, and goes when its document does") {
  const Scratch scratch;
  const std::string path = scratch.write("model.onnx", model_by("old"));
  {
    const auto old = must(load(path));
    save_model_by("new", path).value();
    CHECK(old.root().producer_name() == "old");
    CHECK(scratch.read("model.onnx") == model_by("new"));
  }
  CHECK(scratch.files() == std::set<std::string>{"model.onnx"});
}

TEST_CASE("Windows: a read-only file is replaced only with force, and by another") {
  const Scratch scratch;
  const std::string path = scratch.write("model.onnx", model_by("old"));
  const std::wstring wide = must(os::system_path(path));
  REQUIRE(::SetFileAttributesW(wide.c_str(), FILE_ATTRIBUTE_READONLY));
  CHECK(!save_model_by("new", path));
  must(save(*must(parse(model_by("new"))), path, {.force = true}));
  CHECK((::GetFileAttributesW(wide.c_str()) & FILE_ATTRIBUTE_READONLY) != 0);
  CHECK(scratch.read("model.onnx") == model_by("new"));
  CHECK(scratch.files() == std::set<std::string>{"model.onnx"});
  ::SetFileAttributesW(wide.c_str(), FILE_ATTRIBUTE_NORMAL);
}

TEST_CASE("Windows: a file that someone will not share stays as it is") {
  const Scratch scratch;
  const std::string path = scratch.write("model.onnx", model_by("old"));
  const os::File held =
      must(os::adopt_handle(::CreateFileW(must(os::system_path(path)).c_str(), GENERIC_READ,
                                          FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr)));
  check_fails(save_model_by("new", path), ErrorCode::io, "Windows error 32");
  CHECK(scratch.read("model.onnx") == model_by("old"));
  CHECK(scratch.files() == std::set<std::string>{"model.onnx"});
}

TEST_CASE("Windows: a range is read from any offset, and the descriptor keeps its position") {
  const Scratch scratch;
  constexpr std::size_t offset = 70001;  // Past the first place where a view may start.
  const std::string path = scratch.write("archive", std::string(offset, 'x') + model_by("inside"));
  const int descriptor = ::_wopen(must(os::system_path(path)).c_str(), _O_RDONLY | _O_BINARY);
  const auto doc = load(OpenFile{descriptor, offset}, {.read_into_memory = GENERATE(false, true)});
  CHECK(doc->root().producer_name() == "inside");
  CHECK(::_telli64(descriptor) == 0);
  ::_close(descriptor);
}

TEST_CASE("Windows: a data file must be opened by its real path") {
  const Scratch scratch;
  const std::string real = must(os::real_path(scratch.write("weights", "1234")));
  CHECK(os::File::open_without_links(real).has_value());
  check_fails(os::File::open_without_links(real + R"(\..\weights)"), ErrorCode::io, "its place");
}

}  // namespace
}  // namespace onnxwire::test
