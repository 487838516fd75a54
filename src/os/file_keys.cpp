#include "os/file_keys.hpp"

#include <algorithm>

#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/path.hpp"

namespace onnxwire::os {
namespace {

/// False if the folder shows that it tells this name from its other spellings.
Result<bool> may_be_respelled(const std::string& folder, std::string_view name) {
  if (separators.size() > 1) return false;  // On Windows, a real path is spelled as it is stored.
  std::string other = without_case(name);
  if (other == name) {
    for (char& c : other) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  if (!std::all_of(name.begin(), name.end(), is_ascii)) return true;
  if (other == name) return false;
  ONNXWIRE_TRY_VALUE(const FileInfo& info, file_info(join_path(folder, other)));
  return info.exists();
}

/// For a path whose name its folder lists otherwise. Rules for case beyond ASCII differ, so failing
/// a match in ASCII it is the entry that looks like the file.
Result<std::string> find_entry_like(const std::string& path) {
  const std::string_view name = file_name_of(path);
  const std::string folder = folder_of(path);
  ONNXWIRE_TRY_VALUE(const FileInfo& wanted, file_info(path));
  std::string found;
  bool is_sure = false;
  ONNXWIRE_TRY(list_folder(folder, [&](std::string_view entry) -> Result<void> {
    if (is_sure) return {};
    is_sure = without_case(entry) == without_case(name);
    ONNXWIRE_TRY_VALUE(const FileInfo& info, file_info(join_path(folder, entry)));
    const bool alike = info.kind == wanted.kind && !info.was_written_since(wanted);
    if (is_sure || (alike && (found.empty() || entry.size() == name.size()))) found = entry;
    return {};
  }));
  return concat({found.empty() ? name : found});
}

}  // namespace

Result<std::string> FileKeys::key_of(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const FileInfo& info, file_info(path));
  if (info.exists()) {
    if (!info.is_regular()) return path;  // A pipe may have no real path.
    ONNXWIRE_TRY_VALUE(const std::string& real, real_path(path));
    return as_stored(real);
  }
  const Result<std::string> folder = real_path(folder_of(path));
  if (!folder) return concat({"missing ", without_case(path)});
  return concat({"missing ", without_case(join_path(*folder, file_name_of(path)))});
}

/// With each name as its folder lists it.
Result<std::string> FileKeys::as_stored(const std::string& real_path) {
  const std::string_view name = file_name_of(real_path);
  if (name.empty() || name.size() == real_path.size()) return real_path;
  const std::string& stored = stored_[real_path];
  if (stored.empty()) ONNXWIRE_TRY(find_spelling(real_path));
  return stored;
}

/// Fills in `stored_` for this path, and for all beside it if the folder has to be listed.
Result<void> FileKeys::find_spelling(const std::string& real_path) {
  const std::string_view name = file_name_of(real_path);
  const std::string folder = folder_of(real_path);
  ONNXWIRE_TRY_VALUE(const std::string& stored_folder,
                     as_stored(folder.substr(0, folder.size() - 1)));
  const auto store = [&](const std::string& path, std::string_view entry) -> Result<void> {
    stored_[path] = concat({stored_folder, separators.substr(0, 1), entry});
    return {};
  };

  ONNXWIRE_TRY_VALUE(const bool in_doubt, may_be_respelled(folder, name));
  if (!in_doubt) return store(real_path, name);
  ONNXWIRE_TRY(list_folder(
      folder, [&](std::string_view entry) { return store(join_path(folder, entry), entry); }));
  if (!stored_[real_path].empty()) return {};
  ONNXWIRE_TRY_VALUE(const std::string& entry, find_entry_like(real_path));
  return store(real_path, entry);
}

}  // namespace onnxwire::os
