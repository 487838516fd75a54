#include "os/posix/system.hpp"

#include "onnxwire/detail/mapped_files.hpp"

namespace onnxwire::detail {

Result<void> MappedFiles::add(std::string_view mapping, const os::File& file) {
  return add(mapping, os::descriptor_of(file));
}

}  // namespace onnxwire::detail
