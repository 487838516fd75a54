#include "os/windows/system.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iterator>
#include <system_error>

#include "onnxwire/error_text.hpp"

namespace onnxwire::os {
namespace {

constexpr std::wstring_view device_prefix = LR"(\\.\)";
constexpr std::wstring_view verbatim_share_prefix = LR"(\\?\UNC\)";

std::string to_utf8(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  const int size = ::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                         text.data(), static_cast<int>(text.size()), {}, {});
  text.resize(static_cast<std::size_t>(size));
  return text;
}

Result<std::wstring> to_wide(const std::string& path) {
  constexpr std::size_t longest = std::size_t{3} * 32767;
  if (path.size() > longest) return error_from(ERROR_FILENAME_EXCED_RANGE);
  std::wstring wide(path.size(), L'\0');
  const int room = static_cast<int>(path.size());
  const int size =
      ::MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.data(), room, wide.data(), room);
  if (size == 0) return Error(ErrorCode::invalid_argument, "the file name is not UTF-8");
  wide.resize(static_cast<std::size_t>(size));
  return wide;
}

Result<std::wstring> full_path(const std::wstring& path) {
  std::wstring absolute(MAX_PATH, L'\0');
  for (;;) {
    const auto room = static_cast<DWORD>(absolute.size());
    const DWORD size = ::GetFullPathNameW(path.c_str(), room, absolute.data(), nullptr);
    if (size == 0) return last_error();
    absolute.resize(size);
    if (size < room) return absolute;
  }
}

HANDLE open_handle(const std::wstring& path, DWORD access, DWORD flags) {
  constexpr DWORD folders_too = FILE_FLAG_BACKUP_SEMANTICS;
  return ::CreateFileW(path.c_str(), access, share_everything, nullptr, OPEN_EXISTING,
                       flags | folders_too, nullptr);
}

}  // namespace

Error error_from(DWORD code) {
  // The commonest causes read as they do on other systems.
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      return system_failure(ENOENT);
    case ERROR_ACCESS_DENIED:
      return system_failure(EACCES);
    case ERROR_INVALID_HANDLE:
      return system_failure(EBADF);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return system_failure(ENOSPC);
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
      return system_failure(ENOMEM);
    default:
      break;
  }
  wchar_t words[512];
  constexpr DWORD as_one_line =
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
  const DWORD size = ::FormatMessageW(as_one_line, nullptr, code, 0, words,
                                      static_cast<DWORD>(std::size(words)), nullptr);
  const auto nearest = std::system_category().default_error_condition(static_cast<int>(code));
  const int number = nearest.category() == std::generic_category() ? nearest.value() : 0;
  return {ErrorCode::io,
          concat({to_utf8({words, size}), "(Windows error ", code, ")"}),
          {},
          {},
          Advice::none,
          number};
}

Result<File> adopt_handle(HANDLE handle) {
  if (handle == INVALID_HANDLE_VALUE) return last_error();
  return File(reinterpret_cast<File::Native>(handle));
}

Result<File> duplicate_handle(HANDLE handle) {
  HANDLE process = ::GetCurrentProcess();
  HANDLE copy = nullptr;
  if (!::DuplicateHandle(process, handle, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) {
    return last_error();
  }
  return adopt_handle(copy);
}

Result<File> open_existing(const std::wstring& path, DWORD access, DWORD flags) {
  return adopt_handle(open_handle(path, access, flags));
}

bool is_out_of_reach(DWORD code) {
  return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ||
         code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ||
         code == ERROR_INVALID_NAME || code == ERROR_FILENAME_EXCED_RANGE ||
         code == ERROR_CANT_RESOLVE_FILENAME || code == ERROR_CANT_ACCESS_FILE ||
         code == ERROR_DELETE_PENDING || code == ERROR_DIRECTORY;
}

Result<File> open_within_reach(const std::wstring& path, DWORD access) {
  HANDLE handle = open_handle(path, access, 0);
  if (handle == INVALID_HANDLE_VALUE && is_out_of_reach(::GetLastError())) return File();
  return adopt_handle(handle);
}

bool discard(const std::wstring& path) {
  const auto mark = [&] {
    HANDLE handle =
        open_handle(path, DELETE, FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
    return handle != INVALID_HANDLE_VALUE && ::CloseHandle(handle);
  };
  return mark() || (::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL) && mark());
}

Result<std::wstring> system_path(const std::string& path) {
  Result<std::wstring> wide = to_wide(path);
  if (!wide) return wide;
  std::replace(wide->begin(), wide->end(), L'/', L'\\');
  if (wide->starts_with(verbatim_prefix)) return wide;

  wide = full_path(*wide);
  if (!wide || wide->starts_with(device_prefix) || wide->starts_with(verbatim_prefix)) return wide;
  if (wide->starts_with(LR"(\\)")) return std::wstring(verbatim_share_prefix) + wide->substr(2);
  return std::wstring(verbatim_prefix) + *wide;
}

std::string ordinary_path(std::wstring_view path) {
  if (path.starts_with(verbatim_share_prefix)) {
    return R"(\\)" + to_utf8(path.substr(verbatim_share_prefix.size()));
  }
  const bool drive = path.starts_with(verbatim_prefix) && path.find(L':') == 5;
  return to_utf8(drive ? path.substr(verbatim_prefix.size()) : path);
}

}  // namespace onnxwire::os
