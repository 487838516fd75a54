// Comparing sizes, and the operations that choose between two.
#include <algorithm>
#include <tuple>

#include "shape/size/size.hpp"

namespace onnxwire {
namespace detail::inference {
namespace {

/// Each level replaces one atom by a bound on it.
constexpr int deepest_proof = 4;

bool proves_not_negative(const Size& size, int depth) {
  const Interval interval = interval_of(size);
  if (interval.low >= 0) return true;
  const Polynomial* polynomial = SizeAccess::polynomial(size);
  if (interval.high < 0 || polynomial == nullptr || depth == 0) return false;

  // An atom is newer than those inside it, so this opens them from the outside in.
  for (auto term = polynomial->terms.rbegin(); term != polynomial->terms.rend(); ++term) {
    const Atom atom = polynomial->pool->atom(term->factors[0]);
    const bool is_choice = atom.kind == Atom::Kind::smaller || atom.kind == Atom::Kind::larger;
    const bool is_quotient = atom.kind == Atom::Kind::quotient && atom.b.number();
    if (term->factors[1] != 0 || (!is_choice && !is_quotient)) continue;

    const std::int64_t times = term->coefficient;
    const Size rest = size - polynomial->pool->sum({*term});
    if (is_quotient) {
      // b * (a // b) is from a - b + 1 to a, and an integer above -1 is not negative.
      const Size bound = times > 0 ? atom.a - atom.b + 1 : atom.a;
      return proves_not_negative(rest * atom.b + bound * times + atom.b - 1, depth - 1);
    }
    const bool one_is_enough = (atom.kind == Atom::Kind::larger) == (times > 0);
    if (proves_not_negative(rest + atom.a * times, depth - 1) == one_is_enough)
      return one_is_enough;
    return proves_not_negative(rest + atom.b * times, depth - 1);
  }
  return false;
}

/// One order for operands that commute, with a number last.
bool comes_before(const Size& a, const Size& b) {
  const auto key = [](const Size& size) {
    const Polynomial* polynomial = SizeAccess::polynomial(size);
    return std::pair(polynomial == nullptr ? ~0U : polynomial->number, SizeAccess::constant(size));
  };
  return key(a) < key(b);
}

Size commuting_operation(Atom::Kind kind, const Size& a, const Size& b) {
  const bool in_order = comes_before(a, b);
  return pool_of(a, b)->operation(kind, in_order ? a : b, in_order ? b : a);
}

Size extreme_of(Atom::Kind kind, const Size& a, const Size& b) {
  if (!a.is_known() || !b.is_known()) return {};
  const bool is_larger = kind == Atom::Kind::larger;
  const auto wins = [&](const Size& x, const Size& y) {
    return is_larger ? is_at_least(x, y) : is_at_least(y, x);
  };
  if (wins(a, b)) return a;
  if (wins(b, a)) return b;
  for (const auto& [nested, other] : {std::pair(a, b), std::pair(b, a)}) {
    const auto atom = atom_of(nested);
    if (!atom || atom->kind != kind) continue;
    if (wins(other, atom->a)) return extreme_of(kind, other, atom->b);
    if (wins(other, atom->b)) return extreme_of(kind, other, atom->a);
  }
  return commuting_operation(kind, a, b);
}

/// Whether broadcasting `a` with `b` gives `a` whenever it is valid: `a` is 1 only if `b` is.
bool absorbs(const Size& a, const Size& b) {
  if (a.is(b) || b.is(1) || interval_of(a).low > 1) return true;
  if (const auto atom = atom_of(b); atom && atom->a.is(a) && atom->b.number()) {
    if (atom->kind == Atom::Kind::smaller && *atom->b.number() >= 1) return true;
    if (atom->kind == Atom::Kind::larger && *atom->b.number() <= 1) return true;
  }
  const auto atom = atom_of(a);
  return atom && atom->kind == Atom::Kind::broadcast &&
         (absorbs(atom->a, b) || absorbs(atom->b, b));
}

}  // namespace

bool is_at_least(const Size& a, const Size& b) {
  if (!a.is_known() || !b.is_known()) return false;
  if (SizeAccess::polynomial(a) == SizeAccess::polynomial(b))
    return SizeAccess::constant(a) >= SizeAccess::constant(b);
  if (SizeAccess::is_length(a) && interval_of(b).high <= 0) return true;
  return proves_not_negative(a - b, deepest_proof);
}

bool is_above(const Size& a, const Size& b) { return is_at_least(a, b + 1); }

bool differ(const Size& a, const Size& b) { return is_above(a, b) || is_above(b, a); }

Size better_of(const Size& a, const Size& b) {
  const auto vagueness = [](const Size& size) {
    const Polynomial* polynomial = SizeAccess::polynomial(size);
    return std::tuple(!size.is_known(), !is_determined(size),
                      polynomial == nullptr ? 0 : polynomial->weight);
  };
  return vagueness(b) < vagueness(a) ? b : a;
}

Size joined_length(const Size& a, const Size& b) {
  const Size sum = a + b;
  const Polynomial* polynomial = SizeAccess::polynomial(sum);
  if (polynomial == nullptr) return sum;
  const auto last_of = [&](Atom::Kind kind) -> const Term* {
    for (auto term = polynomial->terms.rbegin(); term != polynomial->terms.rend(); ++term) {
      if (term->coefficient == 1 && term->factors[1] == 0 &&
          polynomial->pool->atom(term->factors[0]).kind == kind) {
        return &*term;
      }
    }
    return nullptr;
  };
  const Term* high = last_of(Atom::Kind::larger);
  const Term* low = last_of(Atom::Kind::smaller);
  if (high == nullptr || low == nullptr) return sum;

  // max(x + d, x) + min(y + d, y) is x + y + d.
  const Atom larger = polynomial->pool->atom(high->factors[0]);
  const Atom smaller = polynomial->pool->atom(low->factors[0]);
  const Size gap = larger.a - larger.b;
  const Size other = gap.is(smaller.a - smaller.b)   ? smaller.b
                     : gap.is(smaller.b - smaller.a) ? smaller.a
                                                     : Size();
  return better_of(sum, sum - polynomial->pool->sum({*high, *low}) + larger.a + other);
}

Size broadcast_of(const Size& a, const Size& b) {
  if (a.is(1)) return b;
  if (a.number()) return a;
  if (b.number()) return b.is(1) ? a : b;
  if (absorbs(a, b)) return a;
  if (absorbs(b, a)) return b;
  if (!a.is_known() || !b.is_known()) return {};
  if (interval_of(a).low > 0 && interval_of(b).low > 0) return larger_of(a, b);
  return commuting_operation(Atom::Kind::broadcast, a, b);
}

}  // namespace detail::inference

SymbolicSize smaller_of(const SymbolicSize& a, const SymbolicSize& b) {
  using namespace detail::inference;
  return SizeAccess::marked(extreme_of(Atom::Kind::smaller, a, b),
                            is_plainly_length(a) && is_plainly_length(b));
}

SymbolicSize larger_of(const SymbolicSize& a, const SymbolicSize& b) {
  using namespace detail::inference;
  return SizeAccess::marked(extreme_of(Atom::Kind::larger, a, b),
                            is_plainly_length(a) || is_plainly_length(b));
}

}  // namespace onnxwire
