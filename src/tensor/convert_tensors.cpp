#include "onnxwire/convert_tensors.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <limits>
#include <map>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/try.hpp"
#include "os/spool.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/read_budget.hpp"
#include "tensor/small_float.hpp"
#include "tensor/work_meter.hpp"

namespace onnxwire {
namespace detail {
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

/// How many magnitudes are from `least` to `most`. They order as their bits do, so this needs no
/// floating-point comparisons.
template <class Bits, class Float>
std::uint64_t count_between(Float least, Float most, const char* scalars, std::size_t count) {
  const auto low = std::bit_cast<Bits>(least), high = std::bit_cast<Bits>(most);
  if (low > high) return 0;
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Bits magnitude = load_little<Bits>(scalars + i * sizeof(Bits)) << 1 >> 1;
    found += magnitude - low <= high - low ? 1U : 0U;
  }
  return found;
}

class TensorConverter {
 public:
  TensorConverter(std::int32_t data_type, Overflow overflow, os::Spool& spool, WorkMeter& progress)
      : data_type_(data_type),
        to_(element_type(data_type)),
        overflow_(overflow),
        spool_(spool),
        progress_(progress) {}

  /// Gives all but the bytes.
  Result<ConvertedTensor> write(const TensorView& view, std::uint64_t offset) {
    const ElementType& from = element_type(view.data_type());
    const std::uint64_t total = view.element_count() * static_cast<std::uint64_t>(from.scalars());
    const bool narrows_floats = view.data_type() == TensorProto::FLOAT &&
                                to_.kind == ElementKind::floating && to_.bits < 32;
    ConvertedTensor result;
    std::uint64_t done = 0;
    RawReader reader(view);
    for (std::string_view piece = reader.next(); !piece.empty(); piece = reader.next()) {
      const std::size_t in_piece = piece.size() * 8 / static_cast<std::size_t>(from.scalar_bits());
      const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(in_piece, total - done));
      const std::size_t fitted = convert(from, piece.data(), count);
      if (fitted != count) {
        return failure(ErrorCode::invalid_argument,
                       {"element ", done + fitted, " does not fit ", data_type_name(data_type_)});
      }
      ONNXWIRE_TRY(spool_.write_at(offset, converted_));
      ONNXWIRE_TRY(progress_.advance(converted_.size()));
      offset += converted_.size();
      result.overflows += count_overflows(from, piece.data(), count);
      done += count;
      if (!narrows_floats) continue;
      count_underflows(piece.data(), count, result);
      result.rounds_integers = result.rounds_integers || rounds_an_integer(piece.data(), count);
    }
    return result;
  }

 private:
  std::size_t convert(const ElementType& from, const char* source, std::size_t count) {
    converted_.resize((count * static_cast<std::size_t>(to_.scalar_bits()) + 7) / 8);
    return convert_scalars(from, source, 0, to_, converted_.data(), count, overflow_);
  }

  std::uint64_t count_overflows(const ElementType& from, const char* source, std::size_t count) {
    if (to_.kind != ElementKind::floating && to_.kind != ElementKind::complex) return 0;
    const double threshold = overflow_threshold(to_);
    // An infinity stays one, in the types that have it.
    const bool keeps_infinity = to_.scalar_bits() >= 32 || to_.format.specials == Specials::ieee;
    if (from.scalar_bits() == 64) {
      return count_between<std::uint64_t>(threshold, keeps_infinity ? DBL_MAX : HUGE_VAL, source,
                                          count);
    }
    if (to_.scalar_bits() >= 32) return 0;
    if (from.scalar_bits() < 32) {
      widened_.resize(count * sizeof(float));
      convert_scalars(from, source, 0, element_type(TensorProto::FLOAT), widened_.data(), count,
                      Overflow::standard);
      source = widened_.data();
    }
    auto narrow = static_cast<float>(threshold);
    if (narrow < threshold) narrow = std::nextafter(narrow, std::numeric_limits<float>::infinity());
    return count_between<std::uint32_t>(narrow, keeps_infinity ? FLT_MAX : HUGE_VALF, source,
                                        count);
  }

  void count_underflows(const char* floats, std::size_t count, ConvertedTensor& result) const {
    const float below_normal = std::nextafter(std::ldexp(1.0F, 1 - to_.format.bias), 0.0F);
    result.nonzeros += count_between<std::uint32_t>(FLT_TRUE_MIN, FLT_MAX, floats, count);
    result.underflows += count_between<std::uint32_t>(FLT_TRUE_MIN, below_normal, floats, count);
  }

