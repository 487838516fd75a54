#include "os/file_stamp.hpp"

#include <ctime>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

#if !defined(_WIN32)
constexpr std::uint64_t one_second = 1'000'000'000;

/// The file's status, as a file system that counts in seconds would give it.
os::FileInfo written_at(std::time_t time, const std::string& path) {
  os::FileInfo info = must(os::file_info(path));
  info.modified = info.status_changed = static_cast<std::uint64_t>(time) * one_second;
  return info;
}

TEST_CASE("a file is the same after its volume is mounted again") {
  const Scratch scratch;
  const std::string path = scratch.write("w", "weights");
  os::FileInfo now = written_at(1000, path);
  const os::FileStamp stamp(now, path);
  ++now.id.volume;
  CHECK(stamp.matches(now, path));
  ++now.id.index;
  CHECK(stamp.matches(now, path) == os::may_renumber_files(path));
  now.status_changed += one_second;
  CHECK(!stamp.matches(now, path));
}

TEST_CASE("where a file's time is too coarse to show a write, its contents do") {
  const Scratch scratch;
  const std::string path = scratch.write("w", "weights");
  os::FileInfo now = written_at(std::time(nullptr) + 60, path);
  const os::FileStamp stamp(now, path);
  const os::FileStamp unread(now);
  scratch.write("w", "WEIGHTS");
  CHECK(!stamp.matches(now, path));
  scratch.write("w", "weights");
  ++now.id.volume;
  CHECK(stamp.matches(now, path));
  CHECK(!unread.matches(now, path));
}
#endif

}  // namespace
}  // namespace onnxwire::test
