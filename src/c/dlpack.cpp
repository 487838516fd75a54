#include "onnxwire/dlpack.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "base/out_of_memory.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::dlpack {
namespace {

constexpr std::uint64_t read_only_flag = 1;
constexpr std::uint64_t copied_flag = 2;
constexpr std::align_val_t copy_alignment{256};

/// The floats that DLPack knows by a code of their own.
constexpr std::pair<TensorProto::DataType, std::uint8_t> special_codes[] = {
    {TensorProto::BFLOAT16, 4},        {TensorProto::FLOAT8E4M3FN, 10},
    {TensorProto::FLOAT8E4M3FNUZ, 11}, {TensorProto::FLOAT8E5M2, 12},
    {TensorProto::FLOAT8E5M2FNUZ, 13}, {TensorProto::FLOAT8E8M0, 14},
    {TensorProto::FLOAT6E2M3, 15},     {TensorProto::FLOAT6E3M2, 16},
    {TensorProto::FLOAT4E2M1, 17}};

std::optional<std::uint8_t> type_code_of(TensorProto::DataType type) {
  for (const auto& [special, code] : special_codes) {
    if (special == type) return code;
  }
  switch (element_kind(type)) {
    case ElementKind::signed_integer:
      return 0;
    case ElementKind::unsigned_integer:
      return 1;
    case ElementKind::floating:
      return 2;
    case ElementKind::complex:
      return 5;
    case ElementKind::boolean:
      return 6;
    default:
      return std::nullopt;
  }
}

struct Holder {
  Holder() = default;
  Holder(const Holder&) = delete;
  Holder& operator=(const Holder&) = delete;
  ~Holder() { ::operator delete(copy, copy_alignment); }

  Unversioned unversioned = {};
  Versioned versioned = {};
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  Bytes shared;
  char* copy = nullptr;
};

template <class Form>
void end_loan(Form* self) {
  delete static_cast<Holder*>(self->context);
}

/// Row-major. Only those of an empty tensor can overflow, and they are never used.
std::vector<std::int64_t> strides_of(const TensorView& view) {
  std::vector<std::int64_t> strides(view.dims().size(), 1);
  for (std::size_t axis = strides.size(); axis > 1 && view.element_count() != 0; --axis)
    strides[axis - 2] = strides[axis - 1] * view.dims()[axis - 1];
  return strides;
}

/// Has `holder` share or copy the elements, as an array of this machine.
Result<void> hold_elements(const TensorView& view, Copy copy, Holder& holder) {
  const int parts = element_kind(view.data_type()) == ElementKind::complex ? 2 : 1;
  const auto width =
      static_cast<std::size_t>(std::max(element_bits(view.data_type()) / 8 / parts, 1));
  const bool swaps = std::endian::native != std::endian::little && width > 1;
  if (copy != Copy::always && !swaps && view.bytes()) {
    ONNXWIRE_TRY_VALUE(holder.shared, view.share_bytes());
    if (holder.shared.empty() ||
        reinterpret_cast<std::uintptr_t>(holder.shared.data()) % width == 0)
      return {};
    holder.shared = Bytes();
  }
  if (copy == Copy::never) {
    return Error(
        ErrorCode::invalid_argument,
        "the elements are not stored as an aligned array, so they would have to be copied");
  }
  if (view.byte_size() > std::numeric_limits<std::size_t>::max() / 2)
    return detail::out_of_memory_error();
  const auto size = static_cast<std::size_t>(view.byte_size());
  holder.copy = static_cast<char*>(::operator new(size, copy_alignment));
  ONNXWIRE_TRY(view.copy_bytes(holder.copy, size));
  for (std::size_t at = 0; swaps && at < size; at += width)
    std::reverse(holder.copy + at, holder.copy + at + width);
  return {};
}

}  // namespace

Result<Loan> lend(const TensorProto& tensor, Copy copy) {
  return detail::catch_out_of_memory([&]() -> Result<Loan> {
    ONNXWIRE_TRY_VALUE(const TensorView& view, view_tensor(tensor));
    const std::optional<std::uint8_t> code = type_code_of(view.data_type());
    if (!code) {
      return Error(ErrorCode::invalid_argument,
                   "DLPack has no type for " + tensor_dtype_to_string(view.data_type()));
    }
    auto holder = std::make_unique<Holder>();
    ONNXWIRE_TRY(hold_elements(view, copy, *holder));
    holder->shape.assign(view.dims().begin(), view.dims().end());
    holder->strides = strides_of(view);

    const bool is_copy = holder->copy != nullptr;
    char* const elements = is_copy ? holder->copy : const_cast<char*>(holder->shared.data());
    const Array array = {.data = view.element_count() == 0 ? nullptr : elements,
                         .device_type = cpu_device,
                         .device_id = 0,
                         .rank = static_cast<std::int32_t>(holder->shape.size()),
                         .type_code = *code,
                         .type_bits = static_cast<std::uint8_t>(element_bits(view.data_type())),
                         .type_lanes = 1,
                         .shape = holder->shape.data(),
                         .strides = holder->strides.data(),
                         .byte_offset = 0};
    // Whether a borrower may write must not depend on where a weight happens to lie.
    const std::uint64_t flags =
        (is_copy ? copied_flag : 0) | (copy == Copy::always ? 0 : read_only_flag);
    Holder* const held = holder.release();
    held->unversioned = {array, held, end_loan<Unversioned>};
    held->versioned = {1, 1, held, end_loan<Versioned>, flags, array};
    return Loan{&held->unversioned, &held->versioned};
  });
}

}  // namespace onnxwire::dlpack
