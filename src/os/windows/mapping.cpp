#include "os/windows/system.hpp"

#include <limits>
#include <new>

#include "base/out_of_memory.hpp"
#include "onnxwire/try.hpp"
#include "os/memory.hpp"
#include "os/paging.hpp"

namespace onnxwire::os {
namespace {

/// A view must start at a multiple of this.
std::uint64_t view_granularity() {
  SYSTEM_INFO system = {};
  ::GetSystemInfo(&system);
  return system.dwAllocationGranularity;
}

class Mapping final : public MappedRegion {
 public:
  Mapping(File file, const void* start, std::size_t size)
      : MappedRegion({static_cast<const char*>(start), size}), file_(std::move(file)) {}
  ~Mapping() override { ::UnmapViewOfFile(mapped_bytes().data()); }

  Result<void> watch(const std::string& path) {
    path_ = path;
    ONNXWIRE_TRY_VALUE(first_, file_.info());
    return {};
  }

  bool comes_from_files() const noexcept override { return true; }
  Result<void> check_unchanged() const override {
    ONNXWIRE_TRY_VALUE(const FileInfo& now, file_.info());
    return now.was_written_since(first_) ? changed_in_place_error(path_) : Result<void>();
  }

 private:
  File file_;  // A replaced file is deleted when its last handle closes, which must be after this.
  std::string path_;
  FileInfo first_;
};

}  // namespace

Result<Bytes> File::map(std::uint64_t offset, std::uint64_t size, MappedFiles* /*list*/,
                        const std::string& path) const {
  if (size == 0) return Bytes();
  const auto lead = static_cast<std::size_t>(offset % view_granularity());
  if (size > std::numeric_limits<std::size_t>::max() / 2 - lead) {
    return Error(ErrorCode::out_of_memory, "the file is too large for this address space");
  }
  ONNXWIRE_TRY_VALUE(File && file, duplicate_handle(handle_of(*this)));
  HANDLE section = ::CreateFileMappingW(handle_of(*this), nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (section == nullptr) return last_error();

  const std::uint64_t first = offset - lead;
  const std::size_t length = lead + static_cast<std::size_t>(size);
  const void* start = ::MapViewOfFile(section, FILE_MAP_READ, static_cast<DWORD>(first >> 32),
                                      static_cast<DWORD>(first), length);
  const DWORD cause = ::GetLastError();
  ::CloseHandle(section);
  if (start == nullptr) return error_from(cause);
  const detail::Ref<Mapping> mapping(new (std::nothrow) Mapping(std::move(file), start, length));
  if (mapping.get() == nullptr) {
    ::UnmapViewOfFile(start);
    return detail::out_of_memory_error();
  }
  ONNXWIRE_TRY(mapping->watch(path));
  return detail::Access::share(mapping->mapped_bytes().substr(lead), mapping.get());
}

void advise(std::string_view range, PageHint hint) noexcept {
  // Unlocking pages that were never locked takes them out of the working set. The other hints are
  // left to the system's own read-ahead.
  if (hint == PageHint::evict) ::VirtualUnlock(const_cast<char*>(range.data()), range.size());
#if _WIN32_WINNT >= 0x0602
  WIN32_MEMORY_RANGE_ENTRY entry = {const_cast<char*>(range.data()), range.size()};
  if (hint == PageHint::prefetch) ::PrefetchVirtualMemory(::GetCurrentProcess(), 1, &entry, 0);
#endif
}

void* allocate_pages(std::size_t size) noexcept {
  return ::VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void free_pages(void* pages, std::size_t /*size*/) noexcept {
  ::VirtualFree(pages, 0, MEM_RELEASE);
}

}  // namespace onnxwire::os
