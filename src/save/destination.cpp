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
  Result<std::string> folder = os::real_path(os::folder_of(given));
  if (!folder) return about("its folder", folder.error());
  Destination destination = {*std::move(folder), std::string(os::file_name_of(given)), given,
                             info.exists() && !info.is_regular()};

  // The links that lead to a pipe or a terminal lead nowhere as text.
  if (destination.is_stream) return destination;
  ONNXWIRE_TRY_VALUE(destination.file, os::follow_links(given));
  destination.is_stream = os::descriptor_named(destination.file).has_value();
  if (destination.is_stream) return destination;
  ONNXWIRE_TRY_VALUE(destination.file, with_real_folder(destination.file));
  destination.takes_data_files =
      os::join_path(destination.folder, os::file_name_of(destination.file)) == destination.file;
  return destination;
}

Result<std::string> with_real_folder(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::string& folder, os::real_path(os::folder_of(path)));
  return os::join_path(folder, os::file_name_of(path));
}

Result<void> naming_output(const Path& path, const Result<void>& outcome) {
  return outcome ? outcome : about("cannot write " + path.string(), outcome.error());
}

}  // namespace onnxwire::detail
