// What the stand-in has and libprotobuf lacks: the types for `ParseFromPath`, `SerializeToPath` and
// `raw_data_view`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace onnxwire {
namespace detail {
class Shared;
namespace pb {
struct Access;
}  // namespace pb
}  // namespace detail

namespace pb {

/// Each member means what it does in `onnxwire::LoadOptions`, and zero or empty is its default.
struct ParseOptions {
  int max_depth = 0;              ///< Levels of nesting below the root.
  std::uint64_t max_memory = 0;   ///< Bytes for messages and lists. Texts and weights do not count.
  bool read_into_memory = false;  ///< Copies the files instead of mapping them.
  std::string base_folder;        ///< Where external data is. By default, beside the model.
  std::vector<std::string> allowed_folders;  ///< More that a link may lead into.
};

/// By default inline weights stay inline and external ones external, and their data goes along if
/// the saved model would not find it.
struct SerializeOptions {
  bool external_data = false;    ///< Moves all weights of a kilobyte or more to `data_file`.
  std::string data_file;         ///< Relative to the model. By default its name plus ".data".
  bool allow_over_2gib = false;  ///< Allows a model file that libprotobuf cannot open.
  bool force = false;            ///< Overwrites files even if other models use them.
  bool keep_references = false;  ///< Leaves external data behind, unless `external_data` is set.
};

/// A tensor's bytes where they are, which may be at any alignment. They last until the tensor is
/// written or destroyed. Pages of a file leave the process's memory when the view is destroyed.
class WeightView {
 public:
  WeightView() = default;
  WeightView(const WeightView& other);
  WeightView& operator=(WeightView other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(owner_, other.owner_);
    error_.swap(other.error_);
    return *this;
  }
  ~WeightView();

  const char* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const char* begin() const { return data_; }
  const char* end() const { return data_ + size_; }

  /// False if the data's file cannot be read, or has changed. The view is then empty.
  bool ok() const { return error_.empty(); }
  const std::string& error() const { return error_; }

 private:
  friend struct detail::pb::Access;

  const char* data_ = "";
  std::size_t size_ = 0;
  detail::Shared* owner_ = nullptr;
  std::string error_;
};

}  // namespace pb
}  // namespace onnxwire
