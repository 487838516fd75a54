#include "save/destination.hpp"

#include "load/input.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/path.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::detail {

Result<Destination> resolve_destination(const Path& path) {
  ONNXWIRE_TRY(check_path(path));
  const std::string& given = path.string();
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(given));
  if (info.kind == os::FileKind::folder) {
    return Error(ErrorCode::io, "it is a folder (directory); name a file");
  }
  const Result<std::string> folder = os::real_path(os::folder_of(given));
  if (!folder)
    return about(concat({"the folder ", quoted_name(os::folder_of(given))}), folder.error());

  // The links that lead to a pipe or a terminal lead nowhere as text.
  const bool is_special = info.exists() && !info.is_regular();
  ONNXWIRE_TRY_VALUE(const std::string& end, is_special ? given : os::follow_links(given));
  const bool is_stream = is_special || os::descriptor_named(end);
  ONNXWIRE_TRY_VALUE(const std::string& file, is_stream ? end : with_real_folder(end));
  const bool is_in_folder = os::join_path(*folder, os::file_name_of(file)) == file;
  return Destination{*folder, std::string(os::file_name_of(given)), file, is_stream,
                     !is_stream && is_in_folder};
}

Result<std::string> with_real_folder(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::string& folder, os::real_path(os::folder_of(path)));
  return os::join_path(folder, os::file_name_of(path));
}

Result<void> naming_output(const Path& path, const Result<void>& outcome) {
  return outcome ? outcome : about(concat({"cannot write ", path.string()}), outcome.error());
}

}  // namespace onnxwire::detail
