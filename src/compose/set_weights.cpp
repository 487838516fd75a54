// Binding the tensors of a checkpoint to the weights of a model.
#include "onnxwire/edit/checkpoint.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "base/name_map.hpp"
#include "compose/base_matching.hpp"
#include "compose/partial_binding.hpp"
#include "compose/weight_names.hpp"
#include "data/data_source.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/edit/sizes.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/value_roles.hpp"
#include "onnxwire/walk.hpp"
#include "save/movable.hpp"
#include "tensor/shape.hpp"
#include "tensor/take_reference.hpp"

namespace onnxwire {
namespace detail {
namespace {

bool holds(const TensorProto& tensor, const Bytes& bytes) {
  const Result<TensorView> view = view_tensor(tensor);
  return view && view->share_bytes().value_or(Bytes()) == bytes;
}

/// Checks all tensors before it binds any.
class WeightBinder {
 public:
  explicit WeightBinder(GraphEditor& graph) : graph_(graph), is_bound_(graph.value_count()) {
    std::map<const Message*, const GraphValue*> by_holder;
    for (const GraphValue& value : graph.values()) {
      const Message* holder = value.constant;
      if (value.sparse_constant != nullptr) holder = value.sparse_constant;
      if (value.producer_node != nullptr) holder = constant_attribute(*value.producer);
      by_holder.emplace(holder, &value);
    }
    FreshNames names;
    for (auto& [holder, name] : name_weights(graph.model(), names)) {
      if (by_holder.contains(holder)) weights_.emplace_back(by_holder[holder], std::move(name));
    }
    for (const auto& [value, name] : weights_) by_name_.emplace(name, value);
  }

  /// Appends to `deciding` the weights that change, and from which shapes may follow.
  Result<BindingReport> run(const Repeated<TensorProto>& tensors, const BindingOptions& options,
                            std::vector<std::string>& deciding) {
    for (const TensorProto& tensor : tensors) ONNXWIRE_TRY(match(tensor));
    if (misfit_count_ > 0) {
      return failure(ErrorCode::invalid_argument,
                     {"types or shapes differ in ", misfit_count_, " of the weights: ", misfits_,
                      misfit_count_ > most_misfits ? "; and more" : ""});
    }
    bind_tied_weights();
    std::vector<NamedValue> unbound;
    std::copy_if(weights_.begin(), weights_.end(), std::back_inserter(unbound),
                 [&](const NamedValue& weight) { return !is_bound_[weight.first->id]; });
    const Matching matching = {bindings_, unbound, left_over_};
    BindingReport report = report_on(matching);
    if (!options.allow_partial) ONNXWIRE_TRY(refuse_partial_binding(matching, report));

    const std::set<const TensorProto*> movable =
        options.refer_in_place ? movable_tensors() : std::set<const TensorProto*>();
    const ValueRoles roles = find_value_roles(graph_);
    for (const Binding& binding : bindings_) {
      const GraphValue& weight = *binding.weight;
      if (weight.constant != nullptr && may_decide_shapes(weight, roles) &&
          !holds(*weight.constant, binding.bytes))
        deciding.emplace_back(weight.name);
      if (is_external(*binding.values) && movable.contains(weight.constant)) {
        Document<TensorProto> reference = weight.constant->clone();
        take_reference(reference, *binding.values);
        graph_.set_constant(weight, reference);
      } else {
        ONNXWIRE_TRY(pass::set_elements(graph_, weight, *binding.values));
      }
    }
    return report;
  }

 private:
  static constexpr std::size_t most_misfits = 10;

