// Binding the tensors of a checkpoint to the weights of a model.
#include "onnxwire/edit/checkpoint.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "base/strings.hpp"
#include "edit/partial_binding.hpp"
#include "edit/run_edit.hpp"
#include "edit/set_weight.hpp"
#include "edit/take_reference.hpp"
#include "edit/weight_names.hpp"
#include "edit/weights.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/walk.hpp"
#include "save/movable.hpp"
#include "tensor/data_source.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Checks all tensors before it binds any.
class WeightBinder {
 public:
  explicit WeightBinder(ModelProto& model)
      : model_(model), wiring_(model), is_bound_(wiring_.value_count()) {
    std::map<const Message*, Wiring::Id> by_holder;
    for (Wiring::Id id = 0; id < wiring_.value_count(); ++id) {
      const Message* constant = constant_attribute_of(wiring_, id);
      by_holder.emplace(constant != nullptr ? constant : wiring_.value(id).initializer, id);
    }
    FreshNames names;
    for (auto& [holder, name] : name_weights(model, names)) {
      if (by_holder.contains(holder)) weights_.emplace_back(by_holder[holder], std::move(name));
    }
    for (const auto& [value, name] : weights_) by_name_.emplace(name, value);
  }

  Result<BindingReport> run(const Repeated<TensorProto>& tensors, const BindingOptions& options) {
    for (const TensorProto& tensor : tensors) ONNXWIRE_TRY(match(tensor));
    if (misfit_count_ > 0) {
      return failure(ErrorCode::invalid_argument,
                     {"types or shapes differ in ", misfit_count_, " of the weights: ", misfits_,
                      misfit_count_ > most_misfits ? "; and more" : ""});
    }
    bind_tied_weights();
    std::vector<NamedValue> unbound;
    std::copy_if(weights_.begin(), weights_.end(), std::back_inserter(unbound),
                 [&](const NamedValue& weight) { return !is_bound_[weight.first]; });
    const Matching matching = {wiring_, bindings_, unbound, left_over_};
    ONNXWIRE_TRY_VALUE(BindingReport report, report_on(matching));
    if (!options.allow_partial) ONNXWIRE_TRY(refuse_partial_binding(matching, report));

    const std::set<const TensorProto*> movable =
        options.refer_in_place ? movable_tensors() : std::set<const TensorProto*>();
    for (const Binding& binding : bindings_) {
      TensorProto& weight = make_dense(wiring_, binding.weight, *binding.values);
      if (is_external(*binding.values) && movable.contains(&weight)) {
        take_reference(weight, *binding.values);
      } else {
        ONNXWIRE_TRY(fill_weight(weight, *binding.values, binding.bytes));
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
    const Wiring::Id weight = named->second;
    Document<TensorProto> outline;
    ONNXWIRE_TRY(outline_weight(wiring_, weight, outline));
    if (is_bound_[weight])
      return failure(ErrorCode::invalid_argument, {quoted_name(values.name()), " is given twice"});
    is_bound_[weight] = true;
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
    const auto range_of = [&](Wiring::Id value) -> std::optional<Range> {
      const TensorProto* tensor = dense_weight_of(wiring_, value);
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
      const auto range = is_bound_[value] ? std::nullopt : range_of(value);
      const auto twin = range ? bound_ranges.find(*range) : bound_ranges.end();
      if (twin == bound_ranges.end()) continue;
      bindings_.push_back({value, bindings_[twin->second].values, bindings_[twin->second].bytes});
      is_bound_[value] = true;
    }
  }

  std::set<const TensorProto*> movable_tensors() const {
    const MovableTensors movable(model_);
    std::set<const TensorProto*> found;
    walk<TensorProto>(model_, [&](const TensorProto& tensor, const FieldPath& path) {
      const auto steps = path.steps();
      if (movable.contains(tensor, steps.back().parent, steps[steps.size() - 2].parent))
        found.insert(&tensor);
    });
    return found;
  }

  ModelProto& model_;
  const Wiring wiring_;
  std::vector<NamedValue> weights_;
  NameMap<Wiring::Id> by_name_;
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
  return detail::run_edit(model, [&] { return detail::WeightBinder(model).run(tensors, options); });
}

}  // namespace onnxwire
