// How a SymbolicSize is held: a constant, plus a sum of products of atoms. Equal sums are one
// object, so that comparing sizes is comparing addresses.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/name_map.hpp"
#include "onnxwire/symbolic_size.hpp"
#include "shape/size/interval.hpp"
#include "shape/size/store.hpp"

namespace onnxwire::detail::inference {

using Size = SymbolicSize;

/// Where the symbols in an expression come from, as bits.
enum Origin : std::uint8_t {
  named_input = 1,
  unnamed_input = 2,
  inner_value = 4,  ///< A fresh symbol, or a name that only a declaration inside the model has.
};

/// What a polynomial cannot express.
struct Atom {
  enum class Kind : std::uint8_t {
    symbol,     ///< Zero or more.
    quotient,   ///< a // b
    smaller,    ///< min(a, b)
    larger,     ///< max(a, b)
    broadcast,  ///< b if a is 1, and otherwise a.
    fraction,   ///< a / b, only ever as a whole element of a floating-point tensor.
  };

  Kind kind = Kind::symbol;
  Size a = {};
  Size b = {};
  std::string_view name = {};  ///< Of a symbol, if it has one.
  Interval interval = {};
  std::uint8_t origins = 0;
  std::uint32_t weight = 0;         ///< About the length of its text.
  std::uint32_t newest_symbol = 0;  ///< The highest number of an `inner_value` symbol in it.
};

/// Atoms by number, descending, and then zeros. Their order as arrays survives multiplication.
using Factors = std::array<std::uint32_t, 6>;

struct Term {
  Factors factors;
  std::int64_t coefficient;
};
using Terms = std::vector<Term>;

inline std::span<const std::uint32_t> atoms_in(const Term& term) {
  return {term.factors.begin(), std::find(term.factors.begin(), term.factors.end(), 0U)};
}

class SizePool;

struct Polynomial {
  SizePool* pool;
  std::span<const Term> terms;  ///< Ascending, and none without factors.
  std::uint32_t number;         ///< In order of creation.
  Interval interval = {0, 0};
  std::uint8_t origins = 0;
  std::uint32_t weight = 0;
  std::uint32_t newest_symbol = 0;
};

struct SizeAccess {
  static const Polynomial* polynomial(const Size& size) { return size.terms_; }
  static std::int64_t constant(const Size& size) { return size.constant_; }
  static bool is_length(const Size& size) { return size.is_length_; }

  static Size make(const Polynomial* polynomial, std::int64_t constant) {
    Size size = constant;
    size.terms_ = polynomial;
    return size;
  }
  static Size marked(Size size, bool is_length) {
    size.is_length_ = is_length && size.is_known_;
    return size;
  }
};

/// Owns the atoms and polynomials of one run.
class SizePool {
 public:
  /// An expression heavier than this is unknown. A name, number or operation weighs 4 or more.
  static constexpr std::uint32_t usual_weight_limit = 800;
  static constexpr std::size_t longest_name = 256;

  explicit SizePool(Store& store) : store_(store), atoms_(1) {}
  SizePool(const SizePool&) = delete;
  SizePool& operator=(const SizePool&) = delete;

  /// A new one each time. `name` must outlive the pool.
  Size symbol(Origin origin, std::string_view name = {});

  /// The operands are known, and already simplified as far as they can be.
  Size operation(Atom::Kind kind, const Size& a, const Size& b);

  /// The terms may be in any order, and repeat.
  Size sum(Terms terms);

  /// For a size that is not negative in any run. If it has only one symbol, that may get a lower
  /// bound, by which later expressions are simpler.
  void learn_not_negative(const Size& size);

  /// Whether a bound came after a `min` or `max` that it might have saved.
  bool has_learned_late() const { return has_learned_late_; }
  /// The symbols of named inputs that are made from now on start with the bounds that `other` has.
  void take_bounds_from(const SizePool& other);

  const Atom& atom(std::uint32_t number) const { return atoms_[number]; }
  std::uint32_t newest_atom() const { return static_cast<std::uint32_t>(atoms_.size() - 1); }

  /// Work on expressions is paid from an allowance, which grows with the model as it is read. While
  /// none is left, new expressions are unknown.
  void allow_for_names(std::size_t count) { steps_left_ += steps_for_a_name * count; }
  bool spend(std::uint64_t steps) {
    const std::uint64_t paid = std::min(steps, steps_left_);
    steps_left_ -= paid;
    store_.steps += paid;
    return paid == steps;
  }

  std::uint32_t weight_limit = usual_weight_limit;

  /// The run leaves unknown what would need one of the assumptions that the manual lists.
  bool assumes_nothing = false;

 private:
  static constexpr std::uint64_t steps_for_a_name = 128;

  Size intern(std::span<const Term> terms, std::int64_t constant);
  Size size_of_atom(std::uint32_t number);
  /// The symbol in `size`, if it has only one besides `found`. Zero stands for none.
  std::optional<std::uint32_t> only_symbol(const Size& size, std::uint32_t found) const;
  /// Worked out afresh from the intervals of the symbols.
  Interval current_interval(const Size& size) const;

  Store& store_;
  std::vector<Atom> atoms_;  // The first is unused.
  NameMap<std::uint32_t> operations_;
  NameMap<Polynomial*> polynomials_;
  NameMap<std::int64_t> taken_bounds_;
  bool has_learned_late_ = false;
  int lessons_left_ = 32;  // Each takes a pass over all that the pool holds.
  std::uint64_t steps_left_ = 2'000'000;
};

/// With the constant first, as a term without factors, unless it is zero. `size` is known.
Terms terms_of(const Size& size);

/// Of the first that is an expression, or null.
SizePool* pool_of(const Size& a, const Size& b = {});

/// The atom, if the size is nothing else.
std::optional<Atom> atom_of(const Size& size);

Interval interval_of(const Size& size);

}  // namespace onnxwire::detail::inference
