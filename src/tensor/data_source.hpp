// The data files of one loaded model, and the rules for which files may be opened.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/shared.hpp"
#include "onnxwire/load.hpp"
#include "os/file.hpp"

namespace onnxwire::detail {

/// `location` as a relative path with `/` separators and no `.` or `..`. Fails if it is absolute,
/// leaves its folder, or cannot name a file.
Result<std::string> normalize_location(std::string_view location);

bool is_git_lfs_pointer(std::string_view bytes) noexcept;

/// A range of a regular file, mapped or else copied.
Result<Bytes> contents_of(const os::File& file, std::uint64_t offset, std::uint64_t size,
                          bool read_into_memory);

/// A document's `Arena::origin`. It is safe to use from several threads.
class DataSource final : public Shared {
 public:
  /// `model_path` is empty for input without one. Null if there is then nowhere to look. Folders
  /// are resolved now, so that a later change of the working directory does no harm.
  static Result<Ref<DataSource>> create(const Descriptor& root_type, const std::string& model_path,
                                        const LoadOptions& options);

  /// That of the document that holds `tensor` or, if it was copied, of the one it came from.
  static DataSource* of(const Message& tensor) noexcept;

  /// The whole file, valid while this object lives. `location` must be normalized.
  Result<Bytes> open(const std::string& location);

  /// The file that `open` has taken `location` to mean, if it has been asked.
  std::optional<os::FileId> opened_id(const std::string& location);

  /// A real path; empty if a resolver stands in for it.
  const std::string& folder() const noexcept { return folder_; }

  /// Absolute, though its last part may be a link; or empty.
  const std::string& model_path() const noexcept { return model_path_; }
  const Descriptor& root_type() const noexcept { return root_type_; }

 private:
  struct Opened {
    Bytes contents;
    std::optional<os::FileId> id;
  };

  explicit DataSource(const Descriptor& root_type) : root_type_(root_type) {}
  Result<Opened> open_file(const std::string& location);
  bool allows(const std::string& real_path) const;

  const Descriptor& root_type_;
  std::string folder_;
  std::string model_path_;
  std::vector<std::string> allowed_folders_;
  std::function<Result<Bytes>(std::string_view)> resolver_;
  bool refuse_links_ = false;
  bool read_into_memory_ = false;

  std::mutex mutex_;
  std::map<std::string, Opened> by_location_;
  std::map<os::FileId, Bytes> by_id_;  // So that a file with several names is mapped once.
};

/// Whether the tensor is external and says where. One that does not cannot be left dangling.
bool has_reference(const TensorProto& tensor);

/// Names the tensor and the file.
Error data_file_error(const TensorProto& tensor, std::string_view location, std::string_view cause);

/// The tensor's range of its data file.
Result<Bytes> read_external_data(const TensorProto& tensor);

/// The last value of `key` among the tensor's external_data entries.
std::optional<std::string_view> external_entry(const TensorProto& tensor, std::string_view key);

}  // namespace onnxwire::detail
