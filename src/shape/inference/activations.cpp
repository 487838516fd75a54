// Finding the largest tensors that a run computes.
#include <algorithm>
#include <set>

#include "shape/inference/outcome.hpp"

namespace onnxwire::detail::inference {
namespace {

/// The same size with each named dimension one higher.
Size with_dimensions_raised(const Size& size) {
  SizePool* pool = pool_of(size);
  if (pool == nullptr) return size;
  Size sum = 0;
  for (const Term& term : terms_of(size)) {
    Size product = term.coefficient;
    for (const std::uint32_t factor : atoms_in(term)) {
      const Atom atom = pool->atom(factor);
      if (atom.kind == Atom::Kind::symbol) {
        product = product * (pool->sum({{{factor}, 1}}) + 1);
        continue;
      }
      const auto operation = atom.kind == Atom::Kind::quotient  ? floor_divide
                             : atom.kind == Atom::Kind::smaller ? smaller_of
                             : atom.kind == Atom::Kind::larger  ? larger_of
                                                                : broadcast_of;
      product = product * operation(with_dimensions_raised(atom.a), with_dimensions_raised(atom.b));
    }
    sum = sum + product;
  }
  return sum;
}

struct Candidate {
  std::string_view name;
  Size bytes;
  Size raised;

  /// Whether it is at least as large as `other` whenever no named dimension is zero.
  bool covers(const Candidate& other) const {
    return is_at_least(bytes, other.bytes) || is_at_least(raised, other.raised);
  }
};

}  // namespace

void find_largest_activations(Outcome& outcome, ShapeTotals& totals) {
  /// Sizes in unrelated dimensions cannot be compared. Any beyond so many count as unsized.
  constexpr std::size_t most_candidates = 16;

  std::vector<Candidate> candidates;
  std::set<std::pair<const Polynomial*, std::int64_t>> seen;
  for (const auto& [scope, can_run] : outcome.graphs) {
    for (const GraphValue& handle : scope->values) {
      const Value* value = outcome.values[handle.id];
      if (!can_run || handle.producer_node == nullptr || value->is_constant ||
          value->inner != nullptr)
        continue;
      outcome.pool.allow_for_names(1);
      const int bits = element_bits(value->element_type);
      const Size bytes =
          value->shape && bits != 0 ? ceil_divide(product_of(*value->shape) * bits, 8) : Size();
      if (!is_determined(bytes)) {
        ++totals.unsized_activations;
        continue;
      }
      if (!seen.emplace(SizeAccess::polynomial(bytes), SizeAccess::constant(bytes)).second)
        continue;
      const Candidate next = {handle.name, bytes, with_dimensions_raised(bytes)};
      if (std::any_of(candidates.begin(), candidates.end(),
                      [&](const Candidate& candidate) { return candidate.covers(next); }))
        continue;
      std::erase_if(candidates, [&](const Candidate& candidate) { return next.covers(candidate); });
      if (candidates.size() == most_candidates) {
        ++totals.unsized_activations;
      } else {
        candidates.push_back(next);
      }
    }
  }
  for (const Candidate& candidate : candidates)
    totals.largest_activations.push_back({std::string(candidate.name), candidate.bytes.string()});
}

}  // namespace onnxwire::detail::inference
