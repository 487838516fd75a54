// Windows lets no one truncate a mapped file, so there is nothing to list.
#include "onnxwire/detail/mapped_files.hpp"

namespace onnxwire::detail {

Result<void> MappedFiles::detach(const Path& /*path*/) { return {}; }

Result<void> MappedFiles::detach_in_open_folders(const Path& /*relative*/) { return {}; }

Result<void> MappedFiles::add_to(MappedFiles& /*list*/, std::string_view /*mapping*/,
                                 const os::File& /*file*/) {
  return {};
}

void MappedFiles::remove_from(MappedFiles& /*list*/, std::string_view /*mapping*/) noexcept {}

}  // namespace onnxwire::detail
