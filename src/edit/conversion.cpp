#include "edit/conversion.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/endian.hpp"
#include "base/strings.hpp"
#include "onnxwire/detail/try.hpp"
#include "os/spool.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/small_float.hpp"

namespace onnxwire::detail {
namespace {

/// The least magnitude that rounds to more than the largest value of a floating-point type.
double overflow_threshold(const ElementType& type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (type.scalar_bits() == 64) return infinity;
  if (type.scalar_bits() == 32) return 0x1.ffffffp127;
  const std::uint32_t code = encode_small_float(type.format, 0x1p200, Overflow::saturate);
  const double largest = decode_small_float(type.format, code);
  const double halfway =
      largest + std::ldexp(1, std::ilogb(largest) - type.format.mantissa_bits - 1);
  return code % 2 != 0 ? halfway : std::nextafter(halfway, infinity);  // Ties go to the even code.
}

/// Magnitudes order as their bits do, so this needs no floating-point comparisons.
template <class Bits, class Float>
std::uint64_t count_finite_from(Float threshold, const char* scalars, std::size_t count) {
  const auto least = std::bit_cast<Bits>(threshold);
  const auto infinity = std::bit_cast<Bits>(std::numeric_limits<Float>::infinity());
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Bits magnitude = load_little<Bits>(scalars + i * sizeof(Bits)) << 1 >> 1;
    found += magnitude - least < infinity - least ? 1U : 0U;
  }
  return found;
}

class TensorConverter {
 public:
  TensorConverter(std::int32_t data_type, Overflow overflow, os::Spool& spool)
      : data_type_(data_type), to_(element_type(data_type)), overflow_(overflow), spool_(spool) {}

  /// Gives the number of overflows.
  Result<std::uint64_t> append(const TensorView& view) {
    const ElementType& from = element_type(view.data_type());
    const std::uint64_t total = view.element_count() * static_cast<std::uint64_t>(from.scalars());
    std::uint64_t done = 0, overflows = 0;
    RawReader reader(view, &evictor_);
    for (std::string_view piece = reader.next(); !piece.empty(); piece = reader.next()) {
      const std::size_t in_piece = piece.size() * 8 / static_cast<std::size_t>(from.scalar_bits());
      const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(in_piece, total - done));
      const std::size_t fitted = convert(from, piece.data(), count);
      if (fitted != count) {
        return failure(ErrorCode::invalid_argument,
                       {"element ", done + fitted, " does not fit ", data_type_name(data_type_)});
      }
      ONNXWIRE_TRY(spool_.append(converted_));
      overflows += count_overflows(from, piece.data(), count);
      done += count;
    }
    return overflows;
  }

 private:
  std::size_t convert(const ElementType& from, const char* source, std::size_t count) {
    converted_.resize((count * static_cast<std::size_t>(to_.scalar_bits()) + 7) / 8);
    return convert_scalars(from, source, 0, to_, converted_.data(), count, overflow_);
  }

  std::uint64_t count_overflows(const ElementType& from, const char* source, std::size_t count) {
    if (to_.kind != ElementKind::floating && to_.kind != ElementKind::complex) return 0;
    const double threshold = overflow_threshold(to_);
    if (from.scalar_bits() == 64) return count_finite_from<std::uint64_t>(threshold, source, count);
    if (to_.scalar_bits() >= 32) return 0;
    if (from.scalar_bits() < 32) {
      widened_.resize(count * sizeof(float));
      convert_scalars(from, source, 0, element_type(TensorProto::FLOAT), widened_.data(), count,
                      Overflow::standard);
      source = widened_.data();
    }
    auto narrow = static_cast<float>(threshold);
    if (narrow < threshold) narrow = std::nextafter(narrow, std::numeric_limits<float>::infinity());
    return count_finite_from<std::uint32_t>(narrow, source, count);
  }

  std::int32_t data_type_;
  const ElementType& to_;
  Overflow overflow_;
  os::Spool& spool_;
  os::Evictor evictor_;
  std::string converted_, widened_;
};

}  // namespace

Result<std::vector<ConvertedTensor>> convert_tensors(const std::vector<TensorView>& views,
                                                     std::int32_t data_type,
                                                     const ConversionOptions& options) {
  static constexpr char padding[16] = {};
  const auto size_of = [&](const TensorView& view) {
    return element_type(data_type).bytes_for(view.element_count());
  };
  const auto padding_after = [&](const TensorView& view) {
    return static_cast<std::size_t>((0 - size_of(view)) % sizeof padding);
  };
  std::uint64_t total = 0;
  for (const TensorView& view : views) total += size_of(view) + padding_after(view);

  ONNXWIRE_TRY_VALUE(os::Spool spool, os::Spool::create(total, options.scratch_folder.string()));
  TensorConverter converter(data_type, options.overflow, spool);
  std::vector<ConvertedTensor> results(views.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    ONNXWIRE_TRY_VALUE(results[i].overflows, converter.append(views[i]));
    ONNXWIRE_TRY(spool.append({padding, padding_after(views[i])}));
  }

  ONNXWIRE_TRY_VALUE(const Bytes all, spool.finish());
  std::size_t offset = 0;
  for (std::size_t i = 0; i < views.size(); ++i) {
    results[i].bytes = all.slice(offset, static_cast<std::size_t>(size_of(views[i])));
    offset += results[i].bytes.size() + padding_after(views[i]);
  }
  return results;
}

}  // namespace onnxwire::detail
