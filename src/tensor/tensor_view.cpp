#include "onnxwire/tensor_view.hpp"

#include <algorithm>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "message/slots.hpp"
#include "message/sources.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/try.hpp"
#include "tensor/external_data.hpp"
#include "tensor/shape.hpp"
#include "tensor/varint_index.hpp"

namespace onnxwire {

using detail::ElementType;
using detail::tensor_error;

Result<TensorView> view_tensor(const TensorProto& tensor) {
  TensorView view;
  view.tensor_ = &tensor;
  ONNXWIRE_TRY(detail::catch_out_of_memory([&]() -> Result<void> {
    const detail::Shared* input = detail::mapped_input_of(tensor);
    if (input != nullptr) ONNXWIRE_TRY(input->check_unchanged());
    ONNXWIRE_TRY(view.locate_values());
    const bool is_checked = view.owner_ == nullptr || view.owner_ == input;
    return is_checked ? Result<void>() : view.owner_->check_unchanged();
  }));
  return view;
}

Result<void> TensorView::locate_values() {
  const TensorProto& tensor = *tensor_;
  ONNXWIRE_TRY_VALUE(byte_size_, onnxwire::byte_size(tensor));
  element_count_ = *onnxwire::element_count(tensor);
  if (tensor.has_segment())
    return tensor_error(tensor, {"it is only a segment of a larger tensor"});

  if (is_external(tensor)) {
    ONNXWIRE_TRY_VALUE(const Bytes data, detail::read_external_data(tensor));
    storage_ = TensorStorage::external;
    bytes_ = data.view();
    owner_ = detail::Access::owner_of(data);
    return {};
  }
  if (!tensor.has_raw_data() || data_type() == TensorProto::STRING) return locate_typed_values();
  if (tensor.raw_data().size() != byte_size_) {
    return tensor_error(tensor, {"its shape and type need ", byte_size_,
                                 " bytes, but raw_data has ", tensor.raw_data().size()});
  }
  const FieldDescriptor& raw_data = *TensorProto::descriptor().find_field("raw_data");
  bytes_ = tensor.raw_data();
  owner_ = detail::owner_in(detail::slot_of(tensor, raw_data));
  return {};
}

Result<void> TensorView::locate_typed_values() {
  const ElementType& type = detail::element_type(data_type());
  const FieldDescriptor& field = *detail::typed_field_of(type);
  const detail::Slot slot = detail::slot_of(*tensor_, field);
  const std::uint64_t needed = detail::typed_values_for(type, element_count_);
  if (detail::count_in(slot) != needed) {
    return tensor_error(*tensor_, {"its shape and type need ", needed, " values in ", field.name,
                                   ", but it has ", detail::count_in(slot)});
  }

  storage_ = TensorStorage::typed_field;
  if (!type.is_numeric()) return {};
  const auto size = static_cast<std::size_t>(byte_size_);
  if (element_count_ == 0) {
    bytes_ = "";
  } else if (detail::is_packed(slot)) {
    const detail::LongText& payload = detail::packed_in(slot).payload;
    owner_ = payload.owner;
    if (!detail::is_varint(field.type)) {
      bytes_ = {payload.data, size};
    } else if (needed > detail::VarintIndex::stride) {
      const detail::Ref index(new detail::VarintIndex({payload.data, payload.size}));
      varint_index_ = detail::Access::share({}, index.get());
    }
  } else if (detail::little_endian_host && needed * detail::element_size(field.type) == size) {
    bytes_ = {static_cast<const char*>(detail::Storage::elements(slot)), size};
  }
  return {};
}

bool TensorView::is_array_of(TensorProto::DataType type, std::size_t alignment) const noexcept {
  if (type != data_type() || !bytes_) return false;
  if (bytes_->empty()) return true;
  if (type == TensorProto::BOOL) {
    // Any other byte would be undefined behaviour to read as a bool.
    return std::all_of(bytes_->begin(), bytes_->end(), [](char c) { return c == 0 || c == 1; });
  }
  const bool native_order = detail::little_endian_host || element_bits(type) == 8;
  return native_order && detail::slot_for(bytes_->data()) % alignment == 0;
}

}  // namespace onnxwire