  Result<void> match(const TensorProto& values) {
    const auto named = by_name_.find(values.name());
    if (named == by_name_.end()) {
      left_over_.push_back(&values);
      return {};
    }
    const GraphValue* weight = named->second;
    const Document<TensorProto> outline = *outline_of(*weight);
    if (is_bound_[weight->id])
      return failure(ErrorCode::invalid_argument, {quoted_name(values.name()), " is given twice"});
    is_bound_[weight->id] = true;
    if (outline->data_type() != values.data_type() ||
        !std::equal(outline->dims().begin(), outline->dims().end(), values.dims().begin(),
                    values.dims().end())) {
      if (++misfit_count_ > most_misfits) return {};
      misfits_ += concat({misfit_count_ > 1 ? "; " : "", quoted_name(values.name()), " is ",
                          typed_dims(outline), ", not ", typed_dims(values)});
      return {};
    }
    ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(values));
    const bool is_text = view.data_type() == TensorProto::STRING;
    ONNXWIRE_TRY_VALUE(const Bytes& bytes, is_text ? Bytes() : view.share_bytes());
    bindings_.push_back({weight, &values, bytes});
    return {};
  }

  /// Weights that share a range of a data file are one, and a checkpoint has only one entry for
  /// them.
  void bind_tied_weights() {
    using Range = std::tuple<const DataSource*, std::string_view, std::uint64_t, std::string>;
    const auto range_of = [&](const GraphValue* value) -> std::optional<Range> {
      const TensorProto* tensor = value->constant;
      if (tensor == nullptr || !is_external(*tensor)) return std::nullopt;
      const Result<ExternalData> data = external_data_of(*tensor);
      if (!data) return std::nullopt;
      return Range(DataSource::of(*tensor), data->location, data->offset, typed_dims(*tensor));
    };
    std::map<Range, std::size_t> bound_ranges;
    for (std::size_t i = 0; i < bindings_.size(); ++i) {
      if (const auto range = range_of(bindings_[i].weight)) bound_ranges.emplace(*range, i);
    }
    for (const auto& [value, name] : weights_) {
      const auto range = is_bound_[value->id] ? std::nullopt : range_of(value);
      const auto twin = range ? bound_ranges.find(*range) : bound_ranges.end();
      if (twin == bound_ranges.end()) continue;
      bindings_.push_back({value, bindings_[twin->second].values, bindings_[twin->second].bytes});
      is_bound_[value->id] = true;
    }
  }

  std::set<const TensorProto*> movable_tensors() const {
    const MovableTensors movable(graph_.model());
    std::set<const TensorProto*> found;
    walk<TensorProto>(graph_.model(), [&](const TensorProto& tensor, const FieldPath& path) {
      const auto steps = path.steps();
      if (movable.contains(tensor, steps.back().parent, steps[steps.size() - 2].parent))
        found.insert(&tensor);
    });
    return found;
  }

  GraphEditor& graph_;
  std::vector<NamedValue> weights_;
  NameMap<const GraphValue*> by_name_;
  std::vector<bool> is_bound_;
  std::vector<Binding> bindings_;
  std::vector<const TensorProto*> left_over_;
  std::string misfits_;
  std::size_t misfit_count_ = 0;
};

}  // namespace
}  // namespace detail

Result<BindingReport> set_weights(ModelProto& model, const Repeated<TensorProto>& tensors,
                                  const BindingOptions& options) {
  std::vector<std::string> deciding;
  Result<BindingReport> report = edit_graph(model, [&](GraphEditor& graph) {
    return detail::WeightBinder(graph).run(tensors, options, deciding);
  });
  if (report && !deciding.empty()) ONNXWIRE_TRY(infer_shapes_from(model, deciding));
  return report;
}

Result<BindingReport> set_weights(ModelProto& model, const Repeated<TensorProto>& tuned,
                                  const Repeated<TensorProto>& base,
                                  const BindingOptions& options) {
  std::vector<std::string> deciding;
  Result<BindingReport> report = edit_graph(model, [&](GraphEditor& graph) {
    const ValueRoles roles = find_value_roles(graph);
    std::vector<const GraphValue*> changed;
    Result<BindingReport> bound = detail::bind_through_base(graph, tuned, base, options, changed);
    for (const GraphValue* weight : changed) {
      if (may_decide_shapes(*weight, roles)) deciding.emplace_back(weight->name);
    }
    return bound;
  });
  if (report && !deciding.empty()) ONNXWIRE_TRY(infer_shapes_from(model, deciding));
  return report;
}

}  // namespace onnxwire
