#include "os/windows/system.hpp"

#include <io.h>
#include <winioctl.h>

#include <algorithm>
#include <functional>

#include "onnxwire/try.hpp"

namespace onnxwire::os {
namespace {

/// Network drives refuse much larger reads and writes.
constexpr std::size_t largest_transfer = std::size_t{16} << 20;

/// A symbolic link's REPARSE_DATA_BUFFER, which only the driver kit declares.
struct LinkData {
  ULONG tag;
  USHORT data_size, reserved;
  USHORT target_offset, target_size;  // In bytes, within `names`.
  USHORT label_offset, label_size;
  ULONG flags;
  wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
};

std::uint64_t join_halves(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

/// Opening a named pipe connects to it, even if only to ask what it is.
bool names_a_pipe(const std::wstring& path) { return path.starts_with(LR"(\\.\pipe\)"); }

/// Where an open file is, whatever links led to it.
Result<std::string> final_path(const File& file) {
  for (const bool by_drive : {true, false}) {  // Some volumes, such as RAM disks, have no drive.
    const DWORD naming = by_drive ? VOLUME_NAME_DOS : VOLUME_NAME_NT;
    const DWORD room = ::GetFinalPathNameByHandleW(handle_of(file), nullptr, 0, naming) + 1;
    std::wstring path(room, L'\0');
    const DWORD size = ::GetFinalPathNameByHandleW(handle_of(file), path.data(), room, naming);
    if (size == 0 || size >= room) continue;
    path.resize(size);
    return ordinary_path(by_drive ? path : LR"(\\?\GLOBALROOT)" + path);
  }
  return last_error();
}

Result<std::size_t> read_fully(HANDLE file, char* out, std::size_t size,
                               std::optional<std::uint64_t> offset) {
  std::size_t done = 0;
  while (done < size) {
    OVERLAPPED at = {};
    at.Offset = static_cast<DWORD>(offset.value_or(0) + done);
    at.OffsetHigh = static_cast<DWORD>((offset.value_or(0) + done) >> 32);
    const auto wanted = static_cast<DWORD>(std::min(size - done, largest_transfer));
    DWORD got = 0;
    if (!::ReadFile(file, out + done, wanted, &got, offset ? &at : nullptr)) {
      const DWORD code = ::GetLastError();
      if (code == ERROR_HANDLE_EOF || code == ERROR_BROKEN_PIPE) break;
      return error_from(code);
    }
    if (got == 0) break;
    done += got;
  }
  return done;
}

}  // namespace

File::~File() {
  if (is_open()) ::CloseHandle(handle_of(*this));
}

Result<File> File::open(const std::string& path) {
  const Result<std::wstring> wide = system_path(path);
  return wide ? open_existing(*wide, GENERIC_READ) : wide.error();
}

Result<File> File::open_if_readable(const std::string& path) {
  const Result<std::wstring> wide = system_path(path);
  if (!wide || names_a_pipe(*wide)) return File();
  return open_within_reach(*wide, GENERIC_READ);
}

Result<File> File::duplicate(int descriptor) {
  const std::intptr_t handle = descriptor < 0 ? -1 : ::_get_osfhandle(descriptor);
  if (handle < 0) return error_from(ERROR_INVALID_HANDLE);
  return duplicate_handle(reinterpret_cast<HANDLE>(handle));
}

Result<File> File::open_without_links(const std::string& path) {
  // Windows cannot be told to stop at links in folders, but it tells where an open file is.
  ONNXWIRE_TRY_VALUE(File file, open(path));
  ONNXWIRE_TRY_VALUE(const std::string& opened, final_path(file));
  if (opened != path) return Error(ErrorCode::io, "a link or another file has taken its place");
  return file;
}

Result<FileInfo> File::info() const {
  FileInfo info;
  if (const DWORD type = ::GetFileType(handle_of(*this)); type != FILE_TYPE_DISK) {
    info.kind = type == FILE_TYPE_PIPE ? FileKind::pipe : FileKind::device;
    return info;
  }
  BY_HANDLE_FILE_INFORMATION status = {};
  if (!::GetFileInformationByHandle(handle_of(*this), &status)) return last_error();
  if ((status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) info.kind = FileKind::folder;
  info.size = join_halves(status.nFileSizeHigh, status.nFileSizeLow);
  info.all_may_read = false;
  info.hard_links = status.nNumberOfLinks;
  info.id = {status.dwVolumeSerialNumber, join_halves(status.nFileIndexHigh, status.nFileIndexLow)};
  info.modified =
      join_halves(status.ftLastWriteTime.dwHighDateTime, status.ftLastWriteTime.dwLowDateTime);

  // These mean that the file system has no index to give. Its files must still be told apart.
  if (info.id.index == 0 || info.id.index == ~std::uint64_t{0}) {
    ONNXWIRE_TRY_VALUE(const std::string& path, final_path(*this));
    info.id.index = std::hash<std::string>()(path);
  }
  return info;
}

Result<std::uint64_t> File::position() const {
  LARGE_INTEGER position = {};
  if (!::SetFilePointerEx(handle_of(*this), {}, &position, FILE_CURRENT)) return last_error();
  return static_cast<std::uint64_t>(position.QuadPart);
}

Result<std::size_t> File::read(char* out, std::size_t size,
                               std::optional<std::uint64_t> offset) const {
  HANDLE file = handle_of(*this);
  if (!offset) return read_fully(file, out, size, offset);

  // Reading at an offset moves the position, which a duplicate shares with the caller's descriptor.
  LARGE_INTEGER before = {};
  if (!::SetFilePointerEx(file, {}, &before, FILE_CURRENT)) return last_error();
  Result<std::size_t> got = read_fully(file, out, size, offset);
  if (!::SetFilePointerEx(file, before, nullptr, FILE_BEGIN)) return last_error();
  return got;
}

Result<void> File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), largest_transfer));
    DWORD done = 0;
    if (!::WriteFile(handle_of(*this), bytes.data(), size, &done, nullptr)) return last_error();
    bytes.remove_prefix(done);
  }
  return {};
}

