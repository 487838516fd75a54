#include "save/movable.hpp"

#include <optional>
#include <vector>

#include "onnxwire/schema/model.hpp"
#include "onnxwire/walk.hpp"
#include "onnxwire/word_list.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {
namespace {

/// The first input whose values can decide a shape, if any can.
std::optional<std::size_t> first_shape_input(const NodeProto& node,
                                             const NameMap<bool>& functions) {
  const std::string_view op_type = node.op_type();
  const bool unknown = !is_default_domain(node.domain()) || functions.contains(op_type);
  if (unknown || has_word(reading_every_input, op_type)) return 0;
  if (op_type.starts_with("Reduce") || has_word(reading_later_inputs, op_type)) return 1;
  return std::nullopt;
}

template <class M>
const M* message_as(const Message* message) {
  const bool matches = message != nullptr && &message->descriptor() == &M::descriptor();
  return matches ? static_cast<const M*>(message) : nullptr;
}

}  // namespace

MovableTensors::MovableTensors(const Message& root) {
  NameMap<bool> functions;
  std::vector<const NodeProto*> nodes;
  walk<NodeProto>(root, [&](const NodeProto& node) { nodes.push_back(&node); });

  // What a subgraph or function returns may be needed by the graph that it is merged into.
  if (const auto* model = message_as<ModelProto>(&root)) {
    for (const FunctionProto& function : model->functions()) {
      functions[function.name()] = true;
      for (const std::string_view output : function.output()) shape_values_[output] = true;
    }
  }
  for (const NodeProto* node : nodes) {
    for (const AttributeProto& attribute : node->attribute()) {
      for (const ValueInfoProto& output : attribute.g().output())
        shape_values_[output.name()] = true;
    }
  }

  // An optimiser can remove the nodes between a constant and the one that needs its values, so
  // those count too. In a sorted graph, going backwards meets each after its users.
  has_nodes_ = !nodes.empty();
  for (; !nodes.empty(); nodes.pop_back()) {
    const NodeProto& node = *nodes.back();
    std::optional<std::size_t> first = first_shape_input(node, functions);
    reads_any_type_ = reads_any_type_ || first == 0U || has_word(reading_scales, node.op_type());
    const bool ignores_values = node.op_type() == "Shape" || node.op_type() == "Size";
    for (const std::string_view output : node.output()) {
      if (!ignores_values && !output.empty() && shape_values_[output]) first = 0;
    }
    for (std::size_t i = first.value_or(node.input().size()); i < node.input().size(); ++i) {
      const std::size_t known = shape_values_.size();
      const bool was_marked = std::exchange(shape_values_[node.input(i)], true);
      is_unsorted_ = is_unsorted_ || (!was_marked && shape_values_.size() == known);
    }
  }
}

bool MovableTensors::contains(const TensorProto& tensor, const Message* parent,
                              const Message* grandparent) const {
  if (message_as<SparseTensorProto>(parent) != nullptr) return false;
  std::string_view name = tensor.name();
  if (const auto* attribute = message_as<AttributeProto>(parent)) {
    const auto* node = message_as<NodeProto>(grandparent);
    const bool constant = node != nullptr && node->op_type() == "Constant" &&
                          is_default_domain(node->domain()) && attribute->name() == "value";
    if (!constant) return false;
    name = node->output().empty() ? "" : node->output(0);
  }

  // Sizes and axes are lists of integers, and scales and limits are a few numbers of any type.
  const std::int32_t type = tensor.data_type();
  const bool integers = type == TensorProto::INT64 || type == TensorProto::INT32;
  const std::uint64_t count = checked_element_count(tensor.dims(), element_type(type)).value_or(0);
  if (count > (integers && tensor.dims_size() <= 1 ? 1U << 20 : 64U)) return true;
  // An optimiser merges equal constants of up to this size, so one of them can become a shape
  // value.
  constexpr std::uint64_t most_merged = 8;
  if (count <= most_merged && (integers ? has_nodes_ : reads_any_type_)) return false;
  const auto found = shape_values_.find(name);
  return !is_unsorted_ && (found == shape_values_.end() || !found->second);
}

}  // namespace onnxwire::detail
