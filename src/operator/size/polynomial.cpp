#include "operator/size/polynomial.hpp"

#include <algorithm>

namespace onnxwire::detail::inference {
namespace {

constexpr std::uint32_t unit_weight = 4;

bool is_unbounded(std::int64_t end) { return end == highest_integer || end == lowest_integer; }

Interval sum_of_intervals(const Interval& a, const Interval& b) {
  const auto end = [](std::int64_t x, std::int64_t y, std::int64_t none) {
    return x == none || y == none ? none : checked_sum(x, y).value_or(none);
  };
  return {end(a.low, b.low, lowest_integer), end(a.high, b.high, highest_integer)};
}

Interval product_of_intervals(const Interval& a, const Interval& b) {
  const auto corner = [](std::int64_t x, std::int64_t y) -> std::int64_t {
    if (x == 0 || y == 0) return 0;
    const std::int64_t none = (x < 0) == (y < 0) ? highest_integer : lowest_integer;
    return is_unbounded(x) || is_unbounded(y) ? none : checked_product(x, y).value_or(none);
  };
  const auto [low, high] = std::minmax(
      {corner(a.low, b.low), corner(a.low, b.high), corner(a.high, b.low), corner(a.high, b.high)});
  return {low, high};
}

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

}  // namespace

std::optional<std::int64_t> checked_sum(std::int64_t a, std::int64_t b) {
  if (b > 0 ? a > highest_integer - b : a < lowest_integer - b) return std::nullopt;
  return a + b;
}

std::optional<std::int64_t> checked_product(std::int64_t a, std::int64_t b) {
  const auto magnitude = [](std::int64_t x) {
    return x < 0 ? 0 - static_cast<std::uint64_t>(x) : static_cast<std::uint64_t>(x);
  };
  const bool is_small = (magnitude(a) | magnitude(b)) >> 31 == 0;
  if (!is_small && a != 0 && magnitude(b) > std::uint64_t{highest_integer} / magnitude(a))
    return std::nullopt;
  return a * b;
}

Size SizePool::symbol(Origin origin, std::string_view name) {
  store_.steps += sizeof(Atom) / Store::bytes_in_a_step;
  atoms_.push_back({.name = name,
                    .interval = {0, highest_integer},
                    .origins = origin,
                    .weight = unit_weight + static_cast<std::uint32_t>(name.size() / 4),
                    .newest_symbol = origin == inner_value ? newest_atom() + 1 : 0});
  return size_of_atom(newest_atom());
}

Size SizePool::operation(Atom::Kind kind, const Size& a, const Size& b, const Interval& interval) {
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
  if (!spend(terms.size())) return {};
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
    Interval interval = {term.coefficient, term.coefficient};
    polynomial.weight += term.coefficient == 1 ? 0 : unit_weight;
    for (const std::uint32_t factor : term.factors) {
      if (factor == 0) break;
      const Atom& atom = atoms_[factor];
      interval = product_of_intervals(interval, atom.interval);
      polynomial.weight += atom.weight;
      polynomial.origins |= atom.origins;
      polynomial.newest_symbol = std::max(polynomial.newest_symbol, atom.newest_symbol);
    }
    if (polynomial.weight > weight_limit) return {};
    polynomial.interval = sum_of_intervals(polynomial.interval, interval);
  }
  polynomial.terms = store_.keep_all(terms);
  const Polynomial* kept = store_.keep(polynomial);
  polynomials_.emplace(bytes_of(kept->terms), kept);
  return SizeAccess::make(kept, constant);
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
