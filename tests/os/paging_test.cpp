#include "os/paging.hpp"

#include <cstring>

#include "os/memory.hpp"
#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

/// Anonymous pages that stand in for a mapped file. On Linux they read as zeros once evicted.
class MarkedPages {
 public:
  static constexpr std::size_t size = 24 * os::paging_stride;

  MarkedPages() : pages_(static_cast<char*>(os::allocate_pages(size))), region_({pages_, size}) {
    REQUIRE(pages_ != nullptr);
    std::memset(pages_, 1, size);
  }
  MarkedPages(const MarkedPages&) = delete;
  MarkedPages& operator=(const MarkedPages&) = delete;
  ~MarkedPages() { os::free_pages(pages_, size); }

  std::string_view range(std::size_t first, std::size_t count) const {
    return {pages_ + first, count};
  }
  void read(std::size_t first, std::size_t count) { os::done_with(range(first, count), &region_); }
  bool is_evicted(std::size_t offset) const { return pages_[offset] == 0; }

 private:
  char* pages_;
  os::MappedRegion region_;
};

TEST_CASE("a mapping evicts what its readers have finished with") {
  constexpr std::size_t stride = os::paging_stride, small = 4096;
  if (const MarkedPages probe;
      os::advise(probe.range(0, stride), os::PageHint::evict), !probe.is_evicted(0)) {
    WARN("skipped: eviction cannot be seen on this system");
    return;
  }
  MarkedPages pages;

  SECTION("small reads add up") {
    pages.read(0, small);
    CHECK_FALSE(pages.is_evicted(0));
    for (std::size_t at = small; at < 4 * stride; at += small) pages.read(at, small);
    for (std::size_t at = 0; at < 3 * stride; at += stride / 2) CHECK(pages.is_evicted(at));
    CHECK_FALSE(pages.is_evicted(6 * stride));
  }
  SECTION("a short gap goes too, but not what a jump passes over") {
    pages.read(0, stride);
    pages.read(4 * stride, small);
    CHECK(pages.is_evicted(2 * stride));
    pages.read(4 * stride + stride / 2, small);
    pages.read(22 * stride, small);
    CHECK(pages.is_evicted(4 * stride + stride / 2));
    CHECK(pages.is_evicted(22 * stride));
    CHECK_FALSE(pages.is_evicted(12 * stride));
  }
  SECTION("nothing waits once the end is read") {
    pages.read(MarkedPages::size - small, small);
    CHECK(pages.is_evicted(MarkedPages::size - 1));
  }
}

}  // namespace
}  // namespace onnxwire::test
