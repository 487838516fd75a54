// Finding out which models use a file, before it is overwritten or removed.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "data/skim.hpp"
#include "os/file_keys.hpp"
#include "save/survey.hpp"

namespace onnxwire::detail {

/// It knows the models that a message came from, those in the file's folder, and those with ".onnx"
/// in their names in the folders above. Each is read once, and only when a question needs it.
class Guard {
 public:
  /// `root` is what is being written, or null, and `references` are its own. `replaced` is where it
  /// takes the place of a model, or null. All must outlive the guard.
  Guard(const Message* root, std::span<const Reference> references, const Destination* replaced)
      : root_(root), references_(references), replaced_(replaced) {}

  enum class Writing { model, data };

  /// Why the file at `path` must stay, such as "it is a model"; or empty.
  Result<std::string> objection_to(const std::string& path, Writing writing);

  /// Fails if there is an objection to the file, from where it is or from where a link to it is.
  Result<void> allow(const Destination& destination, Writing writing);

  /// Whether a reference, written as it is into the replaced model's folder, leads to `path`.
  Result<bool> is_referenced(const std::string& path);

  /// Whether the model that is about to be replaced reads `path`, or would if there were such a
  /// file.
  Result<bool> replaced_model_uses(const std::string& path);

  /// The paths that it names. One is empty if its location leaves the folder.
  Result<std::vector<std::string>> replaced_model_files();

  /// A key that identifies a file, whichever path reaches it.
  Result<std::string> key_of(const std::string& path) { return keys_.key_of(path); }

 private:
  /// By `key_of`.
  using FileMap = std::map<std::string, std::string>;

  Result<void> allow(const std::string& path, Writing writing);
  bool is_first_look(const std::string& path, std::string_view how);
  Result<void> skim(const std::string& model, const LocationVisitor& visit);
  Result<bool> is_replaced(const std::string& model);
  Result<void> note_use(const std::string& path, const std::string& model);
  Result<void> look_at_replaced_model();
  Result<void> look_at_references();
  Result<void> look_at_source(DataSource* source);
  Result<void> look_in(const std::string& folder, bool at_every_file);

  const Message* root_;
  std::span<const Reference> references_;
  const Destination* replaced_;

  os::FileKeys keys_;
  FileMap objections_;        // Gives the reason, for the users that have been found so far.
  FileMap referenced_;        // Gives the location.
  FileMap used_by_replaced_;  // Gives the path.
  std::set<std::string> looks_;
  bool knows_references_ = false;
  bool knows_sources_ = false;
  bool knows_replaced_ = false;
  bool replaced_is_unreadable_ = false;
};

/// The error for an objection to a name that the user chose.
Error overwrite_refusal(std::string_view objection);

}  // namespace onnxwire::detail
