#include "os/posix/system.hpp"

#include "onnxwire/try.hpp"
#include "os/spool.hpp"

namespace onnxwire::os {

Result<File> create_scratch_file(const std::string& path) {
  ONNXWIRE_TRY_VALUE(File file, open_at(AT_FDCWD, path.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600));
  ONNXWIRE_TRY(remove_file(path));
  return file;
}

Result<void> write_scratch_file(const File& file, std::uint64_t offset, std::string_view bytes) {
  if (::lseek(descriptor_of(file), static_cast<off_t>(offset), SEEK_SET) < 0) return last_error();
  return file.write(bytes);
}

}  // namespace onnxwire::os
