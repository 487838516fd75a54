// Putting a file's new contents in place where no rename can.
#include "os/posix/system.hpp"

#include <vector>

#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/try.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::os {

Result<void> copy_contents(const File& from, const File& to) {
  std::vector<char> piece(1 << 20);
  for (std::uint64_t done = 0;;) {
    ONNXWIRE_TRY_VALUE(const std::size_t size, from.read(piece.data(), piece.size(), done));
    if (size == 0) return sync_file(to);
    ONNXWIRE_TRY(to.write({piece.data(), size}));
    done += size;
  }
}

Result<void> PendingFile::choose_in_place(const Error& obstacle) {
  ONNXWIRE_TRY_VALUE(const FileInfo& old, file_info(target_));
  in_place_ = force_ || old.size == 0;
  if (in_place_) return {};
  return failure(ErrorCode::io,
                 {obstacle,
                  ", so it could only be overwritten in place, and an interruption would "
                  "spoil it",
                  Advice::force});
}

Result<void> PendingFile::write_in_place() {
  ONNXWIRE_TRY_VALUE(const FileInfo& old, file_info(target_));
  ONNXWIRE_TRY_VALUE(const File& contents, File::open(temporary_));
  // What is there must be narrowed before it is emptied, in case that is refused.
  const int flags = O_WRONLY | O_NOFOLLOW | (old.exists() ? 0 : O_CREAT | O_EXCL);
  const auto open = [&](int more) {
    return open_at(AT_FDCWD, target_.c_str(), flags | more, static_cast<mode_t>(first_mode()));
  };
  if (old.exists() && !sources_.empty()) {
    ONNXWIRE_TRY_VALUE(const File& kept, open(0));
    ONNXWIRE_TRY(copy_permissions("", sources_, kept, false));
  }
  ONNXWIRE_TRY_VALUE(const File& target, open(O_TRUNC));
  Result<void> written = [&]() -> Result<void> {
    if (!old.exists()) ONNXWIRE_TRY(copy_permissions(like_, sources_, target, false));
    return copy_contents(contents, target);
  }();
  if (written) {
    ::unlink(std::exchange(temporary_, {}).c_str());
    return {};
  }

  if (old.exists() ? old.size == 0 && open(O_TRUNC) : ::unlink(target_.c_str()) == 0)
    return written;
  spoiled_target_ = true;
  return failure(written.error().code(),
                 {written.error(), "; it is half written, and '",
                  escape_for_terminal(std::exchange(temporary_, {})), "' has what it should hold"});
}

}  // namespace onnxwire::os
