#include "os/posix/system.hpp"

#if defined(ONNXWIRE_LINUX)
#include <sys/syscall.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <new>

#include "base/out_of_memory.hpp"
#include "onnxwire/mapped_files.hpp"
#include "onnxwire/try.hpp"
#include "os/memory.hpp"
#include "os/paging.hpp"
#include "os/posix/file_watch.hpp"

namespace onnxwire::os {
namespace {

std::size_t system_page_size() { return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)); }

std::size_t past_boundary(const void* address, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment;
}

/// Returns how much it copied. The caller writes the rest, and so meets any error that lasts.
std::size_t copy_in_kernel([[maybe_unused]] int source, [[maybe_unused]] std::uint64_t offset,
                           [[maybe_unused]] std::size_t size, [[maybe_unused]] const File& target) {
  std::size_t done = 0;
  // Android ends a process that makes a call which it does not know.
#if defined(ONNXWIRE_LINUX) && defined(SYS_copy_file_range) && !defined(__ANDROID__)
  while (done < size) {
    // Blocks are shared only by a call that starts at one.
    const auto into_block = static_cast<std::size_t>(offset % block_size);
    const std::size_t wanted =
        std::min(size - done, into_block == 0 ? size : block_size - into_block);
    const long copied =
        ::syscall(SYS_copy_file_range, source, &offset, descriptor_of(target), nullptr, wanted, 0);
    if (copied <= 0) break;
    done += static_cast<std::size_t>(copied);
  }
#endif
  return done;
}

class Mapping final : public MappedRegion {
 public:
  Mapping(void* start, std::size_t size, std::uint64_t offset, MappedFiles* list)
      : MappedRegion({static_cast<const char*>(start), size}), offset_(offset), list_(list) {}
  ~Mapping() override {
    if (list_ != nullptr) list_->remove(mapped_bytes());
    ::munmap(const_cast<char*>(mapped_bytes().data()), mapped_bytes().size());
  }

  Result<void> watch(const File& file, std::uint64_t end, const std::string& path) {
    if (list_ != nullptr) return list_->add(mapped_bytes(), descriptor_of(file));
    return watch_.start(file, end, path);
  }

  bool comes_from_files() const noexcept override { return true; }
  Result<void> check_unchanged() const override {
    if (list_ == nullptr) return watch_.check_unchanged();
    return list_->is_intact(mapped_bytes()) ? Result<void>() : changed_in_place_error("");
  }

  std::size_t copy_to(const File& target, std::string_view range) const override {
    const std::uint64_t offset =
        offset_ + static_cast<std::uint64_t>(range.data() - mapped_bytes().data());
    if (File spare; list_ == nullptr)
      return copy_in_kernel(descriptor_of(watch_.file(spare)), offset, range.size(), target);
    std::size_t copied = 0;
    list_->use_file(mapped_bytes(), [&](int source) {
      copied = copy_in_kernel(source, offset, range.size(), target);
    });
    return copied;
  }

 private:
  std::uint64_t offset_;
  MappedFiles* list_;  // If there is one, it does the watching.
  FileWatch watch_;
};

}  // namespace

Result<Bytes> File::map(std::uint64_t offset, std::uint64_t size, MappedFiles* list,
                        const std::string& path) const {
  if (size == 0) return Bytes();
  const auto lead = static_cast<std::size_t>(offset % system_page_size());
  if (size > std::numeric_limits<std::size_t>::max() / 2 - lead) {
    return Error(ErrorCode::out_of_memory, "the file is too large for this address space");
  }
  const std::size_t length = lead + static_cast<std::size_t>(size);
  void* start = ::mmap(nullptr, length, PROT_READ, MAP_PRIVATE, descriptor_of(*this),
                       static_cast<off_t>(offset - lead));
  if (start == MAP_FAILED) return last_error();
  const detail::Ref<Mapping> mapping(new (std::nothrow)
                                         Mapping(start, length, offset - lead, list));
  if (mapping.get() == nullptr) {
    ::munmap(start, length);
    return detail::out_of_memory_error();
  }
  ONNXWIRE_TRY(mapping->watch(*this, offset + size, path));
  return detail::Access::share(mapping->mapped_bytes().substr(lead), mapping.get());
}

void advise(std::string_view range, PageHint hint) noexcept {
  const std::size_t lead = past_boundary(range.data(), system_page_size());
  void* start = const_cast<char*>(range.data() - lead);
  const std::size_t size = lead + range.size();
  // In the order of PageHint. glibc ignores the POSIX spelling of the last, and old releases of
  // Android lack that call.
#if defined(ONNXWIRE_LINUX)
  constexpr int codes[] = {MADV_NORMAL, MADV_RANDOM, MADV_WILLNEED, MADV_DONTNEED};
  ::madvise(start, size, codes[static_cast<int>(hint)]);
#else
  constexpr int codes[] = {POSIX_MADV_NORMAL, POSIX_MADV_RANDOM, POSIX_MADV_WILLNEED,
                           POSIX_MADV_DONTNEED};
  ::posix_madvise(start, size, codes[static_cast<int>(hint)]);
#endif
}

#if defined(__EMSCRIPTEN__)
// There a mapping is memory from malloc, and cannot be trimmed.
void* allocate_pages(std::size_t size) noexcept {
  return std::aligned_alloc(system_page_size(), whole_huge_pages(size));
}

void free_pages(void* pages, std::size_t /*size*/) noexcept { std::free(pages); }
#else
void* allocate_pages(std::size_t size) noexcept {
  // Only aligned ranges get huge pages, so map one more and trim both ends.
  size = whole_huge_pages(size);
  void* mapped = ::mmap(nullptr, size + huge_page_size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const std::size_t lead =
      (huge_page_size - past_boundary(mapped, huge_page_size)) % huge_page_size;
  char* pages = static_cast<char*>(mapped) + lead;
  if (lead != 0) ::munmap(mapped, lead);
  ::munmap(pages + size, huge_page_size - lead);
#if defined(ONNXWIRE_LINUX)
  ::madvise(pages, size, MADV_HUGEPAGE);
#endif
  return pages;
}

void free_pages(void* pages, std::size_t size) noexcept { ::munmap(pages, whole_huge_pages(size)); }
#endif

}  // namespace onnxwire::os
