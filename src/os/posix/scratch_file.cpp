#include "os/posix/system.hpp"

#include "onnxwire/try.hpp"
#include "os/spool.hpp"

namespace onnxwire::os {

Result<File> create_scratch_file(const std::string& path) {
  ONNXWIRE_TRY_VALUE(File file, open_at(AT_FDCWD, path.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600));
  ONNXWIRE_TRY(remove_file(path));
  return file;
}

}  // namespace onnxwire::os
