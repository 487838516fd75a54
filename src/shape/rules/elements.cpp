#include "shape/rules/elements.hpp"

#include <algorithm>
#include <cmath>

namespace onnxwire::detail::inference {
namespace {

/// A floating-point element, exactly.
struct Fraction {
  Size numerator;
  std::int64_t denominator = 1;
};

/// Small enough to keep a size's product with it exact in a FLOAT.
constexpr std::int64_t largest_denominator = 256;

bool may_assume_small(const Size& size) {
  const SizePool* pool = pool_of(size);
  return pool == nullptr || !pool->assumes_nothing;
}

Fraction fraction_of(const Size& element) {
  if (const std::optional<double> real = real_of_element(element)) {
    for (std::int64_t below = 1; below <= largest_denominator; below *= 2) {
      const double above = *real * static_cast<double>(below);
      if (std::abs(above) < 0x1p24 && above == std::trunc(above))
        return {static_cast<std::int64_t>(above), below};
    }
    return {};
  }
  const std::optional<Atom> atom = atom_of(element);
  if (!atom || atom->kind != Atom::Kind::fraction) return {element};
  return {atom->a, atom->b.number().value_or(1)};
}

Size rounded_real(double real, std::int32_t data_type) {
  if (data_type == TensorProto::DOUBLE) return element_of_real(real);
  if (data_type != TensorProto::FLOAT || !(std::abs(real) < 0x1p127)) return {};
  return element_of_real(static_cast<float>(real));
}

Size element_of_fraction(const Size& above, const Size& below, std::int32_t data_type) {
  const std::int64_t divisor = below.number().value_or(0);
  if (!above.is_known() || divisor <= 0 || divisor > 1 << 24) return {};
  if (above.number())
    return rounded_real(static_cast<double>(*above.number()) / static_cast<double>(divisor),
                        data_type);
  if (data_type != TensorProto::FLOAT && data_type != TensorProto::DOUBLE) return {};
  if (!may_assume_small(above)) return {};
  return divisor == 1 ? above : pool_of(above)->operation(Atom::Kind::fraction, above, below);
}

Size combine_reals(Operation operation, double a, double b, std::int32_t data_type) {
  if (std::isnan(a) || std::isnan(b)) return {};
  switch (operation) {
    case Operation::add:
      return rounded_real(a + b, data_type);
    case Operation::subtract:
      return rounded_real(a - b, data_type);
    case Operation::multiply:
      return rounded_real(a * b, data_type);
    case Operation::divide:
      return b == 0 ? Size() : rounded_real(a / b, data_type);
    case Operation::minimum:
      return element_of_real(std::min(a, b));
    case Operation::maximum:
      return element_of_real(std::max(a, b));
    case Operation::equal:
      return a == b ? 1 : 0;
    case Operation::less:
      return a < b ? 1 : 0;
    case Operation::less_or_equal:
      return a <= b ? 1 : 0;
    default:
      return {};
  }
}

Size combine_fractions(Operation operation, const Fraction& a, const Fraction& b,
                       std::int32_t data_type) {
  // After any other division the value is rounded, and may only be rounded further.
  const auto is_exact = [](const Fraction& x) {
    return x.numerator.is_known() && std::has_single_bit(static_cast<std::uint64_t>(x.denominator));
  };
  if (!is_exact(a) || !is_exact(b)) return {};
  const Size left = a.numerator * b.denominator;
  const Size right = b.numerator * a.denominator;
  const Size below = Size(a.denominator) * b.denominator;
  switch (operation) {
    case Operation::add:
      return element_of_fraction(left + right, below, data_type);
    case Operation::subtract:
      return element_of_fraction(left - right, below, data_type);
    case Operation::multiply:
      return element_of_fraction(a.numerator * b.numerator, below, data_type);
    case Operation::divide:
      return element_of_fraction(left, right, data_type);
    case Operation::minimum:
      return element_of_fraction(smaller_of(left, right), below, data_type);
    case Operation::maximum:
      return element_of_fraction(larger_of(left, right), below, data_type);
    default:
      return {};
  }
}

Size truth_of(bool holds, bool fails) { return holds ? 1 : fails ? 0 : Size(); }

Size combine_integers(Operation operation, const Size& a, const Size& b) {
  switch (operation) {
    case Operation::add:
      return a + b;
    case Operation::subtract:
      return a - b;
    case Operation::multiply:
      return a * b;
    case Operation::divide:
      return truncated_divide(a, b);
    case Operation::modulo:
      return floor_remainder(a, b);
    case Operation::remainder:
      return a - b * truncated_divide(a, b);
    case Operation::power: {
      const std::int64_t times = b.number().value_or(-1);
      const Size power =
          times < 0 || times > 62 ? Size() : product_of(Sizes(static_cast<std::size_t>(times), a));
      // Runtimes go by way of a double.
      return std::abs(static_cast<double>(power.number().value_or(0))) < 0x1p53 ? power : Size();
    }
    case Operation::minimum:
      return smaller_of(a, b);
    case Operation::maximum:
      return larger_of(a, b);
    case Operation::equal:
      return a.is(b) ? 1 : truth_of(false, differ(a, b));
    case Operation::less:
      return truth_of(is_above(b, a), is_at_least(a, b));
    case Operation::less_or_equal:
      return truth_of(is_at_least(b, a), is_above(a, b));
  }
  return {};
}

/// Unknown if the type might not hold it.
Size fitted_integer(const Size& integer, std::int32_t data_type) {
  const ElementKind kind = element_kind(data_type);
  const int bits = element_bits(data_type);
  const bool is_signed = kind == ElementKind::signed_integer;
  if (!is_signed && kind != ElementKind::unsigned_integer && kind != ElementKind::boolean)
    return {};
  if (bits == 64 || (bits == 32 && !integer.number() && may_assume_small(integer)))
    return is_signed || is_at_least(integer, 0) ? integer : Size();
  const std::int64_t end = std::int64_t{1} << (is_signed ? bits - 1 : bits);
  const Interval interval = interval_of(integer);
  return interval.low >= (is_signed ? -end : 0) && interval.high < end ? integer : Size();
}

}  // namespace

Size combine_elements(Operation operation, const Size& a, const Size& b, std::int32_t data_type) {
  if (!is_floating(data_type)) return fitted_integer(combine_integers(operation, a, b), data_type);
  const std::optional<double> left = real_of_element(a);
  const std::optional<double> right = real_of_element(b);
  if (left && right) return combine_reals(operation, *left, *right, data_type);
  return combine_fractions(operation, fraction_of(a), fraction_of(b), data_type);
}

Size cast_element(const Size& element, std::int32_t from, std::int32_t to) {
  if (from == to) return element;
  if (!is_floating(from)) {
    if (to == TensorProto::BOOL) return truth_of(differ(element, 0), element.is(0));
    return is_floating(to) ? element_of_fraction(element, 1, to) : fitted_integer(element, to);
  }
  if (const std::optional<double> real = real_of_element(element)) {
    if (is_floating(to)) return rounded_real(*real, to);
    if (to == TensorProto::BOOL) return *real != 0 ? 1 : 0;
    return std::abs(*real) < 0x1p62 ? fitted_integer(static_cast<std::int64_t>(*real), to) : Size();
  }
  const auto [above, below] = fraction_of(element);
  if (is_floating(to)) return element_of_fraction(above, below, to);
  if (to == TensorProto::BOOL) return truth_of(differ(above, 0), false);
  return fitted_integer(below == 1 ? above : truncated_divide(above, below), to);
}

Size round_element(const Size& element, bool up) {
  if (const std::optional<double> real = real_of_element(element))
    return element_of_real(up ? std::ceil(*real) : std::floor(*real));
  const auto [above, below] = fraction_of(element);
  return element_of_fraction(up ? ceil_divide(above, below) : floor_divide(above, below), 1,
                             TensorProto::DOUBLE);
}

std::vector<Stride> strides_of(SizeSpan shape) {
  std::vector<Stride> strides(shape.size());
  std::int64_t step = 1;
  for (std::size_t i = shape.size(); i-- > 0;) {
    strides[i] = {shape[i].number().value_or(0), step};
    step *= strides[i].count;
  }
  return strides;
}

Sizes walk_elements(SizeSpan elements, std::int64_t first, std::span<const Stride> strides) {
  Size total = 1;
  for (const Stride& stride : strides) total = total * stride.count;
  const std::int64_t count = total.number().value_or(0);
  Sizes met;
  if (elements.empty() || count > std::int64_t{most_followed}) return met;
  for (std::int64_t number = 0; number < count; ++number) {
    std::int64_t position = first;
    std::int64_t rest = number;
    for (auto stride = strides.rbegin(); stride != strides.rend(); ++stride) {
      position += rest % stride->count * stride->step;
      rest /= stride->count;
    }
    if (position < 0 || static_cast<std::uint64_t>(position) >= elements.size()) return {};
    met.push_back(elements[static_cast<std::size_t>(position)]);
  }
  return met;
}

Sizes stretch_elements(SizeSpan elements, SizeSpan shape, SizeSpan target) {
  if (elements.empty() || shape.size() > target.size()) return {};
  std::vector<Stride> strides = strides_of(shape);
  strides.insert(strides.begin(), target.size() - shape.size(), {1, 0});
  for (std::size_t i = 0; i < target.size(); ++i) {
    if (strides[i].count == 1) strides[i] = {target[i].number().value_or(0), 0};
  }
  return walk_elements(elements, 0, strides);
}

}  // namespace onnxwire::detail::inference
