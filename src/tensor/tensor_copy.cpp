// Copying and converting the elements of a TensorView.
#include <algorithm>
#include <limits>

#include "onnxwire/detail/try.hpp"
#include "onnxwire/tensor_view.hpp"
#include "os/memory.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {

using detail::ElementType;
using detail::tensor_error;

Result<void> TensorView::copy_bytes(void* out, std::size_t size) const {
  if (data_type() == TensorProto::STRING) {
    return tensor_error(*tensor_, {"strings have no raw form"}, ErrorCode::invalid_argument);
  }
  if (size != byte_size_) {
    return tensor_error(*tensor_, {"it has ", byte_size_, " bytes, but the buffer has ", size},
                        ErrorCode::invalid_argument);
  }
  detail::RawReader(*this).read(static_cast<char*>(out), size);
  return {};
}

Result<Bytes> TensorView::share_bytes() const {
  if (bytes_ && owner_ != nullptr && owner_->owns_bytes())
    return detail::Access::share(*bytes_, owner_);
  const auto buffer = os::Buffer::create(byte_size_);
  if (!buffer) return buffer.error();
  const auto size = static_cast<std::size_t>(byte_size_);
  ONNXWIRE_TRY(copy_bytes((*buffer)->data(), size));
  return (*buffer)->first(size);
}

Result<void> TensorView::write_bytes(const Sink& sink) const {
  if (data_type() == TensorProto::STRING) return copy_bytes(nullptr, 0);
  os::Evictor evictor;
  detail::RawReader reader(*this, &evictor);
  for (std::string_view piece = reader.next(); !piece.empty(); piece = reader.next()) {
    if (!sink(piece)) return Error(ErrorCode::cancelled, "cancelled");
  }
  return {};
}

Result<std::size_t> TensorView::count_as(TensorProto::DataType type) const {
  const ElementType& from = detail::element_type(data_type());
  const ElementType& to = detail::element_type(type);
  if (from.is_numeric() != to.is_numeric() || to.scalars() > from.scalars()) {
    return tensor_error(*tensor_,
                        {"cannot convert ", enum_name(data_type()), " to ", enum_name(type)},
                        ErrorCode::invalid_argument);
  }
  const std::uint64_t count = element_count_ * static_cast<unsigned>(from.scalars() / to.scalars());
  if (count > std::numeric_limits<std::size_t>::max() / 32) {
    return tensor_error(*tensor_, {"too large for this address space"}, ErrorCode::out_of_memory);
  }
  return static_cast<std::size_t>(count);
}

Result<void> TensorView::convert_into(TensorProto::DataType type, void* out, std::size_t count,
                                      std::optional<std::uint64_t> first) const {
  const Result<std::size_t> total = count_as(type);
  if (!total) return total.error();
  if (first ? *first > *total || count > *total - *first : count != *total) {
    return tensor_error(*tensor_,
                        {"it has ", *total, " values, but ", count, " were asked for from number ",
                         first.value_or(0)},
                        ErrorCode::invalid_argument);
  }
  if (type == TensorProto::STRING) {
    std::copy_n(tensor_->string_data().begin() + static_cast<std::ptrdiff_t>(first.value_or(0)),
                count, static_cast<std::string_view*>(out));
    return {};
  }

  const ElementType& from = detail::element_type(data_type());
  const ElementType& to = detail::element_type(type);
  const auto size = static_cast<std::size_t>(to.bytes_for(count));
  detail::RawReader reader(*this);
  if (type == data_type() && type != TensorProto::BOOL && count == *total) {
    reader.read(static_cast<char*>(out), size);
  } else {
    const auto per_value = static_cast<unsigned>(to.scalars());
    std::uint64_t skip = first.value_or(0) * per_value;
    for (std::size_t done = 0; done < count * per_value;) {
      const std::string_view piece = reader.next();
      const std::size_t in_piece = piece.size() * 8 / static_cast<std::size_t>(from.scalar_bits());
      const auto skipped = static_cast<std::size_t>(std::min<std::uint64_t>(skip, in_piece));
      const std::size_t wanted = std::min(in_piece - skipped, count * per_value - done);
      char* target =
          static_cast<char*>(out) + done * static_cast<std::size_t>(to.scalar_bits() / 8);
      const std::size_t converted = detail::convert_scalars(from, piece.data(), skipped, to, target,
                                                            wanted, Overflow::standard);
      done += converted;
      skip -= skipped;
      if (converted != wanted) {
        return tensor_error(*tensor_,
                            {"value ", first.value_or(0) + done, " does not fit ", enum_name(type)},
                            ErrorCode::invalid_argument);
      }
    }
  }
  detail::swap_scalars_on_big_endian(to, out, size);
  return {};
}

}  // namespace onnxwire
