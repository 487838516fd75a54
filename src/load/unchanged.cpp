// Asking whether the files that were loaded are still as they were.
#include "base/out_of_memory.hpp"
#include "message/sources.hpp"
#include "onnxwire/load.hpp"

namespace onnxwire {

Result<void> check_unchanged(const Bytes& bytes) {
  const detail::Shared* owner = detail::Access::owner_of(bytes);
  if (owner == nullptr) return {};
  return detail::catch_out_of_memory([&] { return owner->check_unchanged(); });
}

Result<void> check_unchanged(const Message& message) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    for (const detail::Shared* files : detail::files_kept_by(message))
      ONNXWIRE_TRY(files->check_unchanged());
    return {};
  });
}

}  // namespace onnxwire
