#include "compose/weight_names.hpp"

#include <map>
#include <set>

#include "base/utf8.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/walk.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire::detail {

std::vector<NamedWeight> name_weights(const Message& root, FreshNames& names) {
  std::multimap<std::pair<bool, std::size_t>, NamedWeight> by_rank;
  walk<Message>(root, [&](const Message& message, const FieldPath& path) {
    const auto steps = path.steps();
    if (steps.empty()) return;
    const auto add = [&](const Message& holder, std::string_view name) {
      const std::pair rank(steps.front().field->name == "functions", steps.size());
      by_rank.emplace(rank, NamedWeight{&holder, std::string(name)});
      names.reserve(name);
    };
    const std::string_view field = steps.back().field->name;
    if (const auto* tensor = if_is<TensorProto>(message)) {
      if (field == "initializer") add(message, tensor->name());
      RawReader::skip(*tensor);
    } else if (const auto* node = if_is<NodeProto>(message)) {
      if (const AttributeProto* value = constant_attribute(*node)) add(*value, node->output(0));
    } else if (field == "sparse_initializer") {
      add(message, static_cast<const SparseTensorProto&>(message).values().name());
    }
  });

  std::set<std::string> taken = {"", "__metadata__"};  // The second means more in safetensors.
  names.reserve("__metadata__");
  std::vector<NamedWeight> weights;
  weights.reserve(by_rank.size());
  for (auto& [rank, weight] : by_rank) {
    if (!is_utf8(weight.name) || !taken.insert(weight.name).second) {
      weight.name = names.make(escape_for_terminal(weight.name));
    }
    weights.push_back(std::move(weight));
  }
  return weights;
}

}  // namespace onnxwire::detail
