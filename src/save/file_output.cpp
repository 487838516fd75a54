#include "save/file_output.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "onnxwire/try.hpp"

namespace onnxwire::detail {

Result<void> FileOutput::write(std::string_view piece) {
  const os::MappedRegion* holder =
      sources_ != nullptr ? sources_->region_with(piece.data()) : nullptr;
  if (holder == nullptr) {
    if (region_ != nullptr) piece.remove_prefix(extend_run(piece));
    if (!piece.empty()) {
      ONNXWIRE_TRY(flush());
      region_ = nullptr;
      return file_.write(piece);
    }
  } else {
    if (holder != region_ || piece.data() != run_.data() + run_.size()) {
      ONNXWIRE_TRY(flush());
      region_ = holder;
      run_ = piece.substr(0, 0);
    }
    run_ = {run_.data(), run_.size() + piece.size()};
  }
  // The disk works on one run while the kernel copies the next, and progress is never far ahead.
  constexpr std::uint64_t longest_run = 16 << 20;
  return run_.size() >= std::min(longest_run, file_.size()) ? flush() : Result<void>();
}

std::size_t FileOutput::extend_run(std::string_view piece) {
  const std::string_view mapping = region_->mapped_bytes();
  const std::string_view next(run_.data() + run_.size(), mapping.data() + mapping.size());
  std::size_t taken = 0;
  while (taken < piece.size()) {
    // Only whole blocks can be shared, so it compares up to the end of one at a time.
    const auto address = reinterpret_cast<std::uintptr_t>(next.data()) + taken;
    const std::string_view part = piece.substr(taken, os::block_size - address % os::block_size);
    if (next.substr(taken, part.size()) != part) break;
    taken += part.size();
  }
  os::done_with(next.substr(0, taken + 1), region_);
  run_ = {run_.data(), run_.size() + taken};
  return taken;
}

Result<void> FileOutput::flush() {
  if (run_.empty()) return {};
  const std::string_view run = std::exchange(run_, {run_.data() + run_.size(), 0});
  Result<void> written;
  os::read_in_pieces(run.substr(file_.copy(run, *region_)), region_, [&](std::string_view piece) {
    written = file_.write(piece);
    return written.has_value();
  });
  return written;
}

}  // namespace onnxwire::detail
