#include "save/guard.hpp"

#include "base/compiler.hpp"
#include "load/recognize.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/schema/model.hpp"
#include "onnxwire/try.hpp"
#include "os/path.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::detail {
namespace {

/// A location that leaves its folder is taken to mean its last part, as a repair would take it.
std::string path_meant_by(std::string_view location, const std::string& folder) {
  if (os::is_beneath(location, folder)) return std::string(location);
  if (!normalize_location(location)) location.remove_prefix(location.find_last_of("/\\") + 1);
  const Result<std::string> normal = normalize_location(location);
  return normal ? path_in(folder, *normal) : "";
}

/// It may hold more than any model uses, and is no mere data file even if one refers to it.
Result<bool> is_foreign_checkpoint(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const os::File& file, os::File::open_if_readable(path));
  if (!file.is_open()) return false;
  char start[8192];
  ONNXWIRE_TRY_VALUE(const std::size_t size, file.read(start, sizeof start, 0));
  const std::string_view text(start, size);
  return is_safetensors(text) &&
         text.substr(0, 80).find(own_safetensors_metadata) == std::string_view::npos;
}

}  // namespace

ONNXWIRE_COLD Result<std::string> Guard::objection_to(const std::string& path, Writing writing) {
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
  if (!info.is_regular()) return std::string();
  if (os::without_case(path).ends_with(".safetensors.index.json"))
    return std::string("it is the index of a checkpoint");
  ONNXWIRE_TRY_VALUE(const bool is_checkpoint, is_foreign_checkpoint(path));
  if (is_checkpoint) return std::string("it is a checkpoint that another program wrote");
  ONNXWIRE_TRY(look_at_references());
  ONNXWIRE_TRY_VALUE(bool is_message, holds_message(path, ModelProto::descriptor()));
  if (!is_message && writing == Writing::model && root_ != nullptr) {
    ONNXWIRE_TRY_VALUE(is_message, holds_message(path, root_->descriptor()));
  }

  // A model is no one's data, so a folder of thousands of them stays cheap to save into.
  if (!is_message || writing == Writing::data) {
    if (!std::exchange(knows_sources_, true) && root_ != nullptr) {
      ONNXWIRE_TRY(look_at_source(DataSource::of(*root_)));
      for (const Reference& reference : references_) ONNXWIRE_TRY(look_at_source(reference.source));
    }
    ONNXWIRE_TRY(look_in(os::folder_of(path), true));
  }
  if (!objections_.empty()) {
    ONNXWIRE_TRY_VALUE(const std::string& key, key_of(path));
    if (const auto found = objections_.find(key); found != objections_.end()) return found->second;
  }
  return std::string(is_message && writing == Writing::data ? "it is a model" : "");
}

ONNXWIRE_COLD Result<void> Guard::allow(const Destination& destination, Writing writing) {
  ONNXWIRE_TRY(allow(destination.file, writing));
  if (destination.takes_data_files) return {};  // Both are in one folder.
  return allow(os::join_path(destination.folder, destination.name), writing);
}

ONNXWIRE_COLD Result<void> Guard::allow(const std::string& path, Writing writing) {
  ONNXWIRE_TRY_VALUE(const std::string& objection, objection_to(path, writing));
  return objection.empty() ? Result<void>() : overwrite_refusal(objection);
}

ONNXWIRE_COLD Result<bool> Guard::is_referenced(const std::string& path) {
  ONNXWIRE_TRY(look_at_references());
  ONNXWIRE_TRY_VALUE(const std::string& key, key_of(path));
  return referenced_.contains(key);
}

ONNXWIRE_COLD Result<bool> Guard::replaced_model_uses(const std::string& path) {
  ONNXWIRE_TRY(look_at_replaced_model());
  if (used_by_replaced_.empty()) return replaced_is_unreadable_;
  ONNXWIRE_TRY_VALUE(const std::string& key, key_of(path));
  return used_by_replaced_.contains(key);
}

ONNXWIRE_COLD Result<std::vector<std::string>> Guard::replaced_model_files() {
  ONNXWIRE_TRY(look_at_replaced_model());
  std::vector<std::string> paths;
  for (const auto& [key, path] : used_by_replaced_) paths.push_back(path);
  return paths;
}

bool Guard::is_first_look(const std::string& path, std::string_view how) {
  return looks_.insert(concat({how, ": ", path})).second;
}

/// Reads the file as a model, and as the kind of message that is being written.
ONNXWIRE_COLD Result<void> Guard::skim(const std::string& model, const LocationVisitor& visit) {
  ONNXWIRE_TRY_VALUE(const bool readable, skim_locations(model, ModelProto::descriptor(), visit));
  if (!readable && replaced_ != nullptr && model == replaced_->file) replaced_is_unreadable_ = true;
  if (root_ == nullptr || &root_->descriptor() == &ModelProto::descriptor()) return {};
  ONNXWIRE_TRY(skim_locations(model, root_->descriptor(), visit));
  return {};
}

