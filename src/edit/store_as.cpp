// Storing FLOAT weights in a narrower type.
#include <algorithm>
#include <map>

#include "base/strings.hpp"
#include "edit/changes.hpp"
#include "edit/conversion.hpp"
#include "edit/exact_values.hpp"
#include "edit/in_place.hpp"
#include "edit/opsets.hpp"
#include "edit/run_edit.hpp"
#include "edit/weights.hpp"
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

class WeightNarrower {
 public:
  using Id = Wiring::Id;
  static constexpr Id none = Wiring::none;

  WeightNarrower(ModelProto& model, std::int32_t data_type)
      : model_(model), wiring_(model), data_type_(data_type) {}

  Result<std::vector<WeightOverflow>> run(const ConversionOptions& options) {
    ONNXWIRE_TRY(require_single_producers(wiring_));
    ONNXWIRE_TRY(choose_weights());
    ONNXWIRE_TRY_VALUE(const auto& converted, convert_tensors(views_, data_type_, options));

    std::vector<WeightOverflow> overflows;
    FreshNames names(model_);
    for (const auto& [scope, weights] : weights_) {
      drop_overridden_initializers(scope);
      std::map<Id, const NodeProto*> casts;  // By value.
      for (const auto& [weight, view] : weights) {
        const std::string_view name = wiring_.value(weight).name;
        const ConvertedTensor& result = converted[view];
        if (result.overflows > 0) overflows.push_back({std::string(name), result.overflows});
        const std::string stored = names.make(
            concat({name, data_type_ == TensorProto::FLOAT16 ? "_float16" : "_bfloat16"}));
        ONNXWIRE_TRY(store(weight, stored, result.bytes));
        casts[weight] = &make_cast(scope, stored, name);
      }
      add_casts(scope, casts);
    }
    return overflows;
  }

 private:
  Result<void> choose_weights() {
    const std::vector<bool> is_fixed = find_fixed_weights(model_, wiring_);
    const std::vector<bool> is_exact = find_exact_values(model_, wiring_);
    for (Id id = 0; id < wiring_.value_count(); ++id) {
      if (!is_fixed[id] || is_exact[id] ||
          dense_weight_of(wiring_, id)->data_type() != TensorProto::FLOAT)
        continue;
      // An initializer may hide an outer value, but a Cast may not.
      const Wiring::Value& value = wiring_.value(id);
      const Id around = wiring_.scope(value.scope).parent;
      if (value.producer == none && wiring_.find(around, value.name) != none) continue;
      ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*dense_weight_of(wiring_, id)));
      if (view.element_count() < 2) continue;
      if (!weights_.contains(value.scope)) ONNXWIRE_TRY(require_cast(value.scope));
      ONNXWIRE_TRY_VALUE(const std::size_t position, position_among_views(view));
      weights_[value.scope].emplace_back(id, position);
    }
    return {};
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

  Result<void> require_cast(Id scope) const {
    const std::int64_t needed = data_type_ == TensorProto::FLOAT16 ? 6 : 13;
    const std::int64_t version = default_domain_version(model_, wiring_.function_around(scope));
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

  void add_casts(Id id, const std::map<Id, const NodeProto*>& casts) const {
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
    import_default_domain(model_, wiring_.function_around(id));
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
  std::int32_t data_type_;
  std::vector<TensorView> views_;
  std::map<Id, std::vector<std::pair<Id, std::size_t>>> weights_;  // By scope, with their views.
  std::map<std::pair<std::uintptr_t, std::uint64_t>, std::size_t> ranges_;
  ReadBudget budget_;
};

}  // namespace
}  // namespace detail

Result<std::vector<WeightOverflow>> store_weights_as(ModelProto& model, std::int32_t data_type,
                                                     const ConversionOptions& options) {
  return detail::run_edit(model, [&]() -> Result<std::vector<WeightOverflow>> {
    if (data_type != TensorProto::FLOAT16 && data_type != TensorProto::BFLOAT16) {
      return detail::failure(ErrorCode::invalid_argument,
                             {"weights can be stored as FLOAT16 or BFLOAT16, not as ",
                              detail::data_type_name(data_type)});
    }
    return detail::WeightNarrower(model, data_type).run(options);
  });
}

}  // namespace onnxwire
