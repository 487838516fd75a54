// Storing FLOAT weights in a narrower type.
#include <algorithm>
#include <map>
#include <optional>

#include "base/strings.hpp"
#include "edit/changes.hpp"
#include "edit/conversion.hpp"
#include "edit/opsets.hpp"
#include "edit/run_edit.hpp"
#include "edit/value_roles.hpp"
#include "edit/weights.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "tensor/element_types.hpp"
#include "tensor/read_budget.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Narrowing a smaller weight saves next to nothing, and its errors do not average out.
constexpr std::uint64_t fewest_narrowed_bytes = 1024;

/// A table with shorter rows holds such things as labels or coordinates, and is no embedding.
constexpr std::int64_t shortest_embedding = 8;

std::optional<KeepReason> harm_done(const ConvertedTensor& converted) {
  if (converted.overflows > 0) return KeepReason::overflow;
  if (converted.underflows > converted.nonzeros / 10) return KeepReason::underflow;
  if (converted.rounds_integers) return KeepReason::integers;
  return std::nullopt;
}

class WeightNarrower {
 public:
  using Id = Wiring::Id;
  static constexpr Id none = Wiring::none;

  WeightNarrower(ModelProto& model, std::int32_t data_type)
      : model_(model),
        wiring_(model),
        roles_(find_value_roles(model, wiring_)),
        is_fixed_(find_fixed_weights(model, wiring_)),
        default_domain_(model),
        data_type_(data_type) {}

  Result<NarrowingReport> run(const ConversionOptions& options) {
    ONNXWIRE_TRY(require_single_producers(wiring_));
    ONNXWIRE_TRY(choose_weights());
    ONNXWIRE_TRY_VALUE(
        const auto& converted,
        convert_tensors(views_, data_type_, {.scratch_folder = options.scratch_folder}));

    FreshNames names(model_);
    for (const auto& [scope, weights] : weights_) {
      std::map<Id, const NodeProto*> casts;  // By value.
      for (const auto& [weight, view] : weights) {
        const std::string_view name = wiring_.value(weight).name;
        if (const auto reason = harm_done(converted[view])) {
          report_.kept.push_back({std::string(name), views_[view].byte_size(), *reason});
          continue;
        }
        if (casts.empty()) drop_overridden_initializers(scope);
        const std::string stored = names.make(
            concat({name, data_type_ == TensorProto::FLOAT16 ? "_float16" : "_bfloat16"}));
        ONNXWIRE_TRY(store(weight, stored, converted[view].bytes));
        casts[weight] = &make_cast(scope, stored, name);
        ++report_.narrowed;
        report_.narrowed_bytes += views_[view].byte_size();
      }
      if (!casts.empty()) add_casts(scope, casts);
    }
    return std::move(report_);
  }

