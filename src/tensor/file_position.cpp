// Where in a file a tensor's bytes are.
#include "base/out_of_memory.hpp"
#include "data/data_source.hpp"
#include "message/slots.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire {
namespace {

using MaybePosition = std::optional<FilePosition>;

Result<MaybePosition> position_in_data_file(const TensorProto& tensor) {
  ONNXWIRE_TRY_VALUE(const ExternalData& data, external_data_of(tensor));
  detail::DataSource& source = *detail::DataSource::of(tensor);
  ONNXWIRE_TRY_VALUE(const bool is_there, source.confirm(data.location));
  if (!is_there) return MaybePosition();
  ONNXWIRE_TRY_VALUE(const std::string& path, source.path_of(data.location));
  return MaybePosition({path, data.offset});
}

Result<MaybePosition> position_in_model_file(const TensorProto& tensor, std::string_view bytes) {
  const detail::Arena& arena = detail::arena_of(tensor);
  // Bytes before the input give a distance that wraps around.
  const std::uint64_t distance =
      detail::slot_for(bytes.data()) - detail::slot_for(arena.input.data());
  if (!arena.input_offset || distance >= arena.input.size()) return MaybePosition();
  FilePosition position = {"", *arena.input_offset + distance};
  if (auto* source = static_cast<detail::DataSource*>(arena.origin)) {
    ONNXWIRE_TRY_VALUE(const bool is_there, source->model_is_unchanged());
    if (!is_there || source->was_saved_over()) return MaybePosition();
    position.path = source->model_path();
  }
  return MaybePosition(std::move(position));
}

}  // namespace

Result<MaybePosition> TensorView::file_position() const {
  return detail::catch_out_of_memory([&]() -> Result<MaybePosition> {
    if (!bytes_ || bytes_->empty()) return MaybePosition();
    ONNXWIRE_TRY(detail::RawReader::source_of(*this).check_unchanged());
    return storage_ == TensorStorage::external ? position_in_data_file(*tensor_)
                                               : position_in_model_file(*tensor_, *bytes_);
  });
}

}  // namespace onnxwire
