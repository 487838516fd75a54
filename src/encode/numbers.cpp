#include "encode/numbers.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace onnxwire::detail {
namespace {

/// So many numbers, with their tags, fit the room that an Output makes.
constexpr std::size_t numbers_per_batch = 256;
static_assert(numbers_per_batch * (2 + wire::max_varint_size) <= Output::room);

/// Goes through a list of any type and storage as arrays of slots.
class NumberBatches {
 public:
  NumberBatches(FieldType type, Slot list) : type_(type), list_(list), count_(count_in(list)) {
    if (is_packed(list)) payload_ = text_in(slot_for(&packed_in(list).payload));
  }

  /// Empty after the last.
  ONNXWIRE_NEVER_INLINE std::span<const Slot> next() {
    const std::size_t count = std::min(numbers_per_batch, count_ - done_);
    const void* elements = buffer_;
    if (is_packed(list_)) {
      unpack(type_, payload_, buffer_, count);
    } else {
      elements = address_in<List>(list_)->elements<char>() + done_ * element_size(type_);
    }
    done_ += count;
    if (type_ == FieldType::float64) {
      std::memmove(buffer_, elements, count * sizeof(Slot));  // Doubles may not be read as slots.
    } else if (element_size(type_) == sizeof(Slot)) {
      return {static_cast<const Slot*>(elements), count};
    } else {
      // Backwards, as it may be in place. A float's upper half is never written out.
      for (std::size_t i = count; i-- > 0;)
        buffer_[i] = element_as_slot(FieldType::int32, elements, i);
    }
    return {buffer_, count};
  }

 private:
  FieldType type_;
  Slot list_;
  std::size_t count_;
  std::size_t done_ = 0;
  std::string_view payload_;
  Slot buffer_[numbers_per_batch];
};

}  // namespace

std::uint64_t measure_numbers(FieldType type, Slot list) {
  if (!is_varint(type)) return std::uint64_t{count_in(list)} * element_size(type);
  if (is_packed(list) && packed_in(list).canonical) return packed_in(list).payload.size;
  std::uint64_t size = 0;
  NumberBatches batches(type, list);
  for (auto batch = batches.next(); !batch.empty(); batch = batches.next()) {
    for (const Slot value : batch) size += wire::varint_size(value);
  }
  return size;
}

char* write_numbers(Output& output, char* at, FieldType type, std::uint32_t tag, Slot list) {
  if (is_packed(list) && packed_in(list).canonical) {
    const LongText& payload = packed_in(list).payload;
    return output.write(at, {payload.data, payload.size}, payload.owner);
  }
  const std::size_t width = element_size(type);
  if (tag == 0 && !is_varint(type) && !is_packed(list) && little_endian_host) {
    return output.write(at, {address_in<List>(list)->elements<char>(), count_in(list) * width},
                        nullptr);
  }

  char tag_bytes[wire::max_varint_size] = {};
  const auto tag_size = tag == 0 ? 0 : wire::write_varint(tag_bytes, tag) - tag_bytes;
  const auto tag_pair = load_little<std::uint16_t>(tag_bytes);
  NumberBatches batches(type, list);
  for (auto batch = batches.next(); !batch.empty(); batch = batches.next()) {
    at = output.make_room(at);
    if (is_varint(type)) {
      for (const Slot value : batch) {
        store_little(at, tag_pair);
        at = wire::write_varint(at + tag_size, value);
      }
    } else {
      for (const Slot value : batch) {
        store_little(at, tag_pair);
        store_little(at + tag_size, value);
        at += static_cast<std::size_t>(tag_size) + width;
      }
    }
  }
  return at;
}

}  // namespace onnxwire::detail
