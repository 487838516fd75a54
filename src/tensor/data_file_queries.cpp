// The size of a data file, and whether it was replaced. They are apart, as few programs ask.
#include "base/out_of_memory.hpp"
#include "onnxwire/detail/try.hpp"
#include "tensor/data_source.hpp"

namespace onnxwire {

Result<std::uint64_t> detail::DataSource::size_of(std::string_view location) {
  if (resolver_) {
    ONNXWIRE_TRY_VALUE(const Bytes& contents, open(location));
    return std::uint64_t{contents.size()};
  }
  const std::lock_guard lock(mutex_);
  ONNXWIRE_TRY_VALUE(const std::string& path, locate(location));
  Known& known = by_path_[path];
  if (known.contents) return std::uint64_t{known.contents->size()};
  ONNXWIRE_TRY_VALUE(const Checked& checked, open_checked(path, known));
  return checked.info.size;
}

Result<bool> detail::DataSource::was_replaced(std::string_view location) {
  const std::lock_guard lock(mutex_);
  const Result<std::string> path = locate(location);
  if (resolver_ || !path) return false;
  ONNXWIRE_TRY_VALUE(const os::FileInfo& now, os::file_info(*path));
  if (!now.exists()) return false;
  const std::optional<os::FileInfo> then = by_path_[*path].info;
  if (then && !then->exists()) return false;
  if (mappings_ != nullptr) {
    // All files were noted, so any other is one that the host has named since.
    return then && !now.is_unchanged_from(*then) && !os::is_surely_same_file(*path, now, *then);
  }
  ONNXWIRE_TRY_VALUE(const bool meant, accept(now, by_path_[*path]));
  return !meant;
}

Result<std::uint64_t> data_file_size(const TensorProto& tensor) {
  return detail::catch_out_of_memory([&]() -> Result<std::uint64_t> {
    ONNXWIRE_TRY_VALUE(const ExternalData& data, external_data_of(tensor));
    return detail::ask_source(tensor, data.location, &detail::DataSource::size_of);
  });
}

}  // namespace onnxwire