 private:
  Result<void> choose_weights() {
    for (Id id = 0; id < wiring_.value_count(); ++id) {
      const Wiring::Value& value = wiring_.value(id);
      const std::optional<std::uint64_t> bytes = bytes_of_float_weight(id);
      if (!bytes) continue;
      if (const auto reason = reason_to_keep(id, *bytes)) {
        report_.kept.push_back({std::string(value.name), *bytes, *reason});
        continue;
      }
      ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*dense_weight_of(wiring_, id)));
      ONNXWIRE_TRY(require_cast(value.scope));
      ONNXWIRE_TRY_VALUE(const std::size_t position, position_among_views(view));
      weights_[value.scope].emplace_back(id, position);
    }
    return {};
  }

  /// Nothing if the value is no FLOAT weight.
  std::optional<std::uint64_t> bytes_of_float_weight(Id id) const {
    const TensorProto* tensor = dense_weight_of(wiring_, id);
    if (const AttributeProto* constant = constant_attribute_of(wiring_, id); tensor == nullptr) {
      if (constant == nullptr && wiring_.value(id).is_sparse) {
        tensor = &static_cast<const SparseTensorProto*>(wiring_.value(id).initializer)->values();
      } else if (constant == nullptr) {
        return std::nullopt;
      } else if (constant->name().starts_with("value_float")) {
        return sizeof(float) * std::max<std::uint64_t>(constant->floats().size(), 1);
      } else {
        tensor = &constant->sparse_tensor().values();
      }
    }
    if (tensor->data_type() != TensorProto::FLOAT) return std::nullopt;
    return byte_size(*tensor).value_or(0);
  }

  /// As far as the graph tells, without the weight's values.
  std::optional<KeepReason> reason_to_keep(Id id, std::uint64_t bytes) const {
    const TensorProto* tensor = dense_weight_of(wiring_, id);
    if (bytes < fewest_narrowed_bytes) return KeepReason::small;
    if (tensor == nullptr) return KeepReason::not_dense;
    if (!is_fixed_[id]) return KeepReason::replaceable;
    if (roles_.leads_to_angle[id]) return KeepReason::angle;
    if (roles_.leads_to_index[id]) return KeepReason::index;
    if (roles_.leads_to_divisor[id]) return KeepReason::divisor;

    const bool has_long_rows =
        tensor->dims_size() >= 2 && tensor->dims(tensor->dims_size() - 1) >= shortest_embedding;
    // An initializer may hide an outer value, but a Cast may not.
    const Wiring::Value& value = wiring_.value(id);
    const bool hides_another = value.producer == none &&
                               wiring_.find(wiring_.scope(value.scope).parent, value.name) != none;
    if (roles_.has_other_use[id] || (roles_.is_table[id] && !has_long_rows) || hides_another)
      return KeepReason::other_use;
    return std::nullopt;
  }

  /// Tensors that share a range of a data file are converted once, and go on sharing it.
  Result<std::size_t> position_among_views(const TensorView& view) {
    if (is_external(view.tensor())) {
      const auto [range, is_new] =
          ranges_.try_emplace({address_of_range(view), view.byte_size()}, views_.size());
      if (!is_new) return range->second;
      if (!budget_.spend({&view})) return ReadBudget::exhausted(view.tensor(), "converting");
    }
    views_.push_back(view);
    return views_.size() - 1;
  }

  Result<void> require_cast(Id scope) {
    const std::int64_t needed = data_type_ == TensorProto::FLOAT16 ? 6 : 13;
    const std::int64_t version = default_domain_.version_in(wiring_.function_around(scope));
    if (version >= needed) return {};
    return failure(ErrorCode::invalid_argument,
                   {"a Cast from ", data_type_name(data_type_), " needs opset ", needed,
                    ", and the model imports opset ", version});
  }

  /// Of several initializers with one name only the last counts, and only that is renamed.
  void drop_overridden_initializers(Id scope) const {
    const GraphProto* graph = wiring_.scope(scope).graph;
    if (graph == nullptr) return;
    editable(*graph).mutable_initializer()->erase_if([&](const TensorProto& tensor) {
      const Id value = wiring_.find_own(scope, tensor.name());
      return value != none && wiring_.value(value).initializer != &tensor;
    });
  }

  Result<void> store(Id weight, std::string_view name, const Bytes& bytes) const {
    TensorProto& tensor = editable(*dense_weight_of(wiring_, weight));
    tensor.set_data_type(data_type_);
    const Id maker = wiring_.value(weight).producer;
    if (maker == none) {
      tensor.set_name(name);
    } else {
      for_each_mention(*wiring_.node(maker).proto,
                       [&](const Mention& output) { output.respell(name); });
    }
    return set_tensor_bytes(tensor, bytes);
  }

  const NodeProto& make_cast(Id scope, std::string_view input, std::string_view output) const {
    NodeProto& cast = new_node(wiring_.scope(scope));
    cast.add_input(input);
    cast.add_output(output);
    cast.set_op_type("Cast");
    cast.add_attribute(make_attribute("to", TensorProto::FLOAT));
    return cast;
  }

  void add_casts(Id id, const std::map<Id, const NodeProto*>& casts) {
    const Wiring::Scope& scope = wiring_.scope(id);
    std::vector<const NodeProto*> nodes;
    for (const auto& [weight, cast] : casts) {
      if (wiring_.value(weight).producer == none) nodes.push_back(cast);
    }
    for (Id node = scope.first_node; node < scope.end_node; ++node) {
      nodes.push_back(wiring_.node(node).proto);
      for (const Id output : wiring_.outputs_of(node)) {
        if (const auto cast = casts.find(output); cast != casts.end())
          nodes.push_back(cast->second);
      }
    }
    set_nodes(scope, nodes);
    default_domain_.import_into(wiring_.function_around(id));
    if (scope.graph == nullptr) return;

    // An old model lists its weights among the inputs.
    for (const ValueInfoProto& input : scope.graph->input()) {
      const auto cast = casts.find(wiring_.find_own(id, input.name()));
      if (cast == casts.end()) continue;
      editable(input).set_name(cast->second->input(0));
      editable(input).mutable_type()->mutable_tensor_type()->set_elem_type(data_type_);
    }
  }

  ModelProto& model_;
  const Wiring wiring_;
  const ValueRoles roles_;
  const std::vector<bool> is_fixed_;
  DefaultDomain default_domain_;
  std::int32_t data_type_;
  NarrowingReport report_;
  std::vector<TensorView> views_;
  std::map<Id, std::vector<std::pair<Id, std::size_t>>> weights_;  // By scope, with their views.
  std::map<std::pair<std::uintptr_t, std::uint64_t>, std::size_t> ranges_;
  ReadBudget budget_;
};

}  // namespace
}  // namespace detail

std::string_view describe(KeepReason reason) noexcept {
  switch (reason) {
    case KeepReason::small:
      return "each takes less than 1 KiB";
    case KeepReason::replaceable:
      return "each is the default of an input, or is trained";
    case KeepReason::not_dense:
      return "each is sparse, or a Constant's list of numbers";
    case KeepReason::angle:
      return "each leads to an angle";
    case KeepReason::index:
      return "each leads to an index or a size";
    case KeepReason::divisor:
      return "each leads to a divisor";
    case KeepReason::other_use:
      return "not only matrix products, convolutions and embeddings use them";
    case KeepReason::overflow:
      return "a value would overflow";
    case KeepReason::underflow:
      return "many values are too small for the type";
    case KeepReason::integers:
      return "whole numbers would change";
  }
  return {};
}

Result<NarrowingReport> store_weights_as(ModelProto& model, std::int32_t data_type,
                                         const ConversionOptions& options) {
  return detail::run_edit(model, [&]() -> Result<NarrowingReport> {
    if (data_type != TensorProto::FLOAT16 && data_type != TensorProto::BFLOAT16) {
      return detail::failure(ErrorCode::invalid_argument,
                             {"weights can be stored as FLOAT16 or BFLOAT16, not as ",
                              detail::data_type_name(data_type)});
    }
    return detail::WeightNarrower(model, data_type).run(options);
  });
}

}  // namespace onnxwire
