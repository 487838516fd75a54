// Passing a file's permissions on to the one that replaces it.
#include "os/posix/system.hpp"

#if defined(ONNXWIRE_LINUX)
#include <sys/xattr.h>
#elif defined(__APPLE__)
#include <copyfile.h>
#endif

#include "onnxwire/detail/try.hpp"

namespace onnxwire::os {
namespace {

/// File systems without permissions, such as FAT, refuse with one of these, as does any with what
/// only root may set.
bool is_not_ours_to_set(int code) {
  return code == EPERM || code == EACCES || is_unsupported(code);
}

#if defined(ONNXWIRE_LINUX)

Result<void> copy_attributes(const std::string& path, int descriptor, bool all) {
  constexpr const char* access_list = "system.posix_acl_access";
  // The new file may have one from its folder, which the old one lacks.
  if (::fremovexattr(descriptor, access_list) != 0 && errno != ENODATA &&
      !is_not_ours_to_set(errno))
    return last_error();

  constexpr std::size_t longest = 64 << 10;  // For a value, and for the list of names.
  std::string names(2 * longest, '\0');
  char* const value = &names[longest];
  const ssize_t names_size = ::listxattr(path.c_str(), names.data(), longest);
  if (names_size < 0) return is_unsupported(errno) ? Result<void>() : last_error();

  const auto copy = [&](const char* name) {
    const ssize_t size = ::getxattr(path.c_str(), name, value, longest);
    if (size < 0) return errno == ENODATA || is_unsupported(errno);
    return ::fsetxattr(descriptor, name, value, static_cast<std::size_t>(size), 0) == 0;
  };
  for (const char* at = names.data(); all && at < names.data() + names_size;
       at += std::strlen(at) + 1) {
    const std::string_view name = at;
    const bool vouches_for_contents =
        name == "security.capability" || name == "security.ima" || name == "security.evm";
    if (name == access_list || vouches_for_contents) continue;
    if (!copy(at) && !is_not_ours_to_set(errno)) return last_error();
  }
  // Last, as it can take away our right to set the others.
  return copy(access_list) ? Result<void>() : last_error();
}

#elif defined(__APPLE__)

Result<void> copy_attributes(const std::string& path, int descriptor, bool all) {
  ONNXWIRE_TRY_VALUE(const File& old, File::open_if_readable(path));
  const copyfile_flags_t parts = COPYFILE_ACL | (all ? COPYFILE_XATTR : 0);
  if (!old.is_open() || ::fcopyfile(descriptor_of(old), descriptor, nullptr, parts) == 0) return {};
  return is_not_ours_to_set(errno) ? Result<void>() : last_error();
}

#else

Result<void> copy_attributes(const std::string& /*path*/, int /*descriptor*/, bool /*all*/) {
  return {};
}

#endif

}  // namespace

Result<void> copy_permissions(const std::string& path, const struct stat& old, const File& file,
                              bool attributes) {
  const int descriptor = descriptor_of(file);
  // Only root may give a file away, but anyone may pick among their own groups.
  const auto give_to = [&](uid_t owner) { return ::fchown(descriptor, owner, old.st_gid) == 0; };
  const auto is_refused = [] { return errno == EINVAL || is_not_ours_to_set(errno); };
  const bool same_group = give_to(old.st_uid) || (is_refused() && give_to(static_cast<uid_t>(-1)));
  if (!same_group && !is_refused()) return last_error();
  ONNXWIRE_TRY(copy_attributes(path, descriptor, attributes));

  // Another group gets no more than everyone had.
  const mode_t for_group = same_group ? S_IRWXG : (old.st_mode & S_IRWXO) << 3;
  const auto mode = static_cast<mode_t>(old.st_mode & (07707 | for_group));
  if (::fchmod(descriptor, mode) != 0 && !is_not_ours_to_set(errno)) return last_error();
  return {};
}

}  // namespace onnxwire::os
