// Storing FLOAT weights in a narrower type.
#include <algorithm>
#include <optional>

#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/helper/graph.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/value_roles.hpp"

namespace onnxwire {
namespace {

/// Narrowing a smaller weight saves next to nothing, and its errors do not average out.
constexpr std::uint64_t fewest_narrowed_bytes = 1024;

/// A weight that is thinner across its longest axis holds such things as labels, coordinates, or
/// the coefficients of a fit, whose terms may cancel.
constexpr std::uint64_t least_width = 8;

std::optional<KeepReason> harm_done(const ConvertedTensor& converted) {
  if (converted.overflows > 0) return KeepReason::overflow;
  if (converted.underflows > converted.nonzeros / 10) return KeepReason::underflow;
  if (converted.rounds_integers) return KeepReason::integers;
  return std::nullopt;
}

/// As far as the graph tells, without the weight's values.
std::optional<KeepReason> reason_to_keep(const GraphIndex& graph, const ValueRoles& roles,
                                         const GraphValue& weight, std::uint64_t bytes) {
  if (bytes < fewest_narrowed_bytes) return KeepReason::small;
  if (weight.constant == nullptr) return KeepReason::sparse;
  if (graph.fixed_constant(weight) == nullptr) return KeepReason::replaceable;
  if (roles.leads_to_angle[weight.id]) return KeepReason::angle;
  if (roles.leads_to_index[weight.id]) return KeepReason::index;
  if (roles.leads_to_divisor[weight.id]) return KeepReason::divisor;
  if (roles.has_other_use[weight.id]) return KeepReason::other_use;
  std::uint64_t longest = 1;
  for (const std::int64_t size : weight.constant->dims())
    longest = std::max(longest, static_cast<std::uint64_t>(size));
  if (bytes / sizeof(float) / longest < least_width) return KeepReason::thin;
  return std::nullopt;
}

Result<void> require_cast(const GraphEditor& graph, const GraphScope& scope,
                          std::int32_t data_type) {
  const std::int64_t needed = data_type == TensorProto::FLOAT16 ? 6 : 13;
  if (graph.default_opset(scope) >= needed) return {};
  return failure(ErrorCode::invalid_argument,
                 {"a Cast from ", data_type_name(data_type), " needs opset ", needed,
                  ", and the model imports opset ", graph.default_opset(scope), Advice::set_opset});
}

Result<void> put_behind_cast(GraphEditor& graph, const GraphValue& weight, std::int32_t data_type,
                             const Bytes& bytes) {
  Document<TensorProto> tensor = weight.constant->clone();
  tensor->set_data_type(data_type);
  ONNXWIRE_TRY(set_tensor_bytes(tensor, bytes));
  const std::string_view suffix = data_type == TensorProto::FLOAT16 ? "_float16" : "_bfloat16";
  const GraphValue& stored =
      graph.add_constant(*weight.scope, concat({weight.name, suffix}), tensor);
  weight.producer_node != nullptr ? graph.erase(*weight.producer_node) : graph.erase(weight);
  ONNXWIRE_TRY(graph.add_node(*weight.scope, make_node("Cast", {stored.name}, {weight.name},
                                                       {{"to", TensorProto::FLOAT}})));
  return {};
}

}  // namespace

std::string_view describe(KeepReason reason) noexcept {
  switch (reason) {
    case KeepReason::small:
      return "each takes less than 1 KiB";
    case KeepReason::replaceable:
      return "each is the default of an input, or is trained";
    case KeepReason::sparse:
      return "each is sparse";
    case KeepReason::angle:
      return "each leads to an angle";
    case KeepReason::index:
      return "each leads to an index or a size";
    case KeepReason::divisor:
      return "each leads to a divisor";
    case KeepReason::other_use:
      return "not only matrix products, convolutions and embeddings use them";
    case KeepReason::thin:
      return "each is a vector, or nearly one";
    case KeepReason::overflow:
      return "a value would overflow";
    case KeepReason::underflow:
      return "many values are too small for the type";
    case KeepReason::integers:
      return "whole numbers would change";
  }
  return {};
}

Result<NarrowingReport> pass::store_weights_as(GraphEditor& graph, std::int32_t data_type,
                                               const ConversionOptions& options) {
  if (data_type != TensorProto::FLOAT16 && data_type != TensorProto::BFLOAT16) {
    return failure(
        ErrorCode::invalid_argument,
        {"weights can be stored as FLOAT16 or BFLOAT16, not as ", data_type_name(data_type)});
  }
  const ValueRoles roles = find_value_roles(graph);
  NarrowingReport report;
  std::vector<const GraphValue*> weights;
  std::vector<TensorView> views;
  for (std::size_t id = 0; id < graph.value_count(); ++id) {
    const GraphValue& value = graph.value(id);
    const TensorProto* tensor =
        value.sparse_constant != nullptr ? &value.sparse_constant->values() : value.constant;
    if (tensor == nullptr || tensor->data_type() != TensorProto::FLOAT || value.scope->is_erased)
      continue;
    const std::uint64_t bytes = byte_size(*tensor).value_or(0);
    if (const auto reason = reason_to_keep(graph, roles, value, bytes)) {
      report.kept.push_back({std::string(value.name), bytes, *reason});
      continue;
    }
    ONNXWIRE_TRY(require_cast(graph, *value.scope, data_type));
    ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*tensor));
    weights.push_back(&value);
    views.push_back(view);
  }

  ONNXWIRE_TRY_VALUE(
      const auto& converted,
      convert_tensors(views, data_type,
                      {.scratch_folder = options.scratch_folder, .progress = options.progress}));
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (const auto reason = harm_done(converted[i])) {
      report.kept.push_back({std::string(weights[i]->name), views[i].byte_size(), *reason});
      continue;
    }
    ONNXWIRE_TRY(put_behind_cast(graph, *weights[i], data_type, converted[i].bytes));
    ++report.narrowed;
    report.narrowed_bytes += views[i].byte_size();
  }
  return report;
}

Result<NarrowingReport> store_weights_as(ModelProto& model, std::int32_t data_type,
                                         const ConversionOptions& options) {
  return edit_graph(
      model, [&](GraphEditor& graph) { return pass::store_weights_as(graph, data_type, options); });
}

}  // namespace onnxwire
