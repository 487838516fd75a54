#include "os/file_keys.hpp"

#include <algorithm>
#include <vector>

#include "onnxwire/try.hpp"
#include "os/path.hpp"

namespace onnxwire::os {
namespace {

/// False if the folder shows that it tells this name from its other spellings.
Result<bool> may_be_respelled(const std::string& folder, const std::string& name) {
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

}  // namespace

Result<std::string> FileKeys::key_of(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const FileInfo& info, file_info(path));
  if (info.exists()) {
    if (!info.is_regular()) return path;  // A pipe may have no real path.
    ONNXWIRE_TRY_VALUE(const std::string& real, real_path(path));
    return as_stored(real);
  }
  const Result<std::string> folder = real_path(folder_of(path));
  return "missing " + without_case(folder ? join_path(*folder, file_name_of(path)) : path);
}

/// With each name as its folder lists it.
Result<std::string> FileKeys::as_stored(const std::string& real_path) {
  const std::string name(file_name_of(real_path));
  if (name.empty() || name.size() == real_path.size()) return real_path;
  if (const auto known = stored_.find(real_path); known != stored_.end()) return known->second;
  const std::string folder = folder_of(real_path);
  ONNXWIRE_TRY_VALUE(const std::string& stored_folder,
                     as_stored(folder.substr(0, folder.size() - 1)));
  const auto stored_as = [&](std::string_view entry) {
    return stored_folder + separators[0] + std::string(entry);
  };

  ONNXWIRE_TRY_VALUE(const bool in_doubt, may_be_respelled(folder, name));
  if (!in_doubt) return stored_[real_path] = stored_as(name);
  std::vector<std::string> entries;
  ONNXWIRE_TRY(list_folder(folder, [&](std::string_view entry) -> Result<void> {
    stored_[join_path(folder, entry)] = stored_as(entries.emplace_back(entry));
    return {};
  }));
  if (const auto listed = stored_.find(real_path); listed != stored_.end()) return listed->second;

  // Rules for case beyond ASCII differ, so failing that it is the entry that looks like the file.
  ONNXWIRE_TRY_VALUE(const FileInfo& wanted, file_info(real_path));
  std::string found = name;
  for (const std::string& entry : entries) {
    if (without_case(entry) == without_case(name)) return stored_[real_path] = stored_as(entry);
    ONNXWIRE_TRY_VALUE(const FileInfo& info, file_info(join_path(folder, entry)));
    const bool alike = info.kind == wanted.kind && !info.was_written_since(wanted);
    if (alike && (found == name || entry.size() == name.size())) found = entry;
  }
  return stored_[real_path] = stored_as(found);
}

}  // namespace onnxwire::os
