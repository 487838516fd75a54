#include "os/windows/system.hpp"

#include <cstddef>
#include <cstring>
#include <vector>

#include "onnxwire/try.hpp"
#include "os/pending_file.hpp"

#if defined(_MSC_VER)
#pragma comment(lib, "advapi32")
#endif

namespace onnxwire::os {
namespace {

/// What a file passes on to the one that replaces it.
struct Permissions {
  DWORD attributes = 0;
  std::vector<char> access_list;  // A security descriptor. If empty, the folder's is inherited.
};

/// The defaults if there is no such file, or if its file system has no permissions.
Permissions permissions_of(const std::wstring& path) {
  Permissions permissions;
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return permissions;
  permissions.attributes =
      attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM |
                    FILE_ATTRIBUTE_ENCRYPTED | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED);

  DWORD size = 0;
  ::GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> list(size);
  if (::GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size)) {
    permissions.access_list = std::move(list);
  }
  return permissions;
}

/// Whether someone has given the file rights of its own, in place of its folder's.
bool is_protected(std::vector<char>& access_list) {
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  return !access_list.empty() &&
         ::GetSecurityDescriptorControl(access_list.data(), &control, &revision) &&
         (control & SE_DACL_PROTECTED) != 0;
}

/// Calls `claim` with new names beside `target` until it succeeds, or fails for another reason
/// than that the name is taken.
template <class Claim>
Result<std::wstring> claim_temporary_name(const std::string& target, Claim claim) {
  constexpr unsigned most_attempts = 100;
  for (unsigned attempt = 0;; ++attempt) {
    Result<std::wstring> name = system_path(temporary_name_for(target, attempt));
    if (!name || claim(*name)) return name;
    const DWORD code = ::GetLastError();
    const bool taken = code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS;
    if (!taken || attempt == most_attempts) return error_from(code);
  }
}

/// Replaces `to` in one step even if it is in use or read-only. Needs NTFS and Windows 10 1809.
bool rename_as_posix_does(const std::wstring& from, const std::wstring& to) {
  // Older headers lack FileRenameInfoEx and its flags, which lie over `ReplaceIfExists`.
  constexpr int rename_info_ex = 22;
  constexpr DWORD replace = 0x1, posix_semantics = 0x2, ignore_read_only = 0x40;
  constexpr DWORD flags = replace | posix_semantics | ignore_read_only;

  const auto name_size = static_cast<DWORD>(to.size() * sizeof(wchar_t));
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + name_size);
  std::memcpy(request.data(), &flags, sizeof flags);
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileNameLength)], &name_size, sizeof name_size);
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], to.data(), name_size);

  const Result<File> file = open_existing(from, DELETE);
  return file && ::SetFileInformationByHandle(
                     handle_of(*file), static_cast<FILE_INFO_BY_HANDLE_CLASS>(rename_info_ex),
                     request.data(), static_cast<DWORD>(request.size()));
}

bool move_file(const std::wstring& from, const std::wstring& to, DWORD flags = 0) {
  return ::MoveFileExW(from.c_str(), to.c_str(), flags | MOVEFILE_WRITE_THROUGH) != 0;
}

/// A file in use that cannot be replaced can still be renamed. For a moment `to` does not exist.
Result<void> replace_by_moving_aside(const std::wstring& from, const std::wstring& to) {
  const auto move_aside = [&](const std::wstring& name) { return move_file(to, name); };
  ONNXWIRE_TRY_VALUE(const std::wstring& aside,
                     claim_temporary_name(ordinary_path(to), move_aside));
  if (!move_file(from, to)) {
    const Error error = last_error();
    move_file(aside, to);
    return error;
  }
  discard(aside);
  return {};
}

Result<void> rename_over(const std::wstring& from, const std::wstring& to) {
  if (rename_as_posix_does(from, to) || move_file(from, to, MOVEFILE_REPLACE_EXISTING)) return {};
  const DWORD code = ::GetLastError();
  const bool in_use = code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ||
                      code == ERROR_USER_MAPPED_FILE;
  return in_use ? replace_by_moving_aside(from, to) : error_from(code);
}

}  // namespace

Result<PendingFile> PendingFile::create(const std::string& target, const std::string& like,
                                        const Lineage& lineage, bool force) {
  ONNXWIRE_TRY_VALUE(const std::wstring& path, system_path(target));
  ONNXWIRE_TRY_VALUE(const FileInfo& old, file_info(target));
  PendingFile pending(target, old.exists() ? target : like == target ? "" : like, lineage, force);
  if (old.exists() && !old.is_regular()) {
    if (old.kind == FileKind::folder) return error_from(ERROR_ACCESS_DENIED);
    ONNXWIRE_TRY_VALUE(pending.file_, open_existing(path, GENERIC_WRITE));
    pending.direct_ = true;
    return pending;
  }

  if (!force) ONNXWIRE_TRY(refuse_read_only(target));
  Permissions permissions = permissions_of(system_path(pending.like_).value_or(path));
  for (const auto& [source, info] : pending.sources_) {
    if (is_protected(permissions.access_list)) break;
    const Result<std::wstring> wide = system_path(source);
    Permissions theirs = wide ? permissions_of(*wide) : Permissions();
    if (is_protected(theirs.access_list)) permissions.access_list = std::move(theirs.access_list);
  }
  SECURITY_ATTRIBUTES security = {sizeof security, nullptr, FALSE};
  if (!permissions.access_list.empty()) {
    security.lpSecurityDescriptor = permissions.access_list.data();
  }
  HANDLE handle = INVALID_HANDLE_VALUE;
  const auto create = [&](const std::wstring& candidate) {
    handle = ::CreateFileW(candidate.c_str(), GENERIC_WRITE, share_everything, &security,
                           CREATE_NEW, permissions.attributes, nullptr);
    return handle != INVALID_HANDLE_VALUE;
  };
  ONNXWIRE_TRY_VALUE(const std::wstring& name, claim_temporary_name(target, create));
  pending.file_ = *adopt_handle(handle);
  pending.temporary_ = ordinary_path(name);
  return pending;
}

PendingFile::~PendingFile() {
  if (temporary_.empty()) return;
  if (const Result<std::wstring> path = system_path(temporary_)) discard(*path);
}

Result<void> PendingFile::write(std::string_view bytes) {
  advance(bytes.size());
  return file_.write(bytes);
}

void PendingFile::advance(std::size_t size) { written_ += size; }

Result<void> PendingFile::sync() {
  if (!direct_ && !::FlushFileBuffers(handle_of(file_))) return last_error();
  return {};
}

Result<void> PendingFile::close() {
  file_ = File();
  return {};
}

Result<void> PendingFile::commit() {
  if (direct_) return {};
  const Result<std::wstring> from = system_path(temporary_);
  const Result<std::wstring> to = system_path(target_);
  if (!from || !to) return (from ? to : from).error();
  ONNXWIRE_TRY(rename_over(*from, *to));
  temporary_.clear();
  return {};
}

void PendingFile::withdraw() noexcept {
  if (like_ != target_) static_cast<void>(remove_file(target_));
}

Result<void> sync_folder(const std::string& folder) {
  const Result<std::wstring> path = system_path(folder);
  const Result<File> file = path ? open_existing(*path, GENERIC_WRITE) : path.error();
  if (file) ::FlushFileBuffers(handle_of(*file));  // Many file systems cannot, and need not.
  return {};
}

}  // namespace onnxwire::os
