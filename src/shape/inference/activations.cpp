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

struct Rival {
  std::string_view name;
  Size bytes;
  Size raised;

  /// Whether it is as large whenever no named dimension is zero.
  bool covers(const Rival& other) const {
    return is_at_least(bytes, other.bytes) || is_at_least(raised, other.raised);
  }
};

}  // namespace

void find_largest_activations(Outcome& outcome, ShapeTotals& totals) {
  /// Sizes in unrelated dimensions cannot be compared. Any beyond so many count as unsized.
  constexpr std::size_t most_rivals = 16;

  std::vector<Rival> rivals;
  std::set<std::pair<const Polynomial*, std::int64_t>> seen;
  for (const GraphRecord& record : outcome.records) {
    for (const auto& [name, value, role, is_declared] : record.entries) {
      if (!record.can_run || role != GraphRecord::Role::result || value->is_constant ||
          value->inner != nullptr) {
        continue;
      }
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
      const Rival next = {name, bytes, with_dimensions_raised(bytes)};
      if (std::any_of(rivals.begin(), rivals.end(), [&](const Rival& r) { return r.covers(next); }))
        continue;
      std::erase_if(rivals, [&](const Rival& rival) { return next.covers(rival); });
      if (rivals.size() == most_rivals) {
        ++totals.unsized_activations;
      } else {
        rivals.push_back(next);
      }
    }
  }
  for (const Rival& rival : rivals)
    totals.largest_activations.push_back({std::string(rival.name), rival.bytes.string()});
}

}  // namespace onnxwire::detail::inference
