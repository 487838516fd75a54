#include "os/spool.hpp"

#include <algorithm>

#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/path.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::os {
namespace {

Error scratch_error(const std::string& folder, const Error& cause) {
  return about("a scratch file in " + quoted_name(folder), cause);
}

}  // namespace

Result<Spool> Spool::create(std::uint64_t size, const std::string& folder) {
  constexpr std::uint64_t most_in_memory = std::uint64_t{8} << 20;
  Spool spool;
  if (folder.empty() || size <= most_in_memory) {
    ONNXWIRE_TRY_VALUE(spool.buffer_, Buffer::create(size));
    return spool;
  }
  Result<File> file = create_scratch_file(temporary_name_for(join_path(folder, "scratch"), 0));
  if (!file) return scratch_error(folder, file.error());
  spool.file_ = *std::move(file);
  spool.folder_ = folder;
  return spool;
}

Result<void> Spool::write_at(std::uint64_t offset, std::string_view bytes) {
  if (buffer_.get() != nullptr) {
    bytes.copy(buffer_->data() + offset, bytes.size());
  } else if (const Result<void> written = write_scratch_file(file_, offset, bytes); !written) {
    return scratch_error(folder_, written.error());
  }
  size_ = std::max(size_, offset + bytes.size());
  return {};
}

Result<Bytes> Spool::finish() const {
  if (buffer_.get() != nullptr) return buffer_->first(static_cast<std::size_t>(size_));
  return file_.contents(0, size_, nullptr);
}

}  // namespace onnxwire::os
