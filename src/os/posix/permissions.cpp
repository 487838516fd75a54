// Passing a file's permissions on to the one that replaces it, or has its bytes.
#include "os/posix/system.hpp"

#if defined(ONNXWIRE_LINUX)
#include <sys/xattr.h>
#elif defined(__APPLE__)
#include <copyfile.h>
#endif

#include <functional>
#include <vector>

#include "base/endian.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::os {
namespace {

/// File systems without permissions, such as FAT, refuse with one of these, as does any with what
/// only root may set, or with a user that a container lacks.
bool is_not_ours_to_set(int code) {
  return code == EPERM || code == EACCES || code == EINVAL || is_unsupported(code);
}

/// What became of an access list.
enum class ListCopy {
  whole,
  needless,  ///< It could not be set, but the mode alone gives everyone the same rights.
  lost,
};

#if defined(ONNXWIRE_LINUX)

constexpr const char* access_list = "system.posix_acl_access";
constexpr std::size_t longest_attribute = 64 << 10;  // For a value, and for the list of names.

/// `get(buffer, size)` is the system's call. Empty if there is no such thing that we may read.
Result<std::string> read_attribute(const std::function<ssize_t(char*, std::size_t)>& get) {
  std::vector<char> value(longest_attribute);
  const ssize_t size = get(value.data(), value.size());
  if (size >= 0) return std::string(value.data(), static_cast<std::size_t>(size));
  if (errno == ENODATA || is_not_ours_to_set(errno) || is_out_of_reach(errno)) return std::string();
  return last_error();
}

Result<std::string> access_list_of(const std::string& path) {
  return read_attribute([&](char* out, std::size_t size) {
    return ::getxattr(path.c_str(), access_list, out, size);
  });
}

Result<std::string> access_list_of(int descriptor) {
  return read_attribute(
      [&](char* out, std::size_t size) { return ::fgetxattr(descriptor, access_list, out, size); });
}

/// After four bytes of version, an entry has two for its kind, two for its rights and four for an
/// id. This gives the entries for groups and named users, whose rights the mode's group bits limit.
std::string group_class_of(std::string_view list) {
  constexpr std::uint16_t named_user = 2, own_group = 4, named_group = 8;
  std::string entries;
  for (std::size_t at = 4; at + 8 <= list.size(); at += 8) {
    if ((detail::load_little<std::uint16_t>(&list[at]) & (named_user | own_group | named_group)) !=
        0)
      entries += list.substr(at, 8);
  }
  return entries;
}

bool adds_nothing_to(mode_t mode, std::string_view list) {
  const std::string entries = group_class_of(list);
  for (std::size_t at = 0; at < entries.size(); at += 8) {
    const unsigned rights = detail::load_little<std::uint16_t>(&entries[at + 2]);
    if ((rights & (mode >> 3) & S_IRWXO) != (mode & S_IRWXO)) return false;
  }
  return true;
}

Result<void> copy_other_attributes(const std::string& path, int descriptor) {
  const auto list = [&](char* out, std::size_t size) {
    return ::listxattr(path.c_str(), out, size);
  };
  ONNXWIRE_TRY_VALUE(const std::string& names, read_attribute(list));
  std::vector<char> value(names.empty() ? 0 : longest_attribute);
  for (const char* at = names.data(); at < names.data() + names.size(); at += std::strlen(at) + 1) {
    const std::string_view name = at;
    const bool vouches_for_contents =
        name == "security.capability" || name == "security.ima" || name == "security.evm";
    if (name == access_list || vouches_for_contents) continue;
    const ssize_t size = ::getxattr(path.c_str(), at, value.data(), value.size());
    const bool copied = size >= 0 && ::fsetxattr(descriptor, at, value.data(),
                                                 static_cast<std::size_t>(size), 0) == 0;
    if (!copied && errno != ENODATA && !is_not_ours_to_set(errno)) return last_error();
  }
  return {};
}

Result<ListCopy> copy_attributes(const std::string& path, mode_t mode, int descriptor, bool all) {
  if (all) ONNXWIRE_TRY(copy_other_attributes(path, descriptor));
  // The list comes last, as it can take away our right to set the others. The new file may have
  // one from its folder, which is the only way for it to name a user who is unknown here.
  ONNXWIRE_TRY_VALUE(const std::string& wanted, access_list_of(path));
  ONNXWIRE_TRY_VALUE(const std::string& inherited, access_list_of(descriptor));
  if (wanted.empty() && inherited.empty()) return ListCopy::whole;
  if (!wanted.empty()) {
    if (::fsetxattr(descriptor, access_list, wanted.data(), wanted.size(), 0) == 0)
      return ListCopy::whole;
    if (!is_not_ours_to_set(errno)) return last_error();
    if (group_class_of(wanted) == group_class_of(inherited)) return ListCopy::whole;
  }
  if (!inherited.empty() && ::fremovexattr(descriptor, access_list) != 0 &&
      !is_not_ours_to_set(errno))
    return last_error();
  if (wanted.empty()) return ListCopy::whole;
  return adds_nothing_to(mode, wanted) ? ListCopy::needless : ListCopy::lost;
}

Result<bool> has_same_access_list(const std::string& path, int descriptor) {
  ONNXWIRE_TRY_VALUE(const std::string& theirs, access_list_of(path));
  ONNXWIRE_TRY_VALUE(const std::string& ours, access_list_of(descriptor));
  return group_class_of(theirs) == group_class_of(ours);
}

#else

Result<ListCopy> copy_attributes([[maybe_unused]] const std::string& path, mode_t /*mode*/,
                                 [[maybe_unused]] int descriptor, [[maybe_unused]] bool all) {
#if defined(__APPLE__)
  ONNXWIRE_TRY_VALUE(const File& old, File::open_if_readable(path));
  const copyfile_flags_t parts = COPYFILE_ACL | (all ? COPYFILE_XATTR : 0);
  if (old.is_open() && ::fcopyfile(descriptor_of(old), descriptor, nullptr, parts) != 0 &&
      !is_not_ours_to_set(errno))
    return last_error();
#endif
  return ListCopy::whole;
}

Result<bool> has_same_access_list(const std::string& /*path*/, int /*descriptor*/) { return true; }

#endif

/// Sets all but the mode, and changes that to what it should become.
Result<ListCopy> copy_all_but_mode(const std::string& like, int descriptor, bool attributes,
                                   mode_t& mode) {
  struct stat old = {};
  if (::stat(like.c_str(), &old) != 0) return last_error();
  // Only root may give a file away, but anyone may pick among their own groups.
  const auto give_to = [&](uid_t owner) { return ::fchown(descriptor, owner, old.st_gid) == 0; };
  const bool same_group =
      give_to(old.st_uid) || (is_not_ours_to_set(errno) && give_to(static_cast<uid_t>(-1)));
  if (!same_group && !is_not_ours_to_set(errno)) return last_error();
  ONNXWIRE_TRY_VALUE(const ListCopy list,
                     copy_attributes(like, old.st_mode, descriptor, attributes));

  // Another group gets no more than everyone had.
  const bool keeps_group = same_group && list == ListCopy::whole;
  const auto for_group = static_cast<mode_t>(keeps_group ? S_IRWXG : (old.st_mode & S_IRWXO) << 3);
  mode = static_cast<mode_t>(old.st_mode & (list == ListCopy::lost ? S_IRWXU : 07707 | for_group));
  return list;
}

/// Whether all who can read the file by its group's rights can read each source too.
Result<bool> may_keep_group(const File& file, const PrivateFiles& sources) {
  ONNXWIRE_TRY_VALUE(const FileInfo& ours, file.info());
  for (const auto& [path, theirs] : sources) {
    if (!theirs.group_may_read || theirs.group != ours.group) return false;
    ONNXWIRE_TRY_VALUE(const bool same, has_same_access_list(path, descriptor_of(file)));
    if (!same) return false;
  }
  return true;
}

}  // namespace

Result<bool> copy_permissions(const std::string& like, const PrivateFiles& sources,
                              const File& file, bool attributes) {
  if (like.empty() && sources.empty()) return true;
  const int descriptor = descriptor_of(file);
  struct stat status = {};
  if (::fstat(descriptor, &status) != 0) return last_error();
  auto mode = static_cast<mode_t>(status.st_mode & 07777);
  ListCopy list = ListCopy::whole;
  if (!like.empty()) {
    ONNXWIRE_TRY_VALUE(list, copy_all_but_mode(like, descriptor, attributes, mode));
  }
  if (!sources.empty()) {
    ONNXWIRE_TRY_VALUE(const bool keeps_group, may_keep_group(file, sources));
    mode &= keeps_group ? 07770 : 07700;
  }
  if (::fchmod(descriptor, mode) != 0 && !is_not_ours_to_set(errno)) return last_error();
  return list != ListCopy::lost;
}

}  // namespace onnxwire::os
