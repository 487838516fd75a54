// What the Windows sources share.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <string>
#include <string_view>

#include "os/file.hpp"

namespace onnxwire::os {

/// Others may do anything to a file that we have open, as on POSIX. Above all they may rename it,
/// which saving over a mapped file relies on.
inline constexpr DWORD share_everything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Starts a path that may be longer than 260 characters, and that the system takes as it is.
inline constexpr std::wstring_view verbatim_prefix = LR"(\\?\)";

inline HANDLE handle_of(const File& file) { return reinterpret_cast<HANDLE>(file.native()); }

Error error_from(DWORD code);
inline Error last_error() { return error_from(::GetLastError()); }

/// Takes over what CreateFileW returned, or reports why it failed.
Result<File> adopt_handle(HANDLE handle);

/// A second handle on the same open file.
Result<File> duplicate_handle(HANDLE handle);

/// Opens a file, folder or device that exists. With no `access`, it can only be asked about.
Result<File> open_existing(const std::wstring& path, DWORD access, DWORD flags = 0);

/// Whether the error says that a path leads to nothing that we may use, and not that a call failed.
bool is_out_of_reach(DWORD code);

/// As `open_existing`, but gives a closed File for one that is out of reach.
Result<File> open_within_reach(const std::wstring& path, DWORD access);

/// Deletes a file now or, if it is in use, when its last handle closes. False if it cannot.
bool discard(const std::wstring& path);

/// A UTF-8 path as the system wants it: absolute, wide, and free of the limit on length.
Result<std::wstring> system_path(const std::string& path);

/// The other way: UTF-8, and without `verbatim_prefix` where a drive or share can stand alone.
std::string ordinary_path(std::wstring_view path);

}  // namespace onnxwire::os
