#include "onnxwire/equal_tensors.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/name_map.hpp"
#include "base/out_of_memory.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/try.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/read_budget.hpp"

namespace onnxwire {
namespace detail {
namespace {

class TensorGrouper {
 public:
  using Group = std::vector<std::size_t>;
  using Groups = std::vector<Group>;

  explicit TensorGrouper(const std::vector<const TensorProto*>& tensors) : tensors_(tensors) {}

  Result<Groups> run() {
    Groups groups(1, Group(tensors_.size()));
    std::iota(groups[0].begin(), groups[0].end(), std::size_t{0});
    ONNXWIRE_TRY_VALUE(groups, split(groups, &TensorGrouper::hash_of_type));
    ONNXWIRE_TRY_VALUE(groups, split(groups, &TensorGrouper::hash_of_start));
    ONNXWIRE_TRY_VALUE(groups, split(groups, &TensorGrouper::hash_of_all));
    for (Group& group : groups) ONNXWIRE_TRY(keep_equals_of_first(group));
    std::erase_if(groups, [](const Group& group) { return group.size() < 2; });
    std::sort(groups.begin(), groups.end());
    return groups;
  }

 private:
  using Hash = Result<std::size_t> (TensorGrouper::*)(const TensorProto&);

  Result<Groups> split(const Groups& groups, Hash hash) {
    Groups parts;
    for (const Group& group : groups) {
      std::map<std::size_t, Group> by_hash;
      for (const std::size_t position : group) {
        ONNXWIRE_TRY_VALUE(const std::size_t key, (this->*hash)(*tensors_[position]));
        by_hash[key].push_back(position);
      }
      for (auto& [key, part] : by_hash) {
        if (part.size() > 1) parts.push_back(std::move(part));
      }
    }
    return parts;
  }

  std::size_t chain(std::size_t hash, std::string_view bytes) const {
    const std::size_t pair[] = {hash, hash_(bytes)};
    return hash_(bytes_of(std::span(pair)));
  }

  Result<std::size_t> hash_of_type(const TensorProto& tensor) {
    return chain(static_cast<std::size_t>(tensor.data_type()), bytes_of(tensor.dims()));
  }

  Result<std::size_t> hash_of_start(const TensorProto& tensor) {
    constexpr std::size_t start_size = 512;
    ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(tensor));
    if (view.data_type() == TensorProto::STRING) return 0;
    RawReader reader(view);
    return hash_(reader.next().substr(0, start_size));
  }

  Result<std::size_t> hash_of_all(const TensorProto& tensor) {
    ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(tensor));
    std::size_t hash = 0;
    if (view.data_type() == TensorProto::STRING) {
      for (const std::string_view text : tensor.string_data()) hash = chain(hash, text);
      return hash;
    }
    const std::pair range(address_of_range(view), view.byte_size());
    if (is_external(tensor)) {
      if (const auto known = hashes_.find(range); known != hashes_.end()) return known->second;
      if (!budget_.spend({&view})) return ReadBudget::exhausted(tensor, "comparing");
    }
    RawReader reader(view);
    for (auto piece = reader.next(); !piece.empty(); piece = reader.next())
      hash = chain(hash, piece);
    if (is_external(tensor)) hashes_[range] = hash;
    return hash;
  }

  /// Hashes only make it likely.
  Result<void> keep_equals_of_first(Group& group) {
    ONNXWIRE_TRY_VALUE(const TensorView first, view_tensor(*tensors_[group[0]]));
    std::map<std::uintptr_t, bool> by_address = {{address_of_range(first), true}};
    Group equals = {group[0]};
    for (const std::size_t position : std::span(group).subspan(1)) {
      ONNXWIRE_TRY_VALUE(const TensorView other, view_tensor(*tensors_[position]));
      if (first.data_type() != other.data_type()) continue;
      if (!std::equal(first.dims().begin(), first.dims().end(), other.dims().begin(),
                      other.dims().end()))
        continue;
      const auto [known, is_new] = by_address.try_emplace(address_of_range(other));
      if (is_new || !other.bytes()) known->second = have_equal_contents(first, other);
      if (known->second) equals.push_back(position);
    }
    group = std::move(equals);
    return {};
  }

  bool have_equal_contents(const TensorView& a, const TensorView& b) {
    if (a.data_type() == TensorProto::STRING) {
      return std::equal(a.tensor().string_data().begin(), a.tensor().string_data().end(),
                        b.tensor().string_data().begin(), b.tensor().string_data().end());
    }
    RawReader ours(a), theirs(b);
    for (std::string_view piece = ours.next(); !piece.empty(); piece = ours.next()) {
      if (piece != theirs.next()) return false;
    }
    return true;
  }

  const std::vector<const TensorProto*>& tensors_;
  NameHash hash_;
  ReadBudget budget_;
  std::map<std::pair<std::uintptr_t, std::uint64_t>, std::size_t> hashes_;  // Of external ranges.
};

}  // namespace
}  // namespace detail

Result<std::vector<std::vector<std::size_t>>> find_equal_tensors(
    const std::vector<const TensorProto*>& tensors) {
  return detail::catch_out_of_memory([&] { return detail::TensorGrouper(tensors).run(); });
}

}  // namespace onnxwire
