#include "os/windows/system.hpp"

#include <memory>

#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/folder_lock.hpp"
#include "os/path.hpp"

namespace onnxwire::os {

Result<void> list_folder(const std::string& folder,
                         const std::function<Result<void>(std::string_view name)>& visit) {
  ONNXWIRE_TRY_VALUE(const std::wstring& pattern, system_path(join_path(folder, "*")));
  WIN32_FIND_DATAW entry = {};
  HANDLE search = ::FindFirstFileW(pattern.c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE)
    return is_out_of_reach(::GetLastError()) ? Result<void>() : last_error();
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, ::FindClose);
  do {
    ONNXWIRE_TRY(visit(ordinary_path(entry.cFileName)));
  } while (::FindNextFileW(search, &entry));
  return ::GetLastError() == ERROR_NO_MORE_FILES ? Result<void>() : last_error();
}

/// A folder cannot be locked here, so a mutex that is named after it stands in.
Result<bool> FolderLock::try_take(const std::string& folder) {
  ONNXWIRE_TRY_VALUE(const FileInfo& info, file_info(folder));
  const std::string name = concat({R"(Global\onnxwire-)", info.id.volume, "-", info.id.index});
  HANDLE handle = ::CreateMutexA(nullptr, FALSE, name.c_str());
  if (handle == nullptr) return true;
  ONNXWIRE_TRY_VALUE(File && mutex, adopt_handle(handle));
  const DWORD outcome = ::WaitForSingleObject(handle, wait_in_milliseconds);
  if (outcome == WAIT_FAILED) return last_error();
  if (outcome == WAIT_TIMEOUT) return false;
  held_ = std::move(mutex);
  return true;
}

FolderLock::~FolderLock() {
  if (held_.is_open()) ::ReleaseMutex(handle_of(held_));
}

}  // namespace onnxwire::os
