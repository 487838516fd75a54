#include "tensor/external_data.hpp"

#include <charconv>

#include "base/out_of_memory.hpp"
#include "message/slots.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

constexpr SlotIndex entries_slot = Schema::field<TensorProto, 13>().internal.slot;

/// Zero if the entry is absent.
Result<std::uint64_t> number_entry(const TensorProto& tensor, std::string_view key) {
  const std::string_view text = external_entry(tensor, key).value_or("0");
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault == std::errc() && end == text.data() + text.size()) return number;
  return tensor_error(
      tensor, {"the external ", key, " ", quoted_name(text), " is not a plain decimal number"},
      ErrorCode::external_data);
}

Result<ExternalData> read_entries(const TensorProto& tensor) {
  const auto refuse = [&](const char* cause) {
    return tensor_error(tensor, {cause}, ErrorCode::external_data);
  };
  if (!is_external(tensor)) return refuse("its data is not external");
  if (tensor.data_type() == TensorProto::STRING) return refuse("strings cannot be external");
  const auto location = external_entry(tensor, "location");
  if (!location) return refuse("its data is external, but it has no location");

  ONNXWIRE_TRY_VALUE(const std::uint64_t size, byte_size(tensor));
  ONNXWIRE_TRY_VALUE(const std::uint64_t offset, number_entry(tensor, "offset"));
  ONNXWIRE_TRY_VALUE(const std::uint64_t length, number_entry(tensor, "length"));
  if (length != 0 && length != size) {
    return data_file_error(
        tensor, *location,
        concat({"the length is ", length, ", but the shape needs ", size, " bytes"}));
  }
  return ExternalData{*location, offset, size, external_entry(tensor, "checksum").value_or("")};
}

}  // namespace

bool has_reference(const TensorProto& tensor) {
  return is_external(tensor) && external_entry(tensor, "location").has_value();
}

Error data_file_error(const TensorProto& tensor, std::string_view location, Word cause) {
  return tensor_error(tensor, {"data file ", quoted_name(location), ": ", cause},
                      ErrorCode::external_data);
}

Result<DataRange> range_of(const TensorProto& tensor) {
  ONNXWIRE_TRY_VALUE(const ExternalData& data, external_data_of(tensor));
  ONNXWIRE_TRY_VALUE(
      const DataRange& range,
      ask_source(tensor, data.location, &DataSource::open_range, data.offset, data.length));
  if (data.offset > range.file_size || range.bytes.size() < data.length) {
    return data_file_error(
        tensor, data.location,
        concat({"it is too short: it has ", range.file_size, " bytes, but the tensor needs ",
                data.length, " at offset ", data.offset}));
  }
  return range;
}

Result<Bytes> read_external_data(const TensorProto& tensor) {
  ONNXWIRE_TRY_VALUE(const DataRange& range, range_of(tensor));
  return range.bytes;
}

// The note is an external_data list without capacity, which nothing else makes.
void add_external_entry(TensorProto& tensor, std::string_view key, std::string_view value) {
  StringStringEntryProto& entry = *tensor.add_external_data();
  entry.set_key(key);
  entry.set_value(value);
}

void refer_to(TensorProto& tensor, std::string_view location, std::uint64_t offset,
              std::uint64_t length) {
  add_external_entry(tensor, "location", location);
  add_external_entry(tensor, "offset", concat({offset}));
  add_external_entry(tensor, "length", concat({length}));
  tensor.set_data_location(TensorProto::EXTERNAL);
}

void mark_as_replaced(TensorProto& tensor) noexcept {
  Arena& arena = arena_of(tensor);
  if (Slot* list = try_open_slot(arena, tensor, entries_slot))
    try_reserve(arena, *list, sizeof(Slot), 0);
}

bool is_marked_as_replaced(const TensorProto& tensor) noexcept {
  return is_mark(Storage::get(tensor, entries_slot)) && !is_external(tensor);
}

}  // namespace detail

Result<ExternalData> external_data_of(const TensorProto& tensor) {
  return detail::catch_out_of_memory([&] { return detail::read_entries(tensor); });
}

Result<std::uint64_t> data_file_size(const TensorProto& tensor) {
  return detail::catch_out_of_memory([&]() -> Result<std::uint64_t> {
    ONNXWIRE_TRY_VALUE(const ExternalData& data, external_data_of(tensor));
    return detail::ask_source(tensor, data.location, &detail::DataSource::size_of);
  });
}

}  // namespace onnxwire
