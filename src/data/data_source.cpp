#include "data/data_source.hpp"

#include <utility>

#include "base/out_of_memory.hpp"
#include "message/slots.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "os/path.hpp"

namespace onnxwire::detail {
namespace {

Error refusal(std::string_view cause, Advice advice = Advice::none) {
  return failure(ErrorCode::external_data, {cause, advice});
}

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
  source->model_ = os::FileStamp(model.info);
  if (!model.path.empty()) source->model_path_ = os::absolute_path(model.path).value_or("");
  if (!options.base_folder.empty()) {
    const auto folder = os::real_path(options.base_folder.string());
    if (!folder)
      return about(concat({"the base folder ", options.base_folder.string()}), folder.error());
    source->folder_ = *folder;
    source->folder_was_named_ = !options.base_folder_is_implied;
    if (source->folder_was_named_) source->named_folders_.push_back(*folder);
  }
  for (const Path& allowed : options.allowed_folders) {
    const auto folder = os::real_path(allowed.string());
    if (!folder) return about(concat({"the allowed folder ", allowed.string()}), folder.error());
    source->named_folders_.push_back(*folder);
  }
  return source;
}

DataSource* DataSource::of(const Message& tensor) noexcept {
  return static_cast<DataSource*>(origin_of(tensor));
}

void DataSource::note_data_files(const Message& root) {
  loaded_size_ = arena_of(root).content_size();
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
      if (known.stamp) return;
      if (const Result<os::FileInfo> info = os::file_info(*path)) {
        known.stamp.emplace(*info, *path);
        noted_size_ += info->size;
      }
    }
  };
  // A walk would add a fifth to every load. For what this misses, the model's own file vouches.
  if (!notes_all && !model_path_.empty() && &root_type_ == &ModelProto::descriptor()) {
    for (const TensorProto& tensor : static_cast<const ModelProto&>(root).graph().initializer())
      note(tensor);
  } else {
    walk<TensorProto>(root, note);
  }
  // The model is read again for its stamp, so that counts only if it is still the one loaded.
  const os::FileStamp model(model_.info(), model_path_);
  if (is_model_unchanged().value_or(false)) {
    model_ = model;
    return;
  }
  for (auto& [path, known] : by_path_) known.stamp.reset();
}

Result<void> DataSource::check_unchanged() const {
  const std::lock_guard lock(mutex_);
  for (const auto& [path, known] : by_path_) {
    if (const Shared* owner = known.owner()) ONNXWIRE_TRY(owner->check_unchanged());
  }
  return {};
}

void DataSource::add_to(Privacy& privacy) const {
  if (!privacy.lists_files && !has_read_hidden_) return;
  const std::lock_guard lock(mutex_);
  if (!model_path_.empty()) SourceFile{model_path_, model_.info()}.add_to(privacy);
  if (privacy.document_size == loaded_size_) return;
  for (const auto& [path, known] : by_path_) {
    if (const Shared* owner = known.owner()) owner->add_to(privacy);
  }
}

Result<bool> DataSource::confirm(std::string_view location) {
  const std::lock_guard lock(mutex_);
  const Result<std::string> path = locate(location);
  if (resolver_ || !path) return false;
  ONNXWIRE_TRY_VALUE(const os::FileInfo& now, os::file_info(*path));
  return accept(*path, now, by_path_[*path]);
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
  return model_path_;
}

Result<bool> DataSource::model_is_unchanged() {
  const std::lock_guard lock(mutex_);
  return is_model_unchanged();
}

void DataSource::model_was_saved(const os::FileInfo& before, const os::FileInfo& after) {
  const std::lock_guard lock(mutex_);
  if (!before.is_unchanged_from(model_.info())) return;
  model_ = os::FileStamp(after, model_path_);
  was_saved_over_ = true;
}

Result<bool> DataSource::is_model_unchanged() const {
  if (model_path_.empty()) return true;
  ONNXWIRE_TRY_VALUE(const os::FileInfo& now, os::file_info(model_path_));
  return model_.matches(now, model_path_);
}

void DataSource::resolve_folder() {
  if (folder_is_resolved_) return;
  // A model that could be opened may still be in a folder that cannot be resolved. It then has
  // none.
  if (!model_path_.empty()) {
    if (Result<std::string> real = os::real_path(os::folder_of(model_path_))) {
      model_path_ = os::join_path(*real, os::file_name_of(model_path_));
      if (folder_.empty()) folder_ = *std::move(real);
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
  std::string whole = path_in("", concat({root, rest}));
  if (is_beneath_named_folder(whole)) return whole;
  if (!folder_was_named_) {
    return refusal("an absolute path is outside the model's folder", Advice::set_base_folder);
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
    return refusal("a link leads outside the model's folder", Advice::allow_folder);
  }
  ONNXWIRE_TRY_VALUE(os::File && file, os::File::open_without_links(real));
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, file.info());
  if (!info.is_regular()) return refusal("it is not a regular file");
  if (refuse_links_ && (!os::same_spelling(real, path) || info.hard_links > 1)) {
    return refusal("it is a link", Advice::allow_links);
  }
  if (refuse_hard_links_ && info.hard_links > 1)
    return refusal("it has several hard links", Advice::allow_hard_links);
  ONNXWIRE_TRY_VALUE(const bool meant, accept(path, info, known));
  if (!meant)
    return refusal(
        "it or the model has been replaced since loading, or changed; load the model again");
  return Checked{std::move(file), info, real};
}

/// A save replaces the model before any file that it uses. So a file that was found before the
/// model is seen to be unchanged is one that belongs with it.
Result<bool> DataSource::accept(const std::string& path, const os::FileInfo& now,
                                Known& known) const {
  if (known.owner() != nullptr && !known.owner()->check_unchanged()) return false;
  // One that has grown may have been appended to, but just as well overwritten.
  if (known.stamp && known.stamp->info().exists()) return known.stamp->matches(now, path);
  if (known.stamp && !now.exists()) return true;
  ONNXWIRE_TRY_VALUE(const bool unchanged, is_model_unchanged());
  if (unchanged) known.stamp.emplace(now, path);
  return unchanged;
}

bool DataSource::is_beneath_named_folder(const std::string& path) const {
  for (const std::string& folder : named_folders_) {
    if (os::is_beneath(path, folder)) return true;
  }
  return false;
}

bool DataSource::allows(const std::string& real_path) const {
  const auto holds = [&](const std::string& folder) {
    return !folder.empty() && os::is_beneath(real_path, folder);
  };
  return holds(folder_) || is_beneath_named_folder(real_path) || holds(real_model_folder());
}

/// In a download cache, the model and its data are both links into one folder.
std::string DataSource::real_model_folder() const {
  const std::string real_model = model_path_.empty() ? "" : os::real_path(model_path_).value_or("");
  return real_model.empty() ? "" : os::folder_of(real_model);
}

std::optional<std::string_view> external_entry(const TensorProto& tensor, std::string_view key) {
  std::optional<std::string_view> value;
  for (const StringStringEntryProto& entry : tensor.external_data()) {
    if (entry.key() == key) value = entry.value();
  }
  return value;
}

Error no_folder_error() {
  return refusal("the model was not loaded from a file in a folder, so there is nowhere to look",
                 Advice::set_base_folder);
}

}  // namespace onnxwire::detail
