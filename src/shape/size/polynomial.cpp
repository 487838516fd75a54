#include "shape/size/polynomial.hpp"

#include <algorithm>

namespace onnxwire::detail::inference {
namespace {

constexpr std::uint32_t unit_weight = 4;

Interval interval_of_operation(Atom::Kind kind, const Interval& a, const Interval& b) {
  switch (kind) {
    case Atom::Kind::quotient:
      return quotient_of_intervals(a, b);
    case Atom::Kind::smaller:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Atom::Kind::larger:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Atom::Kind::broadcast:
      return {0, highest_integer};
    default:
      return {};
  }
}

template <class IntervalOfAtom>
Interval interval_of_terms(std::span<const Term> terms, IntervalOfAtom interval_of_atom) {
  Interval sum = {0, 0};
  for (const Term& term : terms) {
    Interval product = {term.coefficient, term.coefficient};
    for (const std::uint32_t factor : atoms_in(term))
      product = product_of_intervals(product, interval_of_atom(factor));
    sum = sum_of_intervals(sum, product);
  }
  return sum;
}

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

}  // namespace

Size SizePool::symbol(Origin origin, std::string_view name) {
  store_.steps += sizeof(Atom) / Store::bytes_in_a_step;
  const auto bound = origin == named_input ? taken_bounds_.find(name) : taken_bounds_.end();
  atoms_.push_back({.name = name,
                    .interval = {bound == taken_bounds_.end() ? 0 : bound->second, highest_integer},
                    .origins = origin,
                    .weight = unit_weight + static_cast<std::uint32_t>(name.size() / 4),
                    .newest_symbol = origin == inner_value ? newest_atom() + 1 : 0});
  return size_of_atom(newest_atom());
}

Size SizePool::operation(Atom::Kind kind, const Size& a, const Size& b) {
  const Interval interval = interval_of_operation(kind, interval_of(a), interval_of(b));
  if (interval.low == interval.high && interval.low != highest_integer &&
      interval.low != lowest_integer)
    return interval.low;
  // What holds of a length holds only where its tensor exists, so an atom must not remember it.
  Atom atom = {kind, SizeAccess::marked(a, false), SizeAccess::marked(b, false), {}, interval};
  std::int64_t key[5] = {static_cast<std::int64_t>(kind)};
  std::int64_t* next = key + 1;
  for (const Size& operand : {a, b}) {
    const Polynomial* polynomial = SizeAccess::polynomial(operand);
    *next++ = polynomial == nullptr ? 0 : polynomial->number;
    *next++ = SizeAccess::constant(operand);
    atom.weight += unit_weight;
    if (polynomial == nullptr) continue;
    atom.weight += polynomial->weight;
    atom.origins |= polynomial->origins;
    atom.newest_symbol = std::max(atom.newest_symbol, polynomial->newest_symbol);
  }
  if (kind == Atom::Kind::broadcast) atom.weight *= 2;  // Its text has each operand twice.
  if (atom.weight > weight_limit || !spend(sizeof(Atom) / Store::bytes_in_a_step)) return {};

  const std::span<const std::int64_t> words = key;
  if (const auto found = operations_.find(bytes_of(words)); found != operations_.end())
    return size_of_atom(found->second);
  atoms_.push_back(atom);
  operations_.emplace(bytes_of<std::int64_t>(store_.keep_all(words)), newest_atom());
  return size_of_atom(newest_atom());
}

Size SizePool::sum(Terms terms) {
  if (!spend(terms.size() + 2)) return {};
  std::sort(terms.begin(), terms.end(),
            [](const Term& a, const Term& b) { return a.factors < b.factors; });
  std::size_t kept = 0;
  for (const Term& term : terms) {
    if (kept != 0 && terms[kept - 1].factors == term.factors) {
      const auto total = checked_sum(terms[kept - 1].coefficient, term.coefficient);
      if (!total) return {};
      terms[kept - 1].coefficient = *total;
    } else {
      terms[kept++] = term;
    }
  }
  terms.resize(kept);
  std::erase_if(terms, [](const Term& term) { return term.coefficient == 0; });
  if (terms.empty()) return 0;
  if (terms[0].factors[0] != 0) return intern(terms, 0);
  if (terms.size() == 1) return terms[0].coefficient;
  return intern(std::span(terms).subspan(1), terms[0].coefficient);
}

Size SizePool::size_of_atom(std::uint32_t number) {
  const Term term = {{number}, 1};
  return intern(std::span(&term, 1), 0);
}

Size SizePool::intern(std::span<const Term> terms, std::int64_t constant) {
  if (const auto found = polynomials_.find(bytes_of(terms)); found != polynomials_.end())
    return found->second->weight > weight_limit ? Size()
                                                : SizeAccess::make(found->second, constant);

  Polynomial polynomial = {this, {}, static_cast<std::uint32_t>(polynomials_.size() + 1)};
  for (const Term& term : terms) {
    if (term.coefficient == lowest_integer) return {};  // It could not be negated.
    polynomial.weight += term.coefficient == 1 ? 0 : unit_weight;
    for (const std::uint32_t factor : atoms_in(term)) {
      const Atom& atom = atoms_[factor];

      polynomial.weight += atom.weight;
      polynomial.origins |= atom.origins;
      polynomial.newest_symbol = std::max(polynomial.newest_symbol, atom.newest_symbol);
    }
    if (polynomial.weight > weight_limit) return {};
  }
  polynomial.interval =
      interval_of_terms(terms, [&](std::uint32_t n) { return atoms_[n].interval; });
  polynomial.terms = store_.keep_all(terms);
  Polynomial* kept = store_.keep(polynomial);
  polynomials_.emplace(bytes_of(kept->terms), kept);
  return SizeAccess::make(kept, constant);
}

std::optional<std::uint32_t> SizePool::only_symbol(const Size& size, std::uint32_t found) const {
  std::optional<std::uint32_t> symbol = found;
  for (const Term& term : terms_of(size)) {
    for (const std::uint32_t factor : atoms_in(term)) {
      const Atom& atom = atoms_[factor];
      if (atom.kind == Atom::Kind::symbol) {
        symbol = *symbol == 0 || *symbol == factor ? std::optional(factor) : std::nullopt;
      } else if (symbol = only_symbol(atom.a, *symbol); symbol) {
        symbol = only_symbol(atom.b, *symbol);
      }
      if (!symbol) return symbol;
    }
  }
  return symbol;
}

Interval SizePool::current_interval(const Size& size) const {
  return interval_of_terms(terms_of(size), [&](std::uint32_t number) {
    const Atom& atom = atoms_[number];
    if (atom.kind == Atom::Kind::symbol) return atom.interval;
    return interval_of_operation(atom.kind, current_interval(atom.a), current_interval(atom.b));
  });
}

void SizePool::learn_not_negative(const Size& size) {
  if (lessons_left_ == 0 || !size.is_known() || interval_of(size).low >= 0) return;
  const std::uint32_t symbol = only_symbol(size, 0).value_or(0);
  if (symbol == 0) return;

  // Finds the highest value up to which the size is sure to be negative, bit by bit.
  Interval& bounds = atoms_[symbol].interval;
  const auto is_negative_up_to = [&](std::int64_t high) {
    bounds.high = high;
    const bool is_negative = current_interval(size).high < 0;
    bounds.high = highest_integer;
    return is_negative;
  };
  std::int64_t excluded = bounds.low;
  if (!is_negative_up_to(excluded)) return;
  for (std::int64_t bit = 1 << 20; bit != 0; bit /= 2) {
    if (is_negative_up_to(excluded + bit)) excluded += bit;
  }
  bounds.low = excluded + 1;

  --lessons_left_;
  // An atom comes after those in it, so one pass in order is enough.
  const auto refreshed = [&](std::span<const Term> terms) {
    return interval_of_terms(terms, [&](std::uint32_t number) { return atoms_[number].interval; });
  };
  for (Atom& atom : std::span(atoms_).subspan(1)) {
    if (atom.kind == Atom::Kind::symbol) continue;
    has_learned_late_ |= atom.kind == Atom::Kind::smaller || atom.kind == Atom::Kind::larger;
    atom.interval =
        interval_of_operation(atom.kind, refreshed(terms_of(atom.a)), refreshed(terms_of(atom.b)));
  }
  for (const auto& [bytes, polynomial] : polynomials_)
    polynomial->interval = refreshed(polynomial->terms);
}

void SizePool::take_bounds_from(const SizePool& other) {
  for (const Atom& atom : other.atoms_) {
    if (atom.kind == Atom::Kind::symbol && atom.origins == named_input)
      taken_bounds_[atom.name] = atom.interval.low;
  }
}

Terms terms_of(const Size& size) {
  const Polynomial* polynomial = SizeAccess::polynomial(size);
  Terms terms;
  terms.reserve(polynomial == nullptr ? 1 : polynomial->terms.size() + 1);
  if (SizeAccess::constant(size) != 0) terms.push_back({{}, SizeAccess::constant(size)});
  if (polynomial != nullptr) {
    for (const Term& term : polynomial->terms) terms.push_back(term);
  }
  return terms;
}

SizePool* pool_of(const Size& a, const Size& b) {
  const Polynomial* polynomial = SizeAccess::polynomial(a);
  if (polynomial == nullptr) polynomial = SizeAccess::polynomial(b);
  return polynomial == nullptr ? nullptr : polynomial->pool;
}

std::optional<Atom> atom_of(const Size& size) {
  const Polynomial* polynomial = SizeAccess::polynomial(size);
  if (polynomial == nullptr || polynomial->terms.size() != 1 || SizeAccess::constant(size) != 0)
    return std::nullopt;
  const Term& term = polynomial->terms[0];
  if (term.coefficient != 1 || term.factors[1] != 0) return std::nullopt;
  return polynomial->pool->atom(term.factors[0]);
}

Interval interval_of(const Size& size) {
  if (!size.is_known()) return {};
  const Interval constant = {SizeAccess::constant(size), SizeAccess::constant(size)};
  const Polynomial* polynomial = SizeAccess::polynomial(size);
  return polynomial == nullptr ? constant : sum_of_intervals(polynomial->interval, constant);
}

}  // namespace onnxwire::detail::inference
