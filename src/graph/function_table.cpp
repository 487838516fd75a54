#include "graph/function_table.hpp"

namespace onnxwire::detail {

FunctionTable::FunctionTable(const ModelProto& model) {
  std::size_t position = 0;
  for (const FunctionProto& function : model.functions()) {
    positions_[{function.name(), canonical_domain(function.domain()), function.overload()}] =
        position++;
  }
}

std::optional<std::size_t> FunctionTable::callee_of(const NodeProto& node) const {
  if (positions_.empty()) return std::nullopt;
  return find({node.op_type(), canonical_domain(node.domain()), node.overload()});
}

std::optional<std::size_t> FunctionTable::find_same_name(const FunctionProto& function) const {
  return find({function.name(), canonical_domain(function.domain()), function.overload()});
}

std::optional<std::size_t> FunctionTable::find(const Identity& identity) const {
  const auto found = positions_.find(identity);
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace onnxwire::detail
