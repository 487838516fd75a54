#include "private_copy.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace onnxwire::python {
namespace {

constexpr std::size_t copying_step = std::size_t{1} << 20;

int protection_of(const Region& region) { return PROT_READ | (region.is_array ? PROT_WRITE : 0); }

bool read_fully(const OwnedFile& file, char* out, std::size_t size, std::size_t offset) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = ::pread(file.descriptor(), out + done, std::min(size - done, copying_step),
                                static_cast<off_t>(offset + done));
    if (got <= 0) return false;
    done += static_cast<std::size_t>(got);
  }
  return true;
}

bool fits_in_memory(std::size_t size) {
  return size / static_cast<std::size_t>(::getpagesize()) <
         static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES)) / 2;
}

/// Gives `fresh` the pages in which the array differs from `original`, and touches no others.
void copy_written_pages(const Region& array, const char* original, char* fresh) {
  const auto page = static_cast<std::size_t>(::getpagesize());
  for (std::size_t at = 0; at < array.size; at += page) {
    const std::size_t size = std::min(page, array.size - at);
    if (std::memcmp(original + at, array.start + at, size) != 0)
      std::memcpy(fresh + at, array.start + at, size);
  }
}

/// Compares through a mapping of its own, so that the pages do not stay resident.
bool copy_written_pages(const Region& array, const OwnedFile& copy, char* fresh) {
  Region original = array;
  if (!map(original, copy)) return false;
  copy_written_pages(array, original.start, fresh);
  ::munmap(original.start, original.size);
  return true;
}

/// One call does it, so no reader meets a gap.
bool put_in_place([[maybe_unused]] char* fresh, [[maybe_unused]] const Region& region) {
#if defined(__linux__)
  return ::mremap(fresh, region.size, region.size, MREMAP_MAYMOVE | MREMAP_FIXED, region.start) !=
         MAP_FAILED;
#else
  return false;  // Without leases, nothing is ever moved.
#endif
}

}  // namespace

bool map(Region& region, const OwnedFile& file) {
  void* const start =
      ::mmap(nullptr, region.size, protection_of(region), MAP_PRIVATE | MAP_NORESERVE,
             file.descriptor(), static_cast<off_t>(region.offset));
  if (start == MAP_FAILED) return false;
  region.start = static_cast<char*>(start);
  return true;
}

OwnedFile temporary_copy(const OwnedFile& file, std::size_t size, const std::string& folder,
                         std::chrono::seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  OwnedFile copy = temporary_file(folder);
  if (!copy.is_open()) return {};
  std::vector<char> buffer(copying_step);
  for (std::size_t done = 0; done < size;) {
    if (std::chrono::steady_clock::now() > deadline && fits_in_memory(size)) return {};
    const std::size_t step = std::min(size - done, copying_step);
    if (!read_fully(file, buffer.data(), step, done)) return {};
    if (!write_fully(copy, {buffer.data(), step})) return {};
    done += step;
  }
  return copy;
}

bool move_to_copy(const Region& region, const OwnedFile& copy) {
  Region fresh = region;
  if (!map(fresh, copy)) return false;
  const bool is_ready = !region.is_array || copy_written_pages(region, copy, fresh.start);
  if (is_ready && put_in_place(fresh.start, region)) return true;
  ::munmap(fresh.start, fresh.size);
  return false;
}

bool move_to_memory(const Region& region, const OwnedFile& file) {
  // The library evicts the pages of a model that it has read, which would clear private ones.
  const int sharing = region.is_array ? MAP_PRIVATE : MAP_SHARED;
  void* const memory =
      ::mmap(nullptr, region.size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return false;
  char* const fresh = static_cast<char*>(memory);
  if (read_fully(file, fresh, region.size, region.offset)) {
    if (region.is_array) copy_written_pages(region, fresh, fresh);
    if (::mprotect(fresh, region.size, protection_of(region)) == 0 && put_in_place(fresh, region))
      return true;
  }
  ::munmap(fresh, region.size);
  return false;
}

bool fill_with_zeros(const Region& region) {
  return ::mmap(region.start, region.size, protection_of(region),
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED;
}

}  // namespace onnxwire::python