/// A symbolic link to the replaced model changes with it. Another hard link does not.
ONNXWIRE_COLD Result<bool> Guard::is_replaced(const std::string& model) {
  if (replaced_ == nullptr) return false;
  ONNXWIRE_TRY_VALUE(const os::FileInfo& theirs, os::file_info(model));
  ONNXWIRE_TRY_VALUE(const os::FileInfo& ours, os::file_info(replaced_->file));
  if (!ours.is_regular() || !theirs.is_regular()) return false;
  ONNXWIRE_TRY_VALUE(const std::string& their_key, key_of(model));
  ONNXWIRE_TRY_VALUE(const std::string& our_key, key_of(replaced_->file));
  return their_key == our_key;
}

ONNXWIRE_COLD Result<void> Guard::note_use(const std::string& path, const std::string& model) {
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
  if (!info.exists()) return {};
  ONNXWIRE_TRY_VALUE(const std::string& key, key_of(path));
  std::string& objection = objections_[key];
  if (!objection.empty()) return {};
  objection = model.empty() ? "it is a data file that the source model still needs"
                            : concat({"it is a data file that the model '",
                                      escape_for_terminal(model), "' still needs"});
  return {};
}

ONNXWIRE_COLD Result<void> Guard::look_at_replaced_model() {
  if (std::exchange(knows_replaced_, true) || replaced_ == nullptr) return {};
  return skim(replaced_->file, [&](std::string_view location) -> Result<void> {
    const Result<std::string> normal = normalize_location(location);
    const std::string path = path_meant_by(location, replaced_->folder);
    if (path.empty()) return {};
    ONNXWIRE_TRY_VALUE(const std::string& key, key_of(path));
    std::string& named = used_by_replaced_[key];
    if (normal) named = path;
    return {};
  });
}

/// The message's references tell what its sources use even if those are text, or came from a pipe.
ONNXWIRE_COLD Result<void> Guard::look_at_references() {
  if (std::exchange(knows_references_, true)) return {};
  for (const auto& [source, location] : references_) {
    if (const auto normal = normalize_location(location); normal && replaced_ != nullptr) {
      ONNXWIRE_TRY_VALUE(const std::string& key, key_of(path_in(replaced_->folder, *normal)));
      referenced_[key] = location;
    }
    const std::string path = source == nullptr ? "" : source->path_of(location).value_or("");
    if (path.empty()) continue;
    // A source without a name is taken to be the replaced model if both use the file.
    const std::string& model = source->model_path();
    ONNXWIRE_TRY_VALUE(const bool goes,
                       model.empty() ? replaced_model_uses(path) : is_replaced(model));
    ONNXWIRE_TRY_VALUE(const bool unchanged, source->model_is_unchanged());
    if (!goes && unchanged) ONNXWIRE_TRY(note_use(path, model));
  }
  return {};
}

/// Its file can still have references that edits have removed from the message.
ONNXWIRE_COLD Result<void> Guard::look_at_source(DataSource* source) {
  if (source == nullptr || source->model_path().empty()) return {};
  const std::string& model = source->model_path();
  if (!is_first_look(model, "as a source")) return {};
  ONNXWIRE_TRY_VALUE(const bool goes, is_replaced(model));
  if (goes) return {};
  ONNXWIRE_TRY_VALUE(const std::string& key, key_of(model));
  objections_[key] = "it is the source model";
  ONNXWIRE_TRY(skim_locations(model, source->root_type(), [&](std::string_view location) {
    return note_use(source->path_of(location).value_or(""), model);
  }));
  return {};
}

/// Locations only lead down, so only models in this folder and above it can use a file here.
ONNXWIRE_COLD Result<void> Guard::look_in(const std::string& folder, bool at_every_file) {
  const bool has_model = replaced_ != nullptr && folder == os::join_path(replaced_->folder, "");
  const bool all = at_every_file || has_model;
  if (!is_first_look(folder, all ? "at every file" : "at some files")) return {};

  ONNXWIRE_TRY(os::list_folder(folder, [&](std::string_view name) -> Result<void> {
    if (!all && os::without_case(name).find(".onnx") == std::string::npos) return {};
    if (os::is_temporary_name(name)) return {};
    const std::string model = os::join_path(folder, name);
    ONNXWIRE_TRY_VALUE(const bool goes, is_replaced(model));
    if (goes) return {};
    return skim(model, [&](std::string_view location) {
      return note_use(path_meant_by(location, folder), model);
    });
  }));
  const std::string above = os::folder_of(folder.substr(0, folder.size() - 1));
  return above == "." ? Result<void>() : look_in(above, false);
}

Error overwrite_refusal(std::string_view objection) {
  return failure(ErrorCode::invalid_argument, {objection, Advice::force});
}

}  // namespace onnxwire::detail
