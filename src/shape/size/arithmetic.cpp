// Sums, products and quotients of sizes.
#include <algorithm>
#include <numeric>

#include "shape/size/size.hpp"

namespace onnxwire {
namespace detail::inference {
namespace {

std::optional<Term> product_of_terms(const Term& a, const Term& b) {
  const auto coefficient = checked_product(a.coefficient, b.coefficient);
  const auto left = atoms_in(a);
  const auto right = atoms_in(b);
  if (!coefficient || left.size() + right.size() > a.factors.size()) return std::nullopt;
  Term product = {{}, *coefficient};
  std::merge(left.begin(), left.end(), right.begin(), right.end(), product.factors.begin(),
             std::greater<>());
  return product;
}

/// `b` has factors, and so a coefficient that can be negated.
std::optional<Term> quotient_of_terms(const Term& a, const Term& b) {
  const auto above = atoms_in(a);
  const auto below = atoms_in(b);
  if (!std::includes(above.begin(), above.end(), below.begin(), below.end(), std::greater<>()) ||
      a.coefficient % b.coefficient != 0) {
    return std::nullopt;
  }
  Term quotient = {{}, a.coefficient / b.coefficient};
  std::set_difference(above.begin(), above.end(), below.begin(), below.end(),
                      quotient.factors.begin(), std::greater<>());
  return quotient;
}

/// Long division by an expression. Unknown if it leaves a remainder.
Size exact_quotient(Size rest, const Size& divisor, SizePool& pool) {
  const Term leading = SizeAccess::polynomial(divisor)->terms.back();
  Size quotient = 0;
  constexpr int most_terms = 32;
  for (int i = 0; i < most_terms && SizeAccess::polynomial(rest) != nullptr; ++i) {
    const auto term = quotient_of_terms(SizeAccess::polynomial(rest)->terms.back(), leading);
    if (!term) return {};
    const Size part = pool.sum({*term});
    quotient = quotient + part;
    rest = rest - part * divisor;
  }
  return rest.is(0) ? quotient : Size();
}

Size divide_by_expression(const Size& a, const Size& b, SizePool& pool) {
  if (SizeAccess::constant(b) == lowest_integer) return {};
  Terms terms = terms_of(b);
  std::int64_t common = 0;
  for (const Term& term : terms) common = std::gcd(common, term.coefficient);
  for (Term& term : terms) term.coefficient /= common;
  if (const Size primitive = pool.sum(terms); primitive.is_known()) {
    if (const Size exact = exact_quotient(a, primitive, pool); exact.is_known())
      return floor_divide(exact, common);
  }
  return pool.operation(Atom::Kind::quotient, a, b);
}

/// Equal quotients get one form: multiples of the divisor stand outside, and what is inside leads
/// with a positive term, has a constant below the divisor, and shares no factor with it.
Size divide_by_number(const Size& a, std::int64_t divisor, SizePool& pool) {
  const std::int64_t constant = SizeAccess::constant(a);
  const std::int64_t remainder = constant % divisor + (constant % divisor < 0 ? divisor : 0);
  Terms outside = {{{}, floor_of(constant, divisor)}};
  Terms inside;
  std::int64_t common = divisor;
  for (const Term& term : SizeAccess::polynomial(a)->terms) {
    if (term.coefficient % divisor == 0) {
      outside.push_back({term.factors, term.coefficient / divisor});
    } else {
      inside.push_back(term);
      common = std::gcd(common, term.coefficient);
    }
  }
  const Size whole = pool.sum(outside);
  if (inside.empty()) return whole;

  for (Term& term : inside) term.coefficient /= common;
  divisor /= common;
  const Size varying = pool.sum(inside);
  const Size rest = varying + remainder / common;
  if (!rest.is_known()) return {};
  if (inside.back().coefficient < 0) return whole - floor_divide(divisor - 1 - rest, divisor);

  if (const auto inner = atom_of(varying);
      inner && inner->kind == Atom::Kind::quotient && inner->b.number()) {
    return whole + floor_divide(inner->a + inner->b * (remainder / common), inner->b * divisor);
  }

  return whole + pool.operation(Atom::Kind::quotient, rest, divisor);
}

Size of_lengths(const Size& result, const Size& a, const Size& b) {
  return SizeAccess::marked(result, is_plainly_length(a) && is_plainly_length(b));
}

}  // namespace

Size sum_of(SizeSpan sizes) { return std::accumulate(sizes.begin(), sizes.end(), Size(0)); }

/// The numbers go first, which makes fewer expressions on the way.
Size product_of(SizeSpan sizes) {
  Size product = 1;
  for (const bool numbers : {true, false}) {
    for (const Size& size : sizes) {
      if (size.number().has_value() == numbers) product = product * size;
    }
  }
  return product;
}

Size ceil_divide(const Size& a, const Size& b) {
  return of_lengths(0 - floor_divide(0 - a, b), a, b);
}

Size truncated_divide(const Size& a, const Size& b) {
  if (!is_at_least(b, 0))
    return is_above(0, b) ? truncated_divide(0 - a, as_length(0 - b)) : Size();
  if (is_at_least(a, 0)) return as_length(floor_divide(a, b));
  return floor_divide(larger_of(a, 0), b) - floor_divide(larger_of(0 - a, 0), b);
}

Size floor_remainder(const Size& a, const Size& b) {
  return of_lengths(a - b * floor_divide(a, b), b, b);
}

}  // namespace detail::inference

SymbolicSize operator+(const SymbolicSize& a, const SymbolicSize& b) {
  using namespace detail::inference;
  const auto constant = checked_sum(SizeAccess::constant(a), SizeAccess::constant(b));
  if (!a.is_known() || !b.is_known() || !constant) return {};
  if (a.number() && b.number()) return *constant;
  if (a.number() || b.number())
    return of_lengths(SizeAccess::make(SizeAccess::polynomial(a.number() ? b : a), *constant), a,
                      b);
  Terms terms = terms_of(a);
  for (const Term& term : terms_of(b)) terms.push_back(term);
  return of_lengths(pool_of(a)->sum(std::move(terms)), a, b);
}

SymbolicSize operator-(const SymbolicSize& a, const SymbolicSize& b) {
  using detail::inference::SizeAccess;
  if (b.number() || !a.is_known() || !b.is_known() ||
      SizeAccess::polynomial(a) != SizeAccess::polynomial(b)) {
    return a + b * -1;
  }
  return SymbolicSize(SizeAccess::constant(a)) - SizeAccess::constant(b);
}

SymbolicSize operator*(const SymbolicSize& a, const SymbolicSize& b) {
  using namespace detail::inference;
  if (a.is(0) || b.is(1)) return a;
  if (b.is(0) || a.is(1)) return b;
  if (!a.is_known() || !b.is_known()) return {};
  SizePool* pool = pool_of(a, b);
  if (pool == nullptr) {
    const auto product = checked_product(*a.number(), *b.number());
    return product ? Size(*product) : Size();
  }
  const Terms left = terms_of(a);
  const Terms right = terms_of(b);
  if (!pool->spend(left.size() * right.size())) return {};
  Terms terms;
  for (const Term& from_left : left) {
    for (const Term& from_right : right) {
      const auto product = product_of_terms(from_left, from_right);
      if (!product) return {};
      terms.push_back(*product);
    }
  }
  return of_lengths(pool->sum(std::move(terms)), a, b);
}

SymbolicSize floor_divide(const SymbolicSize& a, const SymbolicSize& b) {
  using namespace detail::inference;
  if (!a.is_known() || !b.is_known() || b.is(0)) return {};
  if (b.is(1)) return a;
  if (!b.number()) return of_lengths(divide_by_expression(a, b, *pool_of(b)), a, b);
  if (*b.number() < 0) return floor_divide(0 - a, 0 - b);
  if (a.number()) return floor_of(*a.number(), *b.number());
  return of_lengths(divide_by_number(a, *b.number(), *pool_of(a)), a, b);
}

}  // namespace onnxwire
