#include "os/windows/system.hpp"

#include "onnxwire/try.hpp"
#include "os/spool.hpp"

namespace onnxwire::os {

Result<File> create_scratch_file(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::wstring& name, system_path(path));
  return adopt_handle(::CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, share_everything,
                                    nullptr, CREATE_NEW,
                                    FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
}

Result<void> write_scratch_file(const File& file, std::uint64_t offset, std::string_view bytes) {
  LARGE_INTEGER position = {};
  position.QuadPart = static_cast<LONGLONG>(offset);
  if (!::SetFilePointerEx(handle_of(file), position, nullptr, FILE_BEGIN)) return last_error();
  return file.write(bytes);
}

}  // namespace onnxwire::os
