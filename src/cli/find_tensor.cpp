#include "find_tensor.hpp"

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "format.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/schema/graph.hpp"
#include "onnxwire/schema/model.hpp"
#include "onnxwire/sparse_tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::cli {
namespace {

using Found = Result<Document<TensorProto>>;

Found expand(const SparseTensorProto& sparse, std::uint64_t max_size) {
  ONNXWIRE_TRY_VALUE(const SparseTensorView view, view_sparse_tensor(sparse));
  const bool strings = view.values().data_type() == TensorProto::STRING;
  if (strings ? view.element_count() > max_size / 32 : view.byte_size() > max_size) {
    return Error(ErrorCode::memory_limit,
                 "the sparse tensor's " + count_of(view.element_count(), "element") +
                     " need more than the limit of " + byte_count(max_size) +
                     "; raise --max-memory to allow it");
  }

  Document<TensorProto> dense;
  dense->set_data_type(view.values().data_type());
  dense->mutable_dims()->add_all(sparse.dims());
  if (strings) {
    std::vector<std::string_view> values(static_cast<std::size_t>(view.element_count()));
    ONNXWIRE_TRY(view.copy_to(values));
    dense->mutable_string_data()->add_all(values);
  } else {
    std::string bytes(static_cast<std::size_t>(view.byte_size()), '\0');
    ONNXWIRE_TRY(view.copy_bytes(bytes.data(), bytes.size()));
    dense->set_raw_data(Bytes(std::move(bytes)));
  }
  return dense;
}

Found constant_value(const NodeProto& node, std::uint64_t max_dense_size) {
  const AttributeProto* attribute = constant_attribute(node);
  if (attribute == nullptr) {
    return Error(ErrorCode::invalid_tensor,
                 "the Constant node for " + quote(node.output(0)) + " has no value");
  }
  if (attribute->has_t()) return attribute->t().clone();
  if (attribute->has_sparse_tensor()) return expand(attribute->sparse_tensor(), max_dense_size);
  Document<TensorProto> tensor;
  fill_from_plain_constant(tensor, *attribute);
  return tensor;
}

bool is_named_constant(const NodeProto& node) {
  const bool standard = is_default_domain(node.domain());
  return standard && node.op_type() == "Constant" && !node.output().empty();
}

Error tensor_not_found(const Message& root, std::string_view name) {
  NearMisses misses(name);
  walk<TensorProto>(root, [&](const TensorProto& tensor) { misses.consider(tensor.name()); });
  walk<NodeProto>(root, [&](const NodeProto& node) {
    if (is_named_constant(node)) misses.consider(node.output(0));
  });
  return {ErrorCode::not_found, "no initializer, Constant output or other tensor is called " +
                                    quote(name) +
                                    misses.advice("; `onnxwire print` shows the names")};
}

}  // namespace

Found find_tensor(const Message& root, std::string_view name, std::uint64_t max_dense_size) {
  // Lower is better: a value's name before a mere label, the main graph before functions and
  // training info, and then the depth.
  using Rank = std::tuple<bool, bool, std::size_t>;
  const Message* best = nullptr;
  Rank best_rank;
  std::string best_path, rival_path;  // A rival is as good, but in another graph.
  const Message* best_graph = nullptr;
  const auto rank_of = [](const FieldPath& path, bool is_constant = false) {
    const auto steps = path.steps();
    if (steps.empty()) return Rank();
    const std::string_view top = steps.front().field->name;
    const bool is_value = is_constant || steps.back().field->name.ends_with("initializer");
    return Rank(!is_value, top == "functions" || top == "training_info", steps.size());
  };
  const auto consider = [&](const Message& candidate, const FieldPath& path, Rank rank) {
    if (best != nullptr && best_rank < rank) return;
    const Message* graph = path.steps().empty() ? nullptr : path.steps().back().parent;
    if (rank != best_rank) rival_path.clear();
    if (best != nullptr && rank == best_rank && graph != best_graph && *best != candidate)
      rival_path = best_path;
    best = &candidate;
    best_rank = rank;
    best_graph = graph;
    best_path = path.string();
  };
  walk<TensorProto>(root, [&](const TensorProto& tensor, const FieldPath& path) {
    if (tensor.name() == name) consider(tensor, path, rank_of(path));
  });
  walk<SparseTensorProto>(root, [&](const SparseTensorProto& tensor, const FieldPath& path) {
    if (tensor.values().name() == name) consider(tensor, path, rank_of(path));
  });
  walk<NodeProto>(root, [&](const NodeProto& node, const FieldPath& path) {
    if (is_named_constant(node) && node.output(0) == name)
      consider(node, path, rank_of(path, true));
  });

  if (best == nullptr) return tensor_not_found(root, name);
  if (!rival_path.empty()) {
    return Error(ErrorCode::invalid_argument, "different tensors are called " + quote(name) +
                                                  ", at " + rival_path + " and " + best_path);
  }
  const Descriptor* type = &best->descriptor();
  if (type == &TensorProto::descriptor()) return static_cast<const TensorProto*>(best)->clone();
  if (type == &NodeProto::descriptor())
    return constant_value(*static_cast<const NodeProto*>(best), max_dense_size);
  return expand(*static_cast<const SparseTensorProto*>(best), max_dense_size);
}

}  // namespace onnxwire::cli
