#include "save/data_names.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/path.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::detail {
namespace {

/// With `_` for what a file name can have but a location cannot: onnx refuses `..` anywhere, and
/// text that is not UTF-8.
std::string fit_for_onnx(std::string_view name) {
  std::string fit(name);
  for (std::size_t at = 0; at < name.size();) {
    const CodePoint c = first_code_point(name.substr(at));
    if (!c.valid || name.substr(at).starts_with("..")) fit[at] = '_';
    at += c.size;
  }
  return fit;
}

std::string default_location(std::string_view model_name) {
  std::string name = concat({model_name, ".data"});
  for (char& c : name) c = c == ':' || c == '\\' ? '_' : c;
  if (name[0] == '.') name[0] = '_';  // Hidden data would not go along later.
  return fit_for_onnx(name);
}

Result<std::string> chosen_location(const std::string& wanted) {
  Result<std::string> location = normalize_location(wanted);
  if (!location) return Error(ErrorCode::invalid_argument, location.error().cause());
  if (fit_for_onnx(*location) == *location) return location;
  return Error(ErrorCode::invalid_argument,
               "onnx refuses a name that has two dots in a row, or is not UTF-8; choose another");
}

/// Such as "w-2-00001-of-00003.data" for "w.data", at the second attempt.
std::string numbered(std::string_view name, std::size_t attempt, std::size_t shard,
                     std::size_t count) {
  const auto zeros_for = [](std::size_t n) {
    return std::string_view("00000").substr(std::min<std::size_t>(5, concat({n}).size()));
  };
  const std::size_t dot = name.find_last_of("./");
  const std::size_t end = dot != std::string::npos && name[dot] == '.' ? dot : name.size();
  return concat(
      {name.substr(0, end), attempt == 1 ? "" : concat({"-", attempt}),
       count == 1 ? "" : concat({"-", zeros_for(shard), shard, "-of-", zeros_for(count), count}),
       name.substr(end)});
}

/// The real folder for data files that are named like `location`.
Result<std::string> folder_for(const std::string& location, const Destination& destination) {
  const auto misuse = [](const char* cause) { return Error(ErrorCode::invalid_argument, cause); };
  if (destination.is_stream) return misuse("a pipe, device or descriptor has no folder for it");
  if (!destination.takes_data_files) {
    return misuse(
        "the model is a link into another folder, where it would not find this file; save to the "
        "real path, or to a new name");
  }
  ONNXWIRE_TRY_VALUE(const std::string& path,
                     with_real_folder(path_in(destination.folder, location)));
  if (!os::is_beneath(path, destination.folder))
    return misuse("a link leads outside the model's folder");
  return os::folder_of(path);
}

/// Why a data file cannot have this path, if it cannot. Fails only if the system does.
Result<std::optional<Error>> fault_of(const std::string& path, const SavePlan& plan,
                                      const Destination& destination, bool force, Guard& guard) {
  using Fault = std::optional<Error>;
  // Many file systems ignore letter case, and there is no telling which before the files exist.
  const std::string spelling = os::without_case(path);
  if (spelling == os::without_case(destination.file) ||
      spelling == os::without_case(os::join_path(destination.folder, destination.name))) {
    return Fault(Error(ErrorCode::invalid_argument, "that is the model's own name"));
  }
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
  if (info.exists() && !info.is_regular())
    return Fault(Error(ErrorCode::io, "it exists and is not a regular file"));
  if (plan.keeps_references) {
    ONNXWIRE_TRY_VALUE(const bool kept, guard.is_referenced(path));
    if (kept) return Fault(Error(ErrorCode::invalid_argument, "the model still needs it"));
  }
  if (force) return Fault();
  if (const Result<void> writable = os::refuse_read_only(path); !writable)
    return Fault(writable.error());
  ONNXWIRE_TRY_VALUE(const std::string& objection, guard.objection_to(path, Guard::Writing::data));
  return objection.empty() ? Fault() : overwrite_refusal(objection);
}

}  // namespace

Result<std::vector<DataName>> name_data_files(const SavePlan& plan, const Destination& destination,
                                              const SaveOptions& options, Guard& guard) {
  const Result<std::string> wanted = options.data_file.empty() ? default_location(destination.name)
                                                               : chosen_location(options.data_file);
  if (!wanted) return about_data_file(options.data_file, wanted.error());
  const std::size_t count = plan.data_files.size();
  std::vector<DataName> names(count);
  if (count == 0) return names;
  const Result<std::string> folder = folder_for(*wanted, destination);
  if (!folder) return about_data_file(*wanted, folder.error());

  // A file that joins those that the model keeps was not what the user named.
  const bool ours =
      options.data_file.empty() || (plan.keeps_references && !plan.survey.references.empty());
  for (std::size_t attempt = 1, done = 0; done < count;) {
    DataName& name = names[done];
    name.location = numbered(*wanted, attempt, ++done, count);
    name.path = os::join_path(*folder, os::file_name_of(name.location));
    ONNXWIRE_TRY_VALUE(const std::optional<Error>& fault,
                       fault_of(name.path, plan, destination, options.force && !ours, guard));
    if (!fault) continue;
    if (!ours) return about_data_file(name.location, *fault);
    done = 0;
    ++attempt;
  }
  return names;
}

DataName interim_name_for(const DataName& name, std::size_t index) {
  // A killed save can leave its model with this file, so it must not look temporary.
  const std::string file = concat({"weights-", os::unique_mark(), "-", index, ".data"});
  return {concat({std::string_view(name.location).substr(0, name.location.rfind('/') + 1), file}),
          os::join_path(os::folder_of(name.path), file)};
}

Error about_data_file(std::string_view location, const Error& error) {
  return failure(error.code(), {"data file ", quoted_name(location), ": ", error});
}

}  // namespace onnxwire::detail