  bool rounds_an_integer(const char* floats, std::size_t count) const {
    const int digits = to_.format.mantissa_bits + 1;
    if (count_between<std::uint32_t>(std::ldexp(1.0F, digits), FLT_MAX, floats, count) == 0)
      return false;
    const std::uint32_t dropped_bits = (1U << (FLT_MANT_DIG - digits)) - 1;
    for (std::size_t i = 0; i < count; ++i) {
      const auto bits = load_little<std::uint32_t>(floats + i * sizeof(float));
      const auto number = std::bit_cast<float>(bits);
      if (number == std::trunc(number) && (bits & dropped_bits) != 0) return true;
    }
    return false;
  }

  std::int32_t data_type_;
  const ElementType& to_;
  Overflow overflow_;
  os::Spool& spool_;
  WorkMeter& progress_;
  std::string converted_, widened_;
};

Result<std::vector<ConvertedTensor>> convert_each(const std::vector<TensorView>& views,
                                                  std::int32_t data_type,
                                                  const ConversionOptions& options) {
  const auto size_of = [&](const TensorView& view) {
    return element_type(data_type).bytes_for(view.element_count());
  };
  std::vector<std::uint64_t> offsets;
  std::uint64_t total = 0;
  for (const TensorView& view : views) {
    offsets.push_back(size_of(view) == 0 ? 0 : os::Spool::aligned(total));
    total = std::max(total, offsets.back() + size_of(view));
  }

  ONNXWIRE_TRY_VALUE(os::Spool spool, os::Spool::create(total, options.scratch_folder.string()));
  WorkMeter progress(options, total);
  TensorConverter converter(data_type, options.overflow, spool, progress);
  std::vector<ConvertedTensor> results(views.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    ONNXWIRE_TRY_VALUE(results[i], RawReader::source_of(views[i]).read(
                                       [&] { return converter.write(views[i], offsets[i]); }));
  }

  ONNXWIRE_TRY_VALUE(const Bytes all, spool.finish());
  for (std::size_t i = 0; i < views.size(); ++i) {
    results[i].bytes = all.slice(static_cast<std::size_t>(offsets[i]),
                                 static_cast<std::size_t>(size_of(views[i])));
  }
  return results;
}

Result<std::vector<ConvertedTensor>> convert_each_range_once(const std::vector<TensorView>& views,
                                                             std::int32_t data_type,
                                                             const ConversionOptions& options) {
  std::vector<TensorView> distinct;
  std::vector<std::size_t> positions;  // Of each view's elements in `distinct`.
  std::map<std::tuple<std::uintptr_t, std::uint64_t, std::int32_t>, std::size_t> ranges;
  ReadBudget budget;
  for (const TensorView& view : views) {
    positions.push_back(distinct.size());
    if (is_external(view.tensor())) {
      const auto [range, is_new] = ranges.try_emplace(
          {address_of_range(view), view.element_count(), view.data_type()}, distinct.size());
      positions.back() = range->second;
      if (!is_new) continue;
      if (!budget.spend({&view})) return ReadBudget::exhausted(view.tensor(), "converting");
    }
    distinct.push_back(view);
  }
  ONNXWIRE_TRY_VALUE(const auto& converted, convert_each(distinct, data_type, options));
  std::vector<ConvertedTensor> results;
  results.reserve(views.size());
  for (const std::size_t position : positions) results.push_back(converted[position]);
  return results;
}

}  // namespace
}  // namespace detail

Result<std::vector<ConvertedTensor>> convert_tensors(const std::vector<TensorView>& views,
                                                     std::int32_t data_type,
                                                     const ConversionOptions& options) {
  return detail::catch_out_of_memory([&]() -> Result<std::vector<ConvertedTensor>> {
    for (const TensorView& view : views) {
      const detail::ElementType &from = detail::element_type(view.data_type()),
                                &to = detail::element_type(data_type);
      if (from.is_numeric() && to.is_numeric() && from.scalars() == to.scalars()) continue;
      return failure(
          ErrorCode::invalid_argument,
          {data_type_name(view.data_type()), " does not convert to ", data_type_name(data_type)});
    }
    return detail::convert_each_range_once(views, data_type, options);
  });
}

}  // namespace onnxwire
