#include "os/file.hpp"

#include <cerrno>

#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/memory.hpp"
#include "os/path.hpp"

namespace onnxwire::os {

Result<Bytes> File::copy(std::uint64_t offset, std::uint64_t size) const {
  ONNXWIRE_TRY_VALUE(const detail::Ref<Buffer>& buffer, Buffer::create(size));
  ONNXWIRE_TRY_VALUE(const std::size_t got,
                     read(buffer->data(), static_cast<std::size_t>(size), offset));
  if (got != size) return Error(ErrorCode::io, "the file shrank while it was being read");
  return buffer->first(got);
}

Result<Bytes> File::contents(std::uint64_t offset, std::uint64_t size, MappedFiles* list,
                             const std::string& path) const {
  // Below this, mapping, the page faults and unmapping cost more than a copy does.
  constexpr std::uint64_t smallest_mapped = 96 << 10;
  if (size >= smallest_mapped) {
    Result<Bytes> mapped = map(offset, size, list, path);
    if (mapped || mapped.error().code() == ErrorCode::out_of_memory) return mapped;
  }
  return copy(offset, size);
}

Error read_only_error() {
  return failure(ErrorCode::io, {system_failure(EACCES), ": it is read-only", Advice::force});
}

Error changed_in_place_error(std::string_view path) {
  return failure(ErrorCode::io,
                 {path.empty() ? "a mapped file" : "the file " + quoted_name(file_name_of(path)),
                  " has been changed in place since it was loaded; load it again"});
}

}  // namespace onnxwire::os
