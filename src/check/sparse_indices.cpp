#include "check/sparse_indices.hpp"

#include "tensor/bit_stream.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire::detail {

const IndexSummary* IndexScanner::scan(const TensorView& indices, std::size_t per_value) {
  if (indices.storage() != TensorStorage::external) {
    latest_ = summarize(indices, per_value);
    return &latest_;
  }
  const Reading reading = {address_of_range(indices), indices.byte_size(), indices.data_type(),
                           per_value};
  if (const auto known = known_.find(reading); known != known_.end()) return &known->second;
  if (!budget_.spend({&indices})) return nullptr;
  return &known_.emplace(reading, summarize(indices, per_value)).first->second;
}

IndexSummary IndexScanner::summarize(const TensorView& indices, std::size_t per_value) {
  IndexSummary summary;
  if (indices.element_count() == 0) return summary;
  for (std::size_t i = 0; i < per_value; ++i) summary.highest.push_back({0, i});

  const int bits = element_type(indices.data_type()).bits;
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  std::vector<std::uint64_t> previous(per_value);
  std::size_t axis = 0;
  bool tied = false;  // With the previous value, in the coordinates so far.
  RawReader reader(indices);
  for (std::uint64_t at = 0; at < indices.element_count();) {
    const std::string_view piece = reader.next();
    const std::uint64_t in_piece = std::uint64_t{piece.size()} * 8 / static_cast<unsigned>(bits);
    for (std::uint64_t i = 0; i < in_piece && at < indices.element_count(); ++i, ++at) {
      const std::uint64_t index = (load_code(piece.data(), i, bits) ^ sign) - sign;
      if (index > summary.highest[axis].index) summary.highest[axis] = {index, at};
      if (tied && index < previous[axis]) summary.ascending = false;
      tied = tied && index == previous[axis];
      previous[axis] = index;
      if (++axis < per_value) continue;
      summary.repeats = summary.repeats || tied;
      axis = 0;
      tied = true;
    }
  }
  return summary;
}

}  // namespace onnxwire::detail
