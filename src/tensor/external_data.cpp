// From a tensor's external_data entries to its bytes.
#include <charconv>

#include "onnxwire/external_data.hpp"
#include "onnxwire/tensor_view.hpp"
#include "tensor/data_source.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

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

}  // namespace

std::optional<std::string_view> external_entry(const TensorProto& tensor, std::string_view key) {
  std::optional<std::string_view> value;
  for (const StringStringEntryProto& entry : tensor.external_data()) {
    if (entry.key() == key) value = entry.value();
  }
  return value;
}

bool has_reference(const TensorProto& tensor) {
  return is_external(tensor) && external_entry(tensor, "location").has_value();
}

Error data_file_error(const TensorProto& tensor, std::string_view location,
                      std::string_view cause) {
  return tensor_error(tensor, {"data file ", quoted_name(location), ": ", cause},
                      ErrorCode::external_data);
}

Result<Bytes> read_external_data(const TensorProto& tensor) {
  const Result<ExternalData> data = external_data_of(tensor);
  if (!data) return data.error();
  const auto refuse = [&](std::string_view cause) {
    return data_file_error(tensor, data->location, cause);
  };

  const Result<std::string> location = normalize_location(data->location);
  if (!location) return refuse(location.error().cause());
  DataSource* source = DataSource::of(tensor);
  if (source == nullptr) {
    return refuse(
        "the model was not loaded from a path, so there is no folder to look in; set "
        "base_folder or a resolver");
  }
  const Result<Bytes> file = source->open(*location);
  if (!file) return refuse(file.error().cause());
  if (data->offset > file->size() || data->length > file->size() - data->offset) {
    return refuse(concat({"it is too short: it has ", file->size(), " bytes, but the tensor needs ",
                          data->length, " at offset ", data->offset}));
  }
  return file->slice(static_cast<std::size_t>(data->offset),
                     static_cast<std::size_t>(data->length));
}

}  // namespace detail

Result<ExternalData> external_data_of(const TensorProto& tensor) {
  const auto refuse = [&](std::initializer_list<detail::Word> words) {
    return detail::tensor_error(tensor, words, ErrorCode::external_data);
  };
  if (!is_external(tensor)) return refuse({"its data is not external"});
  if (tensor.data_type() == TensorProto::STRING) return refuse({"strings cannot be external"});
  const auto location = detail::external_entry(tensor, "location");
  if (!location) return refuse({"its data is external, but it has no location"});

  const Result<std::uint64_t> size = byte_size(tensor);
  if (!size) return size.error();
  const Result<std::uint64_t> offset = detail::number_entry(tensor, "offset");
  if (!offset) return offset.error();
  const Result<std::uint64_t> length = detail::number_entry(tensor, "length");
  if (!length) return length.error();
  if (*length != 0 && *length != *size) {
    return detail::data_file_error(
        tensor, *location,
        detail::concat({"the length is ", *length, ", but the shape needs ", *size, " bytes"}));
  }
  return ExternalData{*location, *offset, *size,
                      detail::external_entry(tensor, "checksum").value_or("")};
}

}  // namespace onnxwire
