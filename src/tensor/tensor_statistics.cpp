#include "onnxwire/tensor_statistics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "onnxwire/try.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

template <class Number>
Result<TensorStatistics> statistics_as(const TensorView& view) {
  using Bits = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
  TensorStatistics found;
  Number least = std::numeric_limits<Number>::max();
  Number greatest = std::numeric_limits<Number>::lowest();
  ONNXWIRE_TRY(read_converted(view, data_type_of<Number>, [&](std::string_view piece) {
    Number low = least, high = greatest;
    for (std::size_t at = 0; at < piece.size(); at += sizeof(Number)) {
      const auto number = std::bit_cast<Number>(load_little<Bits>(piece.data() + at));
      if (number >= low && number <= high) [[likely]]
        continue;
      if (!std::isfinite(static_cast<double>(number))) {
        ++(std::isnan(static_cast<double>(number)) ? found.nans : found.infinities);
        continue;
      }
      low = std::min(low, number);
      high = std::max(high, number);
    }
    least = low;
    greatest = high;
  }));
  if (least > greatest) return found;
  found.least = least;
  found.greatest = greatest;
  return found;
}

Result<void> visit_converted(const TensorView& view, std::int32_t data_type,
                             const std::function<void(std::string_view)>& visit) {
  const ElementType &from = element_type(view.data_type()), &to = element_type(data_type);
  if (!from.is_numeric() || !to.is_numeric() || to.scalar_bits() % 8 != 0) {
    return tensor_error(
        view.tensor(),
        {"cannot read ", data_type_name(view.data_type()), " as ", data_type_name(data_type)},
        ErrorCode::invalid_argument);
  }
  std::uint64_t left = view.element_count() * static_cast<std::uint64_t>(from.scalars());
  std::string converted;
  RawReader reader(view);
  for (std::string_view piece = reader.next(); !piece.empty(); piece = reader.next()) {
    const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(
        piece.size() * 8 / static_cast<std::size_t>(from.scalar_bits()), left));
    left -= count;
    if (&from != &to) {
      converted.resize(count * static_cast<std::size_t>(to.scalar_bits() / 8));
      if (convert_scalars(from, piece.data(), 0, to, converted.data(), count, Overflow::standard) !=
          count) {
        return tensor_error(view.tensor(), {"an element does not fit ", data_type_name(data_type)},
                            ErrorCode::invalid_argument);
      }
    }
    visit(&from != &to ? converted : piece);
  }
  return {};
}

}  // namespace
}  // namespace detail

Result<void> read_converted(const TensorView& view, std::int32_t data_type,
                            const std::function<void(std::string_view)>& visit) {
  return detail::catch_out_of_memory([&] {
    return detail::RawReader::source_of(view).read(
        [&] { return detail::visit_converted(view, data_type, visit); });
  });
}

Result<TensorStatistics> tensor_statistics(const TensorView& view) {
  return detail::catch_out_of_memory([&] {
    const detail::ElementType& type = detail::element_type(view.data_type());
    if (type.kind == ElementKind::floating || type.kind == ElementKind::complex) {
      return type.scalar_bits() == 64 ? detail::statistics_as<double>(view)
                                      : detail::statistics_as<float>(view);
    }
    return view.data_type() == TensorProto::UINT64 ? detail::statistics_as<std::uint64_t>(view)
                                                   : detail::statistics_as<std::int64_t>(view);
  });
}

}  // namespace onnxwire
