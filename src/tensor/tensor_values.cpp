// The elements of a TensorView, converted to a C++ type.
#include <algorithm>
#include <limits>

#include "base/out_of_memory.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Converts `count` scalars, from number `first` on, to little-endian ones of `type`.
Result<void> read_scalars(const TensorView& view, std::uint64_t first, std::size_t count,
                          TensorProto::DataType type, char* out) {
  const ElementType& from = element_type(view.data_type());
  const ElementType& to = element_type(type);
  const auto from_bits = static_cast<std::size_t>(from.scalar_bits());
  const std::size_t in_granule = RawReader::granule * 8 / from_bits;
  RawReader reader(view);
  reader.keep_granules(first / in_granule, (first + count + in_granule - 1) / in_granule);

  auto skipped = static_cast<std::size_t>(first % in_granule);
  for (std::size_t done = 0; done < count; skipped = 0) {
    const std::string_view piece = reader.next();
    const std::size_t wanted = std::min(piece.size() * 8 / from_bits - skipped, count - done);
    char* target = out + done * static_cast<std::size_t>(to.scalar_bits() / 8);
    const std::size_t converted =
        convert_scalars(from, piece.data(), skipped, to, target, wanted, Overflow::standard);
    done += converted;
    if (converted != wanted) {
      return tensor_error(view.tensor(),
                          {"element ", first + done, " does not fit ", enum_name(type)},
                          ErrorCode::invalid_argument);
    }
  }
  return {};
}

}  // namespace
}  // namespace detail

using detail::ElementType;
using detail::tensor_error;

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
  const auto convert = [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const std::size_t total, count_as(type));
    const std::uint64_t start = first.value_or(0);
    if (first ? start > total || count > total - start : count != total) {
      return tensor_error(
          *tensor_,
          {"it has ", total, " values, but ", count, " were asked for from number ", start},
          ErrorCode::invalid_argument);
    }
    if (type == TensorProto::STRING) {
      std::copy_n(tensor_->string_data().begin() + static_cast<std::ptrdiff_t>(start), count,
                  static_cast<std::string_view*>(out));
      return {};
    }

    const ElementType& to = detail::element_type(type);
    const auto size = static_cast<std::size_t>(to.bytes_for(count));
    const auto scalars = static_cast<unsigned>(to.scalars());
    auto* bytes = static_cast<char*>(out);
    if (type == data_type() && type != TensorProto::BOOL && count == total) {
      detail::RawReader(*this).read(bytes, size);
    } else {
      ONNXWIRE_TRY(detail::read_scalars(*this, start * scalars, count * scalars, type, bytes));
    }
    detail::swap_scalars_on_big_endian(to, out, size);
    return {};
  };
  return detail::catch_out_of_memory(
      [&] { return detail::RawReader::copy_if_unchanged(*this, convert); });
}

Result<void> TensorView::fill_vector(TensorProto::DataType type, void* vector,
                                     Extend extend) const {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const std::size_t total, count_as(type));
    // A vector zeroes what it adds, so each part is overwritten while it is still in the cache.
    // Varints are quicker in one pass.
    const std::size_t part = bytes_ ? std::size_t{1} << 17 : total;
    for (std::size_t done = 0; done < total; done += part) {
      const std::size_t count = std::min(part, total - done);
      ONNXWIRE_TRY(convert_into(type, extend(vector, count, total), count, done));
    }
    return {};
  });
}

}  // namespace onnxwire
