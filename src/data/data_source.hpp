// The data files of one loaded model: which files may be opened, and whether a file is still the
// one that the model meant when it was loaded.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/shared.hpp"
#include "data/location.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/mapped_files.hpp"
#include "os/file_stamp.hpp"
#include "os/privacy.hpp"

namespace onnxwire::detail {

bool is_git_lfs_pointer(std::string_view bytes) noexcept;

/// Where a document came from.
struct ModelFile {
  std::string path = {};  ///< Empty unless it is a regular file that was opened by name.
  os::FileInfo info = {};
  bool is_stream = false;  ///< Opened by a name, but one that has no folder.
};

/// A range of a data file.
struct DataRange {
  Bytes bytes;  ///< Shorter than was asked for, if the file is.
  std::uint64_t file_size = 0;
  const void* file = nullptr;  ///< Tells the file from others, under any of its names.
};

/// A document's `Arena::origin`. It is safe to use from several threads. Locations are as the model
/// has them.
class DataSource final : public Shared {
 public:
  /// Null for input that never had a name, unless the options say where to look.
  static Result<Ref<DataSource>> create(const Descriptor& root_type, const ModelFile& model,
                                        const ExternalDataOptions& options, bool read_into_memory,
                                        MappedFiles* mappings);

  /// That of the document that holds `tensor` or, if it was copied, of the one it came from.
  static DataSource* of(const Message& tensor) noexcept;

  /// Call it once `root` is decoded. It notes which files the locations lead to now, without
  /// opening them, so that they can be told from later ones even if the model's own file goes away.
  void note_data_files(const Message& root);
  bool has_noted_any() const noexcept { return noted_any_; }

  /// The whole file, valid while this object lives.
  Result<Bytes> open(std::string_view location);

  /// Also valid while this object lives. With 32-bit addresses, no more of a large file is in
  /// memory than its ranges.
  Result<DataRange> open_range(std::string_view location, std::uint64_t offset, std::uint64_t size);

  Result<std::uint64_t> size_of(std::string_view location);

  /// Whether `location` leads to the data that the document means by it, or to nothing as it always
  /// has. If so it goes on doing that after the model's own file is replaced.
  Result<bool> confirm(std::string_view location);

  /// Whether other data is in the place of that which the document means.
  Result<bool> was_replaced(std::string_view location);

  /// The absolute path that `location` stands for. It may be a link, or lead nowhere.
  Result<std::string> path_of(std::string_view location);

  /// Whether the caller named the folder of this file, or the last hidden folder that leads to it.
  bool is_in_named_folder(const std::string& path) const;

  /// A real path, or empty if there is none.
  const std::string& folder();

  /// Absolute, though its last part may be a link; or empty.
  const std::string& model_path();

  /// Whether `model_path` still leads to the file that was loaded, if there was one.
  Result<bool> model_is_unchanged();

  /// Whether `model_was_saved` has put another file in the place of the one that was loaded.
  bool was_saved_over() const noexcept { return was_saved_over_; }

  /// Says that the document was saved over the file `before`, and that no data file changed. If
  /// that was its own file, the new one vouches for its data from now on.
  void model_was_saved(const os::FileInfo& before, const os::FileInfo& after);

  bool comes_from_files() const noexcept override { return true; }
  Result<void> check_unchanged() const override;
  void add_to(Privacy& privacy) const override;

  const Descriptor& root_type() const noexcept { return root_type_; }

 private:
  /// What is known of one path.
  struct Known {
    std::optional<os::FileStamp> stamp;  // When it was last found to be what the document means.
    std::optional<Bytes> contents;
    std::string guessed_for;  // The absolute location that was taken to mean this path.
    bool ambiguous = false;   // There was more than one such.

    // Until there are contents, the largest range that was read. If any is mapped, it is.
    Bytes largest_range;
    std::uint64_t read_in_ranges = 0;

    const Shared* owner() const { return Access::owner_of(contents ? *contents : largest_range); }
  };

  struct Checked {
    os::File file;
    os::FileInfo info;
    std::string real_path;
  };

  DataSource(const Descriptor& root_type, MappedFiles* mappings)
      : root_type_(root_type),
        mappings_(mappings),
        mutex_(mappings != nullptr ? mappings->sources_mutex() : own_mutex_) {}

  // The caller of these holds the mutex.
  Result<bool> is_model_unchanged() const;
  void resolve_folder();
  Result<std::string> locate(std::string_view location);
  Result<std::string> locate_absolute(std::string_view location);
  Result<Checked> open_checked(const std::string& path, Known& known);
  Result<Bytes> read(const std::string& path, Known& known);
  Result<std::optional<DataRange>> read_alone(std::string_view location, std::uint64_t offset,
                                              std::uint64_t size);
  const Known*& entry_by_id(const Checked& checked);
  Result<Bytes> map_or_copy(const Checked& checked, std::uint64_t offset, std::uint64_t size);
  Result<Bytes> marked(const std::string& path, const Checked& checked, const Bytes& bytes);
  Result<Bytes> read_once(const Checked& checked, const Known& known);
  Result<bool> accept(const std::string& path, const os::FileInfo& now, Known& known) const;
  Result<bool> was_appended_to(const std::string& path, Known& known, const os::FileInfo& now);
  bool is_beneath_named_folder(const std::string& path) const;
  bool allows(const std::string& real_path) const;
  std::string real_model_folder() const;
  bool is_hidden(const std::string& path, const std::string& real_path) const;

  const Descriptor& root_type_;
  std::string model_path_;
  os::FileStamp model_;
  std::string folder_;
  std::vector<std::string> named_folders_;  // The allowed ones, and `folder_` if it was named.
  std::function<Result<Bytes>(std::string_view)> resolver_;
  MappedFiles* mappings_;
  bool folder_was_named_ = false;
  bool refuse_links_ = false;
  bool refuse_hard_links_ = false;
  bool read_into_memory_ = false;
  bool noted_any_ = false;
  std::uint64_t noted_size_ = 0;
  std::uint64_t loaded_size_ = 0;  // The `Arena::content_size` of the document, before any edit.
  std::atomic<bool> has_read_hidden_ = false;
  std::atomic<bool> was_saved_over_ = false;

  std::mutex own_mutex_;
  std::mutex& mutex_;
  bool folder_is_resolved_ = false;
  std::size_t mapped_files_ = 0;
  std::map<std::string, Known> by_path_;  // With a resolver, by normalized location.
  // So that a file with several names is mapped once. Ids may not be unique, so unless the file has
  // hard links its real path counts too.
  std::map<std::pair<os::FileId, std::string>, const Known*> by_id_;
#if UINTPTR_MAX <= UINT32_MAX
  std::map<std::tuple<const Known*, std::uint64_t, std::uint64_t>, DataRange> ranges_;
  // Files that are read by ranges stay open, so that replacing them does no harm.
  std::map<const Known*, Checked> open_files_;
#endif
};

/// For a tensor that has nowhere to look for its data.
Error no_folder_error();

/// The last value of `key` among the tensor's external_data entries.
std::optional<std::string_view> external_entry(const TensorProto& tensor, std::string_view key);

}  // namespace onnxwire::detail
