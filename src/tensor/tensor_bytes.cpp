// The elements of a TensorView as `raw_data` would hold them.
#include "base/out_of_memory.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "os/memory.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {

Result<void> TensorView::copy_bytes(void* out, std::size_t size) const {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    if (data_type() == TensorProto::STRING) {
      return detail::tensor_error(*tensor_, {"strings have no raw form"},
                                  ErrorCode::invalid_argument);
    }
    if (size != byte_size_) {
      return detail::tensor_error(*tensor_,
                                  {"it has ", byte_size_, " bytes, but the buffer has ", size},
                                  ErrorCode::invalid_argument);
    }
    return detail::RawReader::copy_if_unchanged(*this, [&] {
      detail::RawReader(*this).read(static_cast<char*>(out), size);
      return Result<void>();
    });
  });
}

Result<void> TensorView::read_bytes(std::uint64_t offset, void* out, std::size_t size) const {
  if (data_type() == TensorProto::STRING) return copy_bytes(nullptr, 0);
  return detail::catch_out_of_memory([&]() -> Result<void> {
    if (offset > byte_size_ || size > byte_size_ - offset) {
      return detail::tensor_error(
          *tensor_, {"it has ", byte_size_, " bytes, so it lacks ", size, " at offset ", offset},
          ErrorCode::invalid_argument);
    }
    return detail::RawReader::copy_if_unchanged(*this, [&] {
      if (size != 0) detail::RawReader(*this).read_range(offset, static_cast<char*>(out), size);
      return Result<void>();
    });
  });
}

void TensorView::prefetch() const noexcept {
  if (data_type() != TensorProto::STRING) detail::RawReader(*this).prefetch();
}

void TensorView::release_pages() const noexcept {
  if (data_type() != TensorProto::STRING) detail::RawReader::skip(*this);
}

Result<Bytes> TensorView::share_bytes() const {
  return detail::catch_out_of_memory([&]() -> Result<Bytes> {
    if (bytes_ && owner_ != nullptr && owner_->owns_bytes()) {
      ONNXWIRE_TRY(owner_->check_unchanged());
      return detail::Access::share(*bytes_, owner_);
    }
    ONNXWIRE_TRY_VALUE(const auto buffer, os::Buffer::create(byte_size_));
    const auto size = static_cast<std::size_t>(byte_size_);
    ONNXWIRE_TRY(copy_bytes(buffer->data(), size));
    return buffer->first(size);
  });
}

Result<void> TensorView::write_bytes(const Sink& sink) const {
  if (data_type() == TensorProto::STRING) return copy_bytes(nullptr, 0);
  const auto write = [&](const Sink& out) -> Result<void> {
    detail::RawReader reader(*this);
    for (std::string_view piece = reader.next(); !piece.empty(); piece = reader.next()) {
      if (!out(piece)) return Error(ErrorCode::cancelled, "cancelled");
    }
    return {};
  };
  return detail::catch_out_of_memory(
      [&] { return detail::RawReader::source_of(*this).stream(sink, write); });
}

}  // namespace onnxwire
