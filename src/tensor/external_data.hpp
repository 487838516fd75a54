// From a tensor's external_data entries to its bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data/data_source.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {

/// Whether the tensor is external and says where. One that does not cannot be left dangling.
bool has_reference(const TensorProto& tensor);

/// Names the tensor and the file.
Error data_file_error(const TensorProto& tensor, std::string_view location, Word cause);

/// What the tensor's source says about one of its files. Errors name the tensor and the file.
template <class T, class... Numbers>
Result<T> ask_source(const TensorProto& tensor, std::string_view location,
                     Result<T> (DataSource::*question)(std::string_view, Numbers...),
                     Numbers... numbers) {
  DataSource* source = DataSource::of(tensor);
  if (source == nullptr) {
    const Result<std::string> valid = normalize_location(location);
    return data_file_error(tensor, location, valid ? no_folder_error() : valid.error());
  }
  Result<T> answer = (source->*question)(location, numbers...);
  if (answer) return answer;
  const Error error = data_file_error(tensor, location, answer.error());
  if (answer.error().code() != ErrorCode::out_of_memory) return error;
  return failure(ErrorCode::out_of_memory, {error});
}

/// The tensor's range of its data file.
Result<DataRange> range_of(const TensorProto& tensor);

/// Only the bytes of that.
Result<Bytes> read_external_data(const TensorProto& tensor);

void add_external_entry(TensorProto& tensor, std::string_view key, std::string_view value);

/// Makes a tensor that has no data external. The location becomes its first entry.
void refer_to(TensorProto& tensor, std::string_view location, std::uint64_t offset,
              std::uint64_t length);

/// Notes that a tensor's inline data, which has no external_data entries, took the place of
/// external data. No reader sees the note, and `clear_external_data()` removes it.
void mark_as_replaced(TensorProto& tensor) noexcept;
bool is_marked_as_replaced(const TensorProto& tensor) noexcept;

}  // namespace onnxwire::detail
