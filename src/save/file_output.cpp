#include "save/file_output.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "onnxwire/try.hpp"

namespace onnxwire::detail {

Result<void> FileOutput::write(std::string_view piece) {
  const os::MappedRegion* holder =
      sources_ != nullptr ? sources_->region_with(piece.data()) : nullptr;
  if (holder != region_ || piece.data() != run_.data() + run_.size()) ONNXWIRE_TRY(flush());
  if (holder == nullptr) return file_.write(piece);
  region_ = holder;
  run_ = {piece.data() - run_.size(), run_.size() + piece.size()};

  // The disk works on one run while the kernel copies the next. The caller counts a piece as done
  // at once, so no more may wait than has been written.
  constexpr std::uint64_t longest_run = 16 << 20;
  return run_.size() >= std::min(longest_run, file_.size()) ? flush() : Result<void>();
}

Result<void> FileOutput::flush() {
  if (run_.empty()) return {};
  const std::string_view run = std::exchange(run_, {});
  Result<void> written;
  os::read_in_pieces(run.substr(file_.copy(run, *region_)), region_, [&](std::string_view piece) {
    written = file_.write(piece);
    return written.has_value();
  });
  return written;
}

}  // namespace onnxwire::detail
