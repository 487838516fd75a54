#include "tensor/convert.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <string>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/memory.hpp"
#include "tensor/fast_conversions.hpp"
#include "tensor/small_float.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Holds any value of any integer type.
struct WideInteger {
  bool negative;
  std::uint64_t magnitude;
};

bool is_floating(const ElementType& type) {
  return type.kind == ElementKind::floating || type.kind == ElementKind::complex;
}

WideInteger decode_integer(const ElementType& type, std::uint64_t code) {
  if (type.kind == ElementKind::boolean) return {false, code != 0 ? 1U : 0U};
  const bool negative = type.kind == ElementKind::signed_integer && code >> (type.bits - 1) != 0;
  return {negative, negative ? (0 - code) & low_bits(type.bits) : code};
}

// A host may set the processor to flush subnormal floats to zero, so this function and the next
// convert them as they do the narrower formats.
double decode_float(const ElementType& type, std::uint64_t code) {
  if (type.scalar_bits() == 64) return std::bit_cast<double>(code);
  const auto narrow = static_cast<std::uint32_t>(code);
  constexpr std::uint32_t exponent_of_float = 0x7f80'0000;
  if (type.scalar_bits() == 32 && (narrow & exponent_of_float) != 0)
    return std::bit_cast<float>(narrow);
  return decode_small_float(type.format, narrow);
}

std::uint64_t encode_float(const ElementType& type, double value, Overflow overflow) {
  if (type.scalar_bits() == 64) return std::bit_cast<std::uint64_t>(value);
  const bool is_tiny = std::fabs(value) < double{std::numeric_limits<float>::min()};
  if (type.scalar_bits() == 32 && !is_tiny)
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return encode_small_float(type.format, value, overflow);
}

std::optional<std::uint64_t> encode_integer(const ElementType& type, WideInteger value,
                                            Overflow overflow) {
  if (is_floating(type)) {
    // For a type narrower than double, round to odd first, so that rounding twice does no harm.
    std::uint64_t magnitude = value.magnitude;
    if (type.scalar_bits() < 64 && magnitude >> 53 != 0 && (magnitude & 0x7ff) != 0) {
      magnitude = (magnitude & ~std::uint64_t{0x7ff}) | 0x800;
    }
    const auto real = static_cast<double>(magnitude);
    return encode_float(type, value.negative ? -real : real, overflow);
  }
  if (type.kind == ElementKind::boolean) return value.magnitude != 0 ? 1 : 0;
  const bool is_signed = type.kind == ElementKind::signed_integer;
  const std::uint64_t highest = low_bits(type.bits) >> (is_signed ? 1 : 0);
  const std::uint64_t lowest_magnitude = is_signed ? highest + 1 : 0;
  if (value.magnitude > (value.negative ? lowest_magnitude : highest)) return std::nullopt;
  return (value.negative ? 0 - value.magnitude : value.magnitude) & low_bits(type.bits);
}

std::optional<std::uint64_t> convert_code(const ElementType& from, std::uint64_t code,
                                          const ElementType& to, Overflow overflow) {
  if (!is_floating(from)) return encode_integer(to, decode_integer(from, code), overflow);
  const double value = decode_float(from, code);
  if (is_floating(to)) return encode_float(to, value, overflow);
  if (to.kind == ElementKind::boolean) return is_zero(value) ? 0 : 1;
  if (!(std::fabs(value) < 0x1p64)) return std::nullopt;
  return encode_integer(to, {value < 0, static_cast<std::uint64_t>(std::fabs(value))}, overflow);
}

/// For scalars that fill a byte evenly: converts every possible byte, and then looks them up. It
/// returns false, having done nothing, if that would not pay or some value would not fit.
bool convert_by_bytes(const ElementType& from, const char* source, std::uint64_t first,
                      const ElementType& to, char* target, std::size_t count, Overflow overflow) {
  if (8 % from.bits != 0 || to.bits < 8) return false;
  const auto in_byte = static_cast<std::size_t>(8 / from.bits);
  const auto width = static_cast<std::size_t>(to.scalar_bits() / 8);
  char bytes[256];
  const std::size_t in_table = sizeof bytes * in_byte;
  if (count < 2 * in_table) return false;
  for (std::size_t i = 0; i < sizeof bytes; ++i) bytes[i] = static_cast<char>(i);
  alignas(widest_table_row) char table[sizeof bytes * widest_table_row];
  if (convert_one_by_one(from, bytes, 0, to, table, in_table, overflow) != in_table) return false;

  const auto head = static_cast<std::size_t>((0 - first) % in_byte);
  const std::size_t whole_bytes = (count - head) / in_byte;
  const std::size_t done = head + whole_bytes * in_byte;
  convert_one_by_one(from, source, first, to, target, head, overflow);
  convert_with_table(table, in_byte * width, in_byte,
                     {source + (first + head) / in_byte, whole_bytes}, target + head * width);
  convert_one_by_one(from, source, first + done, to, target + done * width, count - done, overflow);
  return true;
}

