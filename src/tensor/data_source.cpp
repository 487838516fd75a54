#include "tensor/data_source.hpp"

#include <algorithm>

#include "base/out_of_memory.hpp"
#include "base/strings.hpp"
#include "message/slots.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/walk.hpp"
#include "os/path.hpp"

namespace onnxwire::detail {
namespace {

Error refusal(std::string_view cause) { return {ErrorCode::external_data, cause}; }

}  // namespace

bool is_git_lfs_pointer(std::string_view bytes) noexcept {
  constexpr std::size_t longest_pointer = 1024;
  return bytes.size() <= longest_pointer && bytes.starts_with("version https://git-lfs.");
}

Result<Ref<DataSource>> DataSource::create(const Descriptor& root_type, const ModelFile& model,
                                           const ExternalDataOptions& options,
                                           bool read_into_memory, MappedFiles* mappings) {
  if (model.path.empty() && !model.is_stream && options.base_folder.empty() && !options.resolver)
    return Ref<DataSource>();

  Ref<DataSource> source(new DataSource(root_type, mappings));
  source->resolver_ = options.resolver;
  source->refuse_links_ = options.refuse_links;
  source->refuse_hard_links_ = options.refuse_hard_links;
  source->read_into_memory_ = read_into_memory;
  if (options.resolver) return source;

  // A later change of the working directory must do no harm. Links are resolved only for a model
  // that has data files, as that costs more than loading a small one does.
  source->model_.info = model.info;
  if (!model.path.empty()) source->model_.path = os::absolute_path(model.path).value_or("");
  if (!options.base_folder.empty()) {
    auto folder = os::real_path(options.base_folder.string());
    if (!folder) return about("the base folder " + options.base_folder.string(), folder.error());
    source->folder_ = *std::move(folder);
    source->folder_was_named_ = true;
  }
  for (const Path& allowed : options.allowed_folders) {
    auto folder = os::real_path(allowed.string());
    if (!folder) return about("the allowed folder " + allowed.string(), folder.error());
    source->allowed_folders_.push_back(*std::move(folder));
  }
  return source;
}

DataSource* DataSource::of(const Message& tensor) noexcept {
  return static_cast<DataSource*>(origin_of(tensor));
}

void DataSource::note_data_files(const Message& root) {
  // A host that lists its mappings may rewrite the model's file, which then vouches for nothing.
  const bool notes_all = mappings_ != nullptr;
  constexpr std::size_t most_noted = 4096;
  std::optional<std::string_view> previous;
  const auto note = [&](const TensorProto& tensor) {
    if (!is_external(tensor)) return;
    noted_any_ = true;
    const std::optional<std::string_view> location = external_entry(tensor, "location");
    if (resolver_ || !location || std::exchange(previous, location) == location) return;
    if (!notes_all && by_path_.size() >= most_noted) return;
    if (const Result<std::string> path = locate(*location)) {
      Known& known = by_path_[*path];
      if (known.info) return;
      if (const Result<os::FileInfo> info = os::file_info(*path)) known.info = *info;
      if (known.info) noted_size_ += known.info->size;
    }
  };
  // A walk would add a fifth to every load. For what this misses, the model's own file vouches.
  if (!notes_all && !model_.path.empty() && &root_type_ == &ModelProto::descriptor()) {
    for (const TensorProto& tensor : static_cast<const ModelProto&>(root).graph().initializer())
      note(tensor);
  } else {
    walk<TensorProto>(root, note);
  }
  if (by_path_.empty() || is_model_unchanged().value_or(false)) return;
  for (auto& [path, known] : by_path_) known.info.reset();
}

Result<Bytes> DataSource::open(std::string_view location) {
  const std::lock_guard lock(mutex_);
  ONNXWIRE_TRY_VALUE(const std::string& path, locate(location));
  Known& known = by_path_[path];
  if (known.contents) return *known.contents;
  ONNXWIRE_TRY_VALUE(Bytes && contents, resolver_ ? resolver_(path) : read(path, known));
  if (is_git_lfs_pointer(contents.view())) {
    known.info.reset();  // It is meant to be replaced.
    return refusal("it is a Git LFS pointer, not the data; fetch that with `git lfs pull`");
  }
  known.contents = contents;
  return contents;
}

Result<void> DataSource::check_unchanged() const {
  const std::lock_guard lock(mutex_);
  for (const auto& [path, known] : by_path_) {
    const Shared* owner = known.contents ? Access::owner_of(*known.contents) : nullptr;
    if (owner != nullptr) ONNXWIRE_TRY(owner->check_unchanged());
  }
  return {};
}

Result<bool> DataSource::confirm(std::string_view location) {
  const std::lock_guard lock(mutex_);
  const Result<std::string> path = locate(location);
  if (resolver_ || !path) return false;
  ONNXWIRE_TRY_VALUE(const os::FileInfo& now, os::file_info(*path));
  return accept(now, by_path_[*path]);
}

Result<std::string> DataSource::path_of(std::string_view location) {
  if (resolver_) return refusal("it comes from a resolver");
  const std::lock_guard lock(mutex_);
  return locate(location);
}

const std::string& DataSource::folder() {
  const std::lock_guard lock(mutex_);
  resolve_folder();
  return folder_;
}

const std::string& DataSource::model_path() {
  folder();
  return model_.path;
}

Result<bool> DataSource::model_is_unchanged() {
  const std::lock_guard lock(mutex_);
  return is_model_unchanged();
}

void DataSource::model_was_saved(const os::FileInfo& before, const os::FileInfo& after) {
  const std::lock_guard lock(mutex_);
  if (before.is_unchanged_from(model_.info)) model_.info = after;
}

Result<bool> DataSource::is_model_unchanged() const {
  if (model_.path.empty()) return true;
  ONNXWIRE_TRY_VALUE(const os::FileInfo& now, os::file_info(model_.path));
  return now.is_unchanged_from(model_.info);
}

void DataSource::resolve_folder() {
  if (folder_is_resolved_) return;
  // A model that could be opened may still be in a folder that cannot be resolved. It then has
  // none.
  if (!model_.path.empty()) {
    if (Result<std::string> real = os::real_path(os::folder_of(model_.path))) {
      model_.path = os::join_path(*real, os::file_name_of(model_.path));
      if (!folder_was_named_) folder_ = *std::move(real);
    } else if (real.error().code() == ErrorCode::out_of_memory) {
      throw_out_of_memory();
    }
  }
  folder_is_resolved_ = true;
}

Result<std::string> DataSource::locate(std::string_view location) {
  if (resolver_) return normalize_location(location);
  resolve_folder();
  if (is_absolute_location(location)) return locate_absolute(location);
  ONNXWIRE_TRY_VALUE(std::string && relative, normalize_location(location));
  if (folder_.empty()) return no_folder_error();
  return path_in(folder_, std::move(relative));
}

/// Only the user's word lets such a location count: a folder that it lies in, or one to look in.
Result<std::string> DataSource::locate_absolute(std::string_view location) {
  const std::size_t start = location.find_first_not_of("/\\", location.find(':') == 1 ? 2 : 0);
  const std::string_view root = location.substr(0, start);
  ONNXWIRE_TRY_VALUE(const std::string& rest, normalize_location(location.substr(root.size())));
  const std::string whole = path_in("", std::string(root) + rest);
  const auto holds = [&](const std::string& folder) { return os::is_beneath(whole, folder); };
  if ((folder_was_named_ && holds(folder_)) ||
      std::any_of(allowed_folders_.begin(), allowed_folders_.end(), holds)) {
    return whole;
  }
  if (!folder_was_named_) {
    return refusal(
        "an absolute path is outside the model's folder; set base_folder to the folder that has "
        "the file");
  }

  // The longest end of the path that exists in the folder, of up to so many parts.
  constexpr int most_parts = 8;
  std::string found;
  std::size_t end = rest.size();
  for (int parts = 0; parts < most_parts && end != std::string::npos; ++parts) {
    end = rest.rfind('/', end - 1);
    std::string path = path_in(folder_, rest.substr(end + 1));
    ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
    if (info.exists()) found = std::move(path);
  }
  if (found.empty()) {
    return refusal(
        "an absolute path is outside the model's folder, which has no file of that name");
  }
  Known& known = by_path_[found];
  if (known.guessed_for.empty()) known.guessed_for = whole;
  known.ambiguous = known.ambiguous || known.guessed_for != whole;
  if (!known.ambiguous) return found;
  return refusal(
      "several absolute paths end in this name, and the folder has one file for them all");
}

/// The rules are applied to the resolved path, which is then opened without following any link.
Result<DataSource::Checked> DataSource::open_checked(const std::string& path, Known& known) {
  ONNXWIRE_TRY_VALUE(const std::string& real, os::real_path(path));
  if (!allows(real)) {
    return refusal(
        "a link leads outside the model's folder; to trust the folder that it leads to, "
        "add that to allowed_folders");
  }
  ONNXWIRE_TRY_VALUE(os::File && file, os::File::open_without_links(real));
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, file.info());
  if (!info.is_regular()) return refusal("it is not a regular file");
  if (refuse_links_ && (!os::same_spelling(real, path) || info.hard_links > 1)) {
    return refusal("it is a link, which refuse_links forbids");
  }
  if (refuse_hard_links_ && info.hard_links > 1)
    return refusal("it has several hard links, which refuse_hard_links forbids");
  ONNXWIRE_TRY_VALUE(const bool meant, accept(info, known));
  if (!meant)
    return refusal("it or the model has been replaced since loading; load the model again");
  return Checked{std::move(file), info};
}

