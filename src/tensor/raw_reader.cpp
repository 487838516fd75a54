#include "tensor/raw_reader.hpp"

#include <algorithm>
#include <cstring>

#include "base/endian.hpp"
#include "message/slots.hpp"
#include "onnxwire/external_data.hpp"
#include "os/paging.hpp"
#include "tensor/bit_stream.hpp"
#include "tensor/shape.hpp"
#include "wire/packed.hpp"

namespace onnxwire::detail {

RawReader::RawReader(const TensorView& view) noexcept
    : type_(element_type(view.data_type())),
      bytes_left_(view.byte_size()),
      in_place_(view.bytes_.has_value()),
      stored_(view.bytes_.value_or("")),
      index_(static_cast<VarintIndex*>(Access::owner_of(view.varint_index_))),
      owner_(view.owner_) {
  if (!in_place_) {
    const FieldDescriptor& field = *typed_field_of(type_);
    const Slot slot = slot_of(view.tensor(), field);
    field_type_ = field.type;
    values_left_ = count_in(slot);
    if (is_packed(slot)) {
      stored_ = {packed_in(slot).payload.data, packed_in(slot).payload.size};
    } else {
      list_ = Storage::elements(slot);
    }
  }
}

RawReader::~RawReader() {
  if (piece_start_ != nullptr)
    os::done_with({piece_start_, stored_.data() + stored_.size()}, owner_);
}

std::size_t RawReader::skip(const TensorView& view) noexcept {
  const RawReader reader(view);
  os::done_with(reader.stored_, reader.owner_);
  return reader.stored_.size();
}

std::size_t RawReader::skip(const TensorProto& tensor) {
  if (is_external(tensor) || !element_type(tensor.data_type()).is_numeric()) return 0;
  const Result<TensorView> view = view_unchecked(tensor);
  const Shared* owner = view ? owner_of(*view) : nullptr;
  return owner != nullptr && owner->mapped_bytes().size() >= large_file ? skip(*view) : 0;
}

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
      stored_ =
          index_ != nullptr ? index_->after(values, owner_) : after_few_varints(stored_, values);
    }
  }
  has_seeked_ = true;
}

/// The bytes that each value of the typed field gives. A 6-bit type's are then packed closer.
std::size_t RawReader::value_width() const noexcept {
  return static_cast<std::size_t>(std::max(1, type_.scalar_bits() / 8));
}

std::string_view RawReader::next() {
  constexpr std::size_t piece_size = granule << 14;
  const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(bytes_left_, piece_size));
  if (piece_start_ != nullptr) os::done_with({piece_start_, stored_.data()}, owner_);
  if (!has_seeked_) piece_start_ = stored_.data();
  if (!in_place_) {
    buffer_.resize(size);
    read(buffer_.data(), size);
    return buffer_;
  }
  const std::string_view piece = stored_.substr(0, size);
  stored_.remove_prefix(size);
  bytes_left_ -= size;
  return piece;
}

void RawReader::read(char* out, std::size_t size) {
  if (size == 0) return;
  bytes_left_ -= size;
  if (in_place_) {
    std::memcpy(out, stored_.data(), size);
    stored_.remove_prefix(size);
  } else if (type_.kind == ElementKind::boolean) {
    read_truth_values(out, size);
  } else if (type_.bits != 6) {
    read_values(out, size / value_width(), value_width());
  } else {
    std::memset(out, 0, size);
    constexpr std::size_t codes_in_granule = granule * 8 / 6;
    for (std::size_t done = 0; done < size; done += granule) {
      char codes[codes_in_granule];
      const auto count =
          static_cast<std::size_t>(std::min<std::uint64_t>(values_left_, sizeof codes));
      read_values(codes, count, 1);
      for (std::size_t i = 0; i < count; ++i) {
        store_code(out + done, i, 6, static_cast<unsigned char>(codes[i]));
      }
    }
  }
}

void RawReader::read_range(std::uint64_t offset, char* out, std::size_t size) {
  keep_granules(offset / granule, (offset + size + granule - 1) / granule);
  has_seeked_ = false;
  for (auto lead = static_cast<std::size_t>(offset % granule); size != 0; lead = 0) {
    const std::size_t copied = next().copy(out, size, lead);
    out += copied;
    size -= copied;
  }
  stored_ = stored_.substr(0, 0);  // The pages that follow are to stay.
}

void RawReader::prefetch() const noexcept {
  if (owner_ == nullptr || owner_->mapped_bytes().empty()) return;
  // Linux reads no more for one call than it would read ahead, which is this by default.
  constexpr std::size_t piece_size = 128 << 10;
  for (std::size_t done = 0; done < stored_.size(); done += piece_size)
    os::advise(stored_.substr(done, piece_size), os::PageHint::prefetch);
}

/// Writes the low `width` bytes of each value, little-endian.
void RawReader::read_values(char* out, std::size_t count, std::size_t width) {
  values_left_ -= count;
  if (list_ != nullptr) {
    for (std::size_t i = 0; i < count; ++i) {
      store_code(out, i, static_cast<int>(8 * width), element_as_slot(field_type_, list_, i));
    }
    list_ = static_cast<const char*>(list_) + count * element_size(field_type_);
    return;
  }
  if (width == 1) wire::decode_varints<std::uint8_t>(stored_, out, count);
  if (width == 2) wire::decode_varints<std::uint16_t>(stored_, out, count);
  if (width == 4) wire::decode_varints<std::uint32_t>(stored_, out, count);
  if (width == 8) wire::decode_varints<std::uint64_t>(stored_, out, count);
  swap_all_on_big_endian(out, count * width, width);
}

/// Writes 1 for each value that is not zero, whatever its low byte.
void RawReader::read_truth_values(char* out, std::size_t count) {
  constexpr std::size_t width = sizeof(std::uint32_t);
  char values[1024 * width];
  while (count != 0) {
    const std::size_t part = std::min(count, sizeof values / width);
    read_values(values, part, width);
    for (std::size_t i = 0; i < part; ++i) {
      *out++ = load_little<std::uint32_t>(values + i * width) != 0 ? 1 : 0;
    }
    count -= part;
  }
}

}  // namespace onnxwire::detail