Result<Bytes> encode_or_throw(std::int32_t data_type, Elements values, Overflow overflow) {
  const ElementType& from = element_type(values.type);
  const ElementType& to = element_type(data_type);
  const std::size_t scalars = values.count * static_cast<std::size_t>(from.scalars());
  if (!from.is_numeric() || !to.is_numeric()) {
    return failure(ErrorCode::invalid_argument, {"cannot convert ", data_type_name(values.type),
                                                 " to raw ", data_type_name(data_type)});
  }
  if (scalars % static_cast<std::size_t>(to.scalars()) != 0) {
    return Error(ErrorCode::invalid_argument, "complex elements need an even number of values");
  }

  const auto* source = static_cast<const char*>(values.data);
  std::string swapped;
  if (!little_endian_host && values.count != 0) {
    swapped.assign(source, static_cast<std::size_t>(from.bytes_for(values.count)));
    swap_scalars_on_big_endian(from, swapped.data(), swapped.size());
    source = swapped.data();
  }

  const std::uint64_t size = to.bytes_for(scalars / static_cast<std::size_t>(to.scalars()));
  ONNXWIRE_TRY_VALUE(const auto buffer, os::Buffer::create(size));
  const std::size_t done = convert_scalars(from, source, 0, to, buffer->data(), scalars, overflow);
  if (done != scalars) {
    return failure(ErrorCode::invalid_argument,
                   {"element ", done, " does not fit ", data_type_name(data_type)});
  }
  return buffer->first(static_cast<std::size_t>(size));
}

}  // namespace

std::size_t convert_one_by_one(const ElementType& from, const char* source, std::uint64_t first,
                               const ElementType& to, char* target, std::size_t count,
                               Overflow overflow) noexcept {
  const int from_bits = from.scalar_bits();
  const int to_bits = to.scalar_bits();
  if (to_bits < 8) std::memset(target, 0, static_cast<std::size_t>(to.bytes_for(count)));
  for (std::size_t i = 0; i < count; ++i) {
    const auto code = convert_code(from, load_code(source, first + i, from_bits), to, overflow);
    if (!code) return i;
    store_code(target, i, to_bits, *code);
  }
  return count;
}

std::size_t convert_scalars(const ElementType& from, const char* source, std::uint64_t first,
                            const ElementType& to, char* target, std::size_t count,
                            Overflow overflow) noexcept {
  const int from_bits = from.scalar_bits();
  const int to_bits = to.scalar_bits();
  if (count == 0) return 0;
  const bool same = (&from == &to && to.kind != ElementKind::boolean) ||
                    (is_floating(from) && is_floating(to) && from_bits == to_bits && to_bits >= 32);
  if (same && to_bits >= 8) {
    const auto width = static_cast<std::size_t>(to_bits / 8);
    std::memcpy(target, source + first * width, count * width);
    return count;
  }
  const char* start = source + first * static_cast<unsigned>(from_bits / 8);
  if (convert_with_vectors(from, start, to, target, count, overflow) ||
      convert_by_bytes(from, source, first, to, target, count, overflow)) {
    return count;
  }
  return convert_one_by_one(from, source, first, to, target, count, overflow);
}

void swap_scalars_on_big_endian(const ElementType& type, void* array, std::size_t size) noexcept {
  if (type.scalar_bits() <= 8) return;
  swap_all_on_big_endian(static_cast<char*>(array), size,
                         static_cast<std::size_t>(type.scalar_bits() / 8));
}

}  // namespace detail

Result<Bytes> encode_elements(std::int32_t data_type, Elements values, Overflow overflow) {
  return detail::catch_out_of_memory(
      [&] { return detail::encode_or_throw(data_type, values, overflow); });
}

}  // namespace onnxwire
