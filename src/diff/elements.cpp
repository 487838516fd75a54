#include "diff/elements.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tensor/bit_stream.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire::detail {
namespace {

double distance_between(const ElementType& type, const char* x, const char* y,
                        std::uint64_t element) {
  if (type.scalar_bits() == 64 && type.kind != ElementKind::floating && type.scalars() == 1) {
    // As doubles, large integers that differ can be equal. The shift puts signed ones in order.
    const std::uint64_t shift =
        type.kind == ElementKind::signed_integer ? std::uint64_t{1} << 63 : 0;
    const std::uint64_t a = load_code(x, element, 64) + shift,
                        b = load_code(y, element, 64) + shift;
    return static_cast<double>(std::max(a, b) - std::min(a, b));
  }
  const auto gap_in = [&](std::uint64_t scalar) {
    char a[sizeof(double)], b[sizeof(double)];
    convert_one_by_one(type, x, scalar, element_type(TensorProto::DOUBLE), a, 1,
                       Overflow::standard);
    convert_one_by_one(type, y, scalar, element_type(TensorProto::DOUBLE), b, 1,
                       Overflow::standard);
    const std::uint64_t left = load_code(a, 0, 64), right = load_code(b, 0, 64);
    return left == right ? 0
                         : std::fabs(std::bit_cast<double>(left) - std::bit_cast<double>(right));
  };
  return type.scalars() == 1 ? gap_in(element)
                             : std::hypot(gap_in(2 * element), gap_in(2 * element + 1));
}

}  // namespace

Result<Mismatch> ElementComparer::compare(const TensorView& a, const TensorView& b) {
  // A tensor that is inline takes up as much of its model as there is to read.
  if (a.storage() != TensorStorage::external || b.storage() != TensorStorage::external) {
    return read_both(a, b);
  }
  if (address_of_range(a) == address_of_range(b)) return Mismatch();
  const Pairing pairing = {address_of_range(a), address_of_range(b), a.element_count(),
                           a.data_type()};
  if (const auto known = known_.find(pairing); known != known_.end()) return known->second;
  if (!budget_.spend({&a, &b})) return ReadBudget::exhausted(a.tensor(), "comparing");
  return known_[pairing] = read_both(a, b);
}

Mismatch ElementComparer::read_both(const TensorView& a, const TensorView& b) {
  const ElementType& type = element_type(a.data_type());
  RawReader left(a);
  RawReader right(b);
  Mismatch mismatch;
  for (std::uint64_t done = 0; done < a.element_count();) {
    const std::string_view x = left.next();
    const std::string_view y = right.next();
    const std::uint64_t count = std::min<std::uint64_t>(
        x.size() * 8 / static_cast<unsigned>(type.bits), a.element_count() - done);
    const auto differs = [&](std::uint64_t scalar) {
      return load_code(x.data(), scalar, type.scalar_bits()) !=
             load_code(y.data(), scalar, type.scalar_bits());
    };
    for (std::uint64_t i = x == y ? count : 0; i < count; ++i) {
      if (type.scalars() == 1 ? !differs(i) : !differs(2 * i) && !differs(2 * i + 1)) continue;
      if (mismatch.count++ == 0) mismatch.first = done + i;
      if (!finds_largest_) continue;
      const double distance = distance_between(type, x.data(), y.data(), i);
      if (distance > mismatch.largest || std::isnan(distance)) mismatch.largest = distance;
    }
    done += count;
  }
  return mismatch;
}

}  // namespace onnxwire::detail
