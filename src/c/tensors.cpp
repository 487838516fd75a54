// The elements of tensors.
#include <span>
#include <string>

#include "c/call.hpp"
#include "onnxwire/dlpack.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/tensor_view.hpp"

struct onnxwire_view {
  onnxwire::TensorView viewed;
};

namespace onnxwire::c {
namespace {

Result<TensorView> view_of_tensor(const onnxwire_message* handle) {
  ONNXWIRE_TRY_VALUE(const TensorProto* tensor, as<TensorProto>(handle));
  return view_tensor(*tensor);
}

/// As whichever of the types stands for `data_type`.
template <class First, class... Rest>
Result<void> copy_as(const TensorView& view, std::int32_t data_type, void* array,
                     std::size_t count) {
  if (data_type == data_type_of<First>) {
    return view.copy_to(std::span(static_cast<First*>(array), count));
  }
  if constexpr (sizeof...(Rest) > 0) {
    return copy_as<Rest...>(view, data_type, array, count);
  } else {
    return wrong_argument("element type " + std::to_string(data_type) +
                          " is not a number of 8 bits or more");
  }
}

template <class Lent, class Form>
onnxwire_status lend_as(const onnxwire_message* handle, Form dlpack::Loan::*form, Lent** lent,
                        onnxwire_error* error) {
  return give({}, lent, error, [&]() -> Result<Lent*> {
    ONNXWIRE_TRY_VALUE(const TensorProto* tensor, as<TensorProto>(handle));
    ONNXWIRE_TRY_VALUE(const dlpack::Loan loan, dlpack::lend(*tensor, dlpack::Copy::if_needed));
    return reinterpret_cast<Lent*>(loan.*form);
  });
}

}  // namespace

extern "C" {

ONNXWIRE_API int onnxwire_element_bits(int32_t data_type) { return element_bits(data_type); }

ONNXWIRE_API onnxwire_status onnxwire_tensor_bytes(const onnxwire_message* tensor,
                                                   onnxwire_buffer** buffer,
                                                   onnxwire_error* error) {
  return give({}, buffer, error, [&]() -> Result<onnxwire_buffer*> {
    ONNXWIRE_TRY_VALUE(const TensorView& view, view_of_tensor(tensor));
    ONNXWIRE_TRY_VALUE(const Bytes& bytes, view.share_bytes());
    return new onnxwire_buffer{bytes};
  });
}

ONNXWIRE_API onnxwire_status onnxwire_tensor_copy(const onnxwire_message* tensor, int32_t data_type,
                                                  void* array, size_t count,
                                                  onnxwire_error* error) {
  return call({}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY(view_of(array, count));
    ONNXWIRE_TRY_VALUE(const TensorView& view, view_of_tensor(tensor));
    return copy_as<float, double, bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t,
                   uint32_t, uint64_t, Complex64, Complex128, Float16, BFloat16, Float8E4M3FN,
                   Float8E4M3FNUZ, Float8E5M2, Float8E5M2FNUZ, Float8E8M0>(view, data_type, array,
                                                                           count);
  });
}

ONNXWIRE_API onnxwire_status onnxwire_tensor_set_bytes(onnxwire_message* tensor, const void* data,
                                                       size_t size, onnxwire_error* error) {
  return call({}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(TensorProto * message, as_mutable<TensorProto>(tensor));
    ONNXWIRE_TRY_VALUE(const std::string_view bytes, view_of(data, size));
    return set_tensor_bytes(*message, Bytes(bytes));
  });
}

ONNXWIRE_API onnxwire_status onnxwire_tensor_view(const onnxwire_message* tensor,
                                                  onnxwire_view** view, onnxwire_error* error) {
  return give({}, view, error, [&]() -> Result<onnxwire_view*> {
    ONNXWIRE_TRY_VALUE(const TensorView& viewed, view_of_tensor(tensor));
    ONNXWIRE_TRY(viewed.read_bytes(0, nullptr, 0));  // Strings have no bytes.
    return new onnxwire_view{viewed};
  });
}

ONNXWIRE_API uint64_t onnxwire_view_size(const onnxwire_view* view) {
  return view != nullptr ? view->viewed.byte_size() : 0;
}

ONNXWIRE_API onnxwire_status onnxwire_view_read(const onnxwire_view* view, uint64_t offset,
                                                void* out, size_t size, onnxwire_error* error) {
  return call({view}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY(view_of(out, size));
    return view->viewed.read_bytes(offset, out, size);
  });
}

ONNXWIRE_API void onnxwire_view_prefetch(const onnxwire_view* view) {
  if (view != nullptr) view->viewed.prefetch();
}

ONNXWIRE_API void onnxwire_view_release_pages(const onnxwire_view* view) {
  if (view != nullptr) view->viewed.release_pages();
}

ONNXWIRE_API onnxwire_status onnxwire_view_file_position(const onnxwire_view* view,
                                                         onnxwire_buffer** path, uint64_t* offset,
                                                         onnxwire_error* error) {
  return give({view, offset}, path, error, [&]() -> Result<onnxwire_buffer*> {
    ONNXWIRE_TRY_VALUE(const auto& position, view->viewed.file_position());
    if (!position)
      return Error(ErrorCode::not_found, "no file is known to have the tensor's bytes");
    const std::size_t length = position->path.size();
    const Bytes with_zero(position->path + '\0');
    auto* buffer = new onnxwire_buffer{with_zero.slice(0, length)};
    *offset = position->offset;
    return buffer;
  });
}

ONNXWIRE_API void onnxwire_view_free(onnxwire_view* view) { delete view; }

ONNXWIRE_API onnxwire_status onnxwire_tensor_to_dlpack(const onnxwire_message* tensor,
                                                       DLManagedTensor** lent,
                                                       onnxwire_error* error) {
  return lend_as(tensor, &dlpack::Loan::unversioned, lent, error);
}

ONNXWIRE_API onnxwire_status onnxwire_tensor_to_dlpack_versioned(const onnxwire_message* tensor,
                                                                 DLManagedTensorVersioned** lent,
                                                                 onnxwire_error* error) {
  return lend_as(tensor, &dlpack::Loan::versioned, lent, error);
}

}  // extern "C"
}  // namespace onnxwire::c
