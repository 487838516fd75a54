#include "onnxwire/initializer_index.hpp"

#include <algorithm>

namespace onnxwire {
namespace {

template <class Entry>
void sort_by_name(std::vector<Entry>& entries) {
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.name < b.name; });
}

template <class Entry>
const Message* find_by_name(const std::vector<Entry>& entries, std::string_view name) {
  const auto after = std::partition_point(entries.begin(), entries.end(),
                                          [&](const Entry& entry) { return entry.name <= name; });
  return after != entries.begin() && after[-1].name == name ? after[-1].initializer : nullptr;
}

}  // namespace

InitializerIndex::InitializerIndex(const GraphProto& graph) {
  for (const TensorProto& tensor : graph.initializer()) dense_.push_back({tensor.name(), &tensor});
  for (const SparseTensorProto& tensor : graph.sparse_initializer()) {
    sparse_.push_back({tensor.values().name(), &tensor});
  }
  sort_by_name(dense_);
  sort_by_name(sparse_);
}

const TensorProto* InitializerIndex::find(std::string_view name) const noexcept {
  return static_cast<const TensorProto*>(find_by_name(dense_, name));
}

const SparseTensorProto* InitializerIndex::find_sparse(std::string_view name) const noexcept {
  return static_cast<const SparseTensorProto*>(find_by_name(sparse_, name));
}

}  // namespace onnxwire
