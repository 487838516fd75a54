#include "save/destination.hpp"

#include <algorithm>
#include <vector>

#include "base/strings.hpp"
#include "load/input.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/walk.hpp"
#include "os/path.hpp"
#include "os/pending_file.hpp"
#include "tensor/data_source.hpp"

namespace onnxwire::detail {
namespace {

/// The path with its folder resolved, but not its last part, which need not exist.
Result<std::string> with_real_folder(const std::string& path) {
  Result<std::string> folder = os::real_path(os::folder_of(path));
  if (!folder) return folder;
  return os::join_path(*folder, os::file_name_of(path));
}

bool leads_beneath(const std::string& path, const std::string& folder) {
  const Result<std::string> real = os::real_path(path);
  return real && os::is_beneath(*real, folder);
}

bool reference_survives(const TensorProto& tensor, const Destination& destination) {
  DataSource* source = DataSource::of(tensor);
  const bool same_folder = source != nullptr && source->folder() == destination.folder;
  const Result<std::string> location = normalize_location(*external_entry(tensor, "location"));
  if (!location) return same_folder;  // No worse than it was.
  const std::string path = os::join_path(destination.folder, *location);
  const std::optional<os::FileInfo> there = os::file_info(path);
  if (source == nullptr) return there.has_value();  // The caller wrote it, with this file in mind.
  if (!same_folder) return false;

  // An earlier save may have replaced the file that the tensor's offset refers to.
  if (const auto opened = source->opened_id(*location);
      opened && (!there || there->id != *opened)) {
    return false;
  }
  // A link into a download cache is followed only for a model that is such a link too.
  if (source->model_path().empty() || !os::link_target(source->model_path())) return true;
  return !there || leads_beneath(path, destination.folder) ||
         leads_beneath(path, os::folder_of(destination.file));
}

/// The files in `folder` that the tensors below `root` refer to.
std::vector<os::FileId> referenced_files(const Message& root, const std::string& folder) {
  std::vector<os::FileId> files;
  std::string_view previous;
  walk<TensorProto>(root, [&](const TensorProto& tensor) {
    if (!has_reference(tensor)) return;
    const std::string_view written = *external_entry(tensor, "location");
    if (std::exchange(previous, written) == written) return;
    const Result<std::string> location = normalize_location(written);
    if (!location) return;
    if (const auto info = os::file_info(os::join_path(folder, *location)))
      files.push_back(info->id);
  });
  return files;
}

bool is_among(const std::string& path, const std::vector<os::FileId>& files) {
  const std::optional<os::FileInfo> info = os::file_info(path);
  return info && std::find(files.begin(), files.end(), info->id) != files.end();
}

Result<void> protect_source(const DataSource& source, const Message& root,
                            const Destination& destination,
                            const std::vector<std::string>& outputs) {
  if (source.model_path().empty()) return {};
  const Result<std::string> source_file = os::real_path(source.model_path());
  if (!source_file || *source_file == destination.file) return {};
  const std::optional<os::FileInfo> info = os::file_info(*source_file);
  if (!info || info->kind != os::FileKind::regular) return {};

  // The file is read afresh, as edits may have removed references that it still has. If that fails,
  // as it does for text, `root` is the best guide.
  const LoadOptions generous = {.max_depth = highest_max_depth};
  const auto on_disk = load(source.root_type(), *source_file, generous);
  const std::vector<os::FileId> needed =
      referenced_files(on_disk ? on_disk->root() : root, source.folder());
  for (const std::string& output : outputs) {
    if (output != destination.file && is_among(output, {info->id})) {
      return failure(
          ErrorCode::invalid_argument,
          {"the data file would overwrite the source model ", quoted_name(*source_file)});
    }
    if (is_among(output, needed)) {
      return failure(
          ErrorCode::invalid_argument,
          {"refusing to overwrite ", quoted_name(output), ", a data file that the source model ",
           quoted_name(*source_file), " still needs; choose another name or folder"});
    }
  }
  return {};
}

}  // namespace

Result<Destination> resolve_destination(const Path& path) {
  ONNXWIRE_TRY(check_path(path));
  const std::string& given = path.string();
  if (const auto info = os::file_info(given); info && info->kind == os::FileKind::folder) {
    return Error(ErrorCode::io, "it is a folder (directory); name a file");
  }
  Result<std::string> folder = os::real_path(os::folder_of(given));
  if (!folder) return about("its folder", folder.error());
  Result<std::string> file = os::follow_links(given);
  if (file) file = with_real_folder(*file);
  if (!file) return file.error();
  return Destination{*std::move(folder), std::string(os::file_name_of(given)), *std::move(file)};
}

bool references_survive(const Message& root, const Destination& destination) {
  return walk<TensorProto>(root, [&](const TensorProto& tensor) {
    return !has_reference(tensor) || reference_survives(tensor, destination);
  });
}

Result<std::string> resolve_data_file(const Destination& destination, const std::string& location) {
  const auto refuse = [&](ErrorCode code, std::string_view cause) {
    return failure(code, {"data file ", quoted_name(location), ": ", cause});
  };
  const auto is_special = [](const std::string& path) {
    const std::optional<os::FileInfo> info = os::file_info(path);
    return info && info->kind != os::FileKind::regular;
  };
  constexpr ErrorCode misuse = ErrorCode::invalid_argument;
  if (is_special(destination.file)) return refuse(misuse, "a pipe or device has no folder for it");
  if (os::join_path(destination.folder, os::file_name_of(destination.file)) != destination.file) {
    return refuse(misuse,
                  "the model is a link into another folder, where it would not find this file; "
                  "save to the real path, or to a new name");
  }

  Result<std::string> path = with_real_folder(os::join_path(destination.folder, location));
  if (!path) return refuse(ErrorCode::io, path.error().cause());
  if (!os::is_beneath(*path, destination.folder)) {
    return refuse(misuse, "a link leads outside the model's folder");
  }
  if (os::same_spelling(*path, destination.file) ||
      os::same_spelling(*path, os::join_path(destination.folder, destination.name))) {
    return refuse(misuse, "that is the model's own name");
  }
  if (is_special(*path)) return refuse(ErrorCode::io, "it exists and is not a regular file");
  return path;
}

Result<void> check_overwrites(const Message& root, const Destination& destination,
                              std::span<const std::string> data_paths, bool keeps_references) {
  std::vector<std::string> outputs(data_paths.begin(), data_paths.end());
  outputs.push_back(destination.file);
  std::erase_if(outputs, [](const std::string& path) { return !os::file_info(path); });
  if (outputs.empty()) return {};

  std::vector<const DataSource*> sources = {DataSource::of(root)};
  walk<TensorProto>(root, [&](const TensorProto& tensor) {
    const DataSource* source = DataSource::of(tensor);
    if (has_reference(tensor) && std::find(sources.begin(), sources.end(), source) == sources.end())
      sources.push_back(source);
  });
  for (const DataSource* source : sources) {
    if (source == nullptr) continue;
    ONNXWIRE_TRY(protect_source(*source, root, destination, outputs));
  }
  if (keeps_references && is_among(destination.file, referenced_files(root, destination.folder))) {
    return Error(ErrorCode::invalid_argument, "refusing to overwrite the model's own data file");
  }
  return {};
}

}  // namespace onnxwire::detail