Result<Bytes> DataSource::read(const std::string& path, Known& known) {
  ONNXWIRE_TRY_VALUE(const Checked& checked, open_checked(path, known));
  const Known* twin = std::exchange(by_id_[checked.info.id], &known);
  if (twin != nullptr && twin->contents && checked.info.is_unchanged_from(*twin->info))
    return *twin->contents;

  // Linux allows a process about 65,000 mappings, our host needs some, and a file takes two.
  constexpr std::size_t most_mapped = 16'000;
  const bool host_reads =
      mappings_ != nullptr && std::max(noted_size_, checked.info.size) <= MappedFiles::most_read;
  if (read_into_memory_ || host_reads || mapped_files_ == most_mapped)
    return checked.file.copy(0, checked.info.size);
  ONNXWIRE_TRY_VALUE(Bytes && contents,
                     checked.file.contents(0, checked.info.size, mappings_, path));
  const Shared* owner = Access::owner_of(contents);
  if (owner != nullptr && !owner->mapped_bytes().empty()) ++mapped_files_;
  return contents;
}

/// A save replaces the model before any file that it uses. So a file that was found before the
/// model is seen to be unchanged is one that belongs with it.
Result<bool> DataSource::accept(const os::FileInfo& now, Known& known) const {
  const Shared* owner = known.contents ? Access::owner_of(*known.contents) : nullptr;
  if (owner != nullptr && !owner->check_unchanged()) return false;
  const bool was_there = known.info && known.info->exists();
  if (was_there ? now.is_unchanged_from(*known.info) : known.info && !now.exists()) return true;
  // It may have been appended to in place, but only the model can vouch for that.
  const bool grew = was_there && now.id == known.info->id && now.size > known.info->size;
  if (was_there && (!grew || model_.path.empty())) return false;
  ONNXWIRE_TRY_VALUE(const bool unchanged, is_model_unchanged());
  if (unchanged) known.info = now;
  return unchanged;
}

bool DataSource::allows(const std::string& real_path) const {
  const auto holds = [&](const std::string& folder) { return os::is_beneath(real_path, folder); };
  if (!folder_.empty() && holds(folder_)) return true;
  if (std::any_of(allowed_folders_.begin(), allowed_folders_.end(), holds)) return true;
  // In a download cache, the model and its data are both links into one folder.
  if (model_.path.empty()) return false;
  const Result<std::string> real_model = os::real_path(model_.path);
  return real_model && holds(os::folder_of(*real_model));
}

}  // namespace onnxwire::detail