Result<FileInfo> file_info(const std::string& path) {
  const Result<std::wstring> wide = system_path(path);
  if (!wide) return FileInfo{.kind = FileKind::missing};
  if (names_a_pipe(*wide)) return FileInfo{.kind = FileKind::pipe};
  ONNXWIRE_TRY_VALUE(const File& file, open_within_reach(*wide, 0));
  return file.is_open() ? file.info() : FileInfo{.kind = FileKind::missing};
}

bool may_renumber_files(const std::string& /*path*/) { return false; }

bool has_unsettled_time(const FileInfo& /*info*/) { return false; }

Result<void> refuse_read_only(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::wstring& wide, system_path(path));
  const DWORD attributes =
      names_a_pipe(wide) ? INVALID_FILE_ATTRIBUTES : ::GetFileAttributesW(wide.c_str());
  const bool is_marked =
      attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
  return is_marked ? read_only_error() : Result<void>();
}

Result<void> remove_file(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::wstring& wide, system_path(path));
  return discard(wide) ? Result<void>() : last_error();
}

Result<std::string> absolute_path(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::wstring& wide, system_path(path));
  return ordinary_path(wide);
}

std::optional<int> descriptor_named(const std::string& /*path*/) { return std::nullopt; }

Result<std::string> real_path(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::wstring& wide, system_path(path));
  if (names_a_pipe(wide)) return ordinary_path(wide);
  ONNXWIRE_TRY_VALUE(const File& file, open_existing(wide, 0));
  return final_path(file);
}

std::optional<std::string> link_target(const std::string& path) {
  const Result<std::wstring> wide = system_path(path);
  if (!wide || names_a_pipe(*wide)) return std::nullopt;
  const Result<File> file = open_existing(*wide, 0, FILE_FLAG_OPEN_REPARSE_POINT);
  LinkData link = {};
  DWORD size = 0;
  if (!file ||
      !::DeviceIoControl(handle_of(*file), FSCTL_GET_REPARSE_POINT, nullptr, 0, &link,
                         MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &size, nullptr) ||
      link.tag != IO_REPARSE_TAG_SYMLINK ||
      std::size_t{link.target_offset} + link.target_size > sizeof link.names) {
    return std::nullopt;
  }
  std::wstring target(link.names + link.target_offset / sizeof(wchar_t),
                      link.target_size / sizeof(wchar_t));
  // An absolute target has the kernel's spelling of the prefix.
  if (target.starts_with(LR"(\??\)")) target.replace(0, verbatim_prefix.size(), verbatim_prefix);
  return ordinary_path(target);
}

}  // namespace onnxwire::os
