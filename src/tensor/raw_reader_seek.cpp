// Reading from the middle of a tensor. It is apart from the rest, as a save never does that.
#include <algorithm>

#include "message/slots.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/varint_index.hpp"

namespace onnxwire::detail {

void RawReader::keep_granules(std::uint64_t first, std::uint64_t end) {
  const auto skipped = static_cast<std::size_t>(first * granule);
  bytes_left_ = std::min(bytes_left_, end * granule) - skipped;
  if (in_place_) {
    stored_.remove_prefix(skipped);
  } else {
    const std::size_t values = type_.bits == 6 ? skipped / 6 * 8 : skipped / value_width();
    values_left_ -= values;
    if (list_ != nullptr) {
      list_ = static_cast<const char*>(list_) + values * element_size(field_type_);
    } else {
      stored_ = index_ != nullptr ? index_->after(values) : after_few_varints(stored_, values);
    }
  }
  kept_from_ = stored_.data();
}

}  // namespace onnxwire::detail
