// Binding the tensors of a checkpoint to the weights of a model.
#include "onnxwire/edit/checkpoint.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/strings.hpp"
#include "edit/in_place.hpp"
#include "edit/run_edit.hpp"
#include "edit/set_weight.hpp"
#include "edit/take_reference.hpp"
#include "edit/weight_names.hpp"
#include "edit/weights.hpp"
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

std::string typed_dims(const TensorProto& tensor) {
  // That is how a checkpoint's reader gives a type that ONNX lacks.
  const bool is_foreign = tensor.data_type() == TensorProto::UNDEFINED && tensor.has_doc_string();
  return (is_foreign ? quoted_name(tensor.doc_string()) : data_type_name(tensor.data_type())) +
         listed_dims({tensor.dims().data(), tensor.dims().size()});
}

/// What stays when an exporter transposes, reshapes or casts a tensor: whether its type is one of
/// sizes, indices and masks, and the number of its elements.
using Likeness = std::pair<bool, std::uint64_t>;

Likeness likeness_of(const TensorProto& tensor) {
  const std::int32_t type = tensor.data_type();
  return {type == TensorProto::INT64 || type == TensorProto::INT32 || type == TensorProto::BOOL,
          element_count(tensor).value_or(0)};
}

/// Such as "'a', 'b', 'c' and 12 more".
std::string some_of(const std::vector<std::string>& names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 3);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i)
    text += concat({i > 0 ? ", " : "", quoted_name(names[i])});
  return shown == names.size() ? text : concat({text, " and ", names.size() - shown, " more"});
}

Error mixture_error(std::string_view cause) {
  return failure(ErrorCode::invalid_argument,
                 {cause,
                  "; the model would get only some of its new weights, so name the tensors "
                  "as it does, or accept that with allow_partial"});
}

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
    report_.bound = bindings_.size();
    ONNXWIRE_TRY(find_missing_weights());
    if (!options.allow_partial && !left_over_.empty()) {
      ONNXWIRE_TRY(refuse_missing_weights());
      ONNXWIRE_TRY(refuse_merged_weights());
    }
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
    return std::move(report_);
  }

 private:
  static constexpr std::size_t most_misfits = 10;

  struct Binding {
    Wiring::Id weight;
    const TensorProto* values;
    Bytes bytes;
  };

  Result<void> match(const TensorProto& values) {
    const auto named = by_name_.find(values.name());
    if (named == by_name_.end()) {
      report_.left_over.emplace_back(values.name());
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

  Result<void> find_missing_weights() {
    std::set<Likeness> left_over;
    for (const TensorProto* tensor : left_over_) left_over.insert(likeness_of(*tensor));
    for (const auto& [value, name] : weights_) {
      if (is_bound_[value]) continue;
      Document<TensorProto> outline;
      ONNXWIRE_TRY(outline_weight(wiring_, value, outline));
      const Likeness own = likeness_of(outline);
      const auto [holds_sizes, count] = own;
      const bool is_initializer = wiring_.value(value).initializer != nullptr;
      // Every graph has single integers, and many checkpoints count their steps in one.
      const bool has_double = left_over.contains(own) && count > (holds_sizes ? 1U : 0U);
      if (byte_size(outline).value_or(0) >= 1024 || has_double ||
          (is_initializer && !holds_sizes && count > 1))
        report_.missing.push_back(name);
    }
    return {};
  }

  Result<void> refuse_missing_weights() const {
    if (report_.missing.empty()) return {};
    return mixture_error(
        concat({"weights are missing from the checkpoint (", some_of(report_.missing),
                ") and tensors are left over in it (", some_of(report_.left_over),
                "), as when an exporter renames them"}));
  }

  /// Exporters keep one of several equal weights, which training may then have set apart.
  Result<void> refuse_merged_weights() const {
    std::vector<std::size_t> uses(wiring_.value_count());
    wiring_.for_each_use([&](Wiring::Id value, Wiring::Id, std::size_t) { ++uses[value]; });
    std::map<std::string, std::vector<const Binding*>> shared;  // By type and shape.
    for (const Binding& binding : bindings_) {
      if (uses[binding.weight] > 1 && !likeness_of(*binding.values).first)
        shared[typed_dims(*binding.values)].push_back(&binding);
    }
    std::map<std::string, std::set<std::string_view>> contents;  // Of those, once they are needed.
    for (const TensorProto* tensor : left_over_) {
      const auto alike = shared.find(typed_dims(*tensor));
      if (alike == shared.end() || tensor->data_type() == TensorProto::STRING) continue;
      const auto [known, is_new] = contents.try_emplace(alike->first);
      if (is_new) {
        for (const Binding* binding : alike->second) known->second.insert(binding->bytes.view());
      }
      ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*tensor));
      ONNXWIRE_TRY_VALUE(const Bytes& bytes, view.share_bytes());
      if (known->second.contains(bytes.view())) continue;
      return mixture_error(concat({quoted_name(tensor->name()),
                                   " is left over in the checkpoint, and has the shape of ",
                                   quoted_name(alike->second[0]->values->name()),
                                   ", which several nodes read, as when an exporter merges them"}));
    }
    return {};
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
  std::vector<std::pair<Wiring::Id, std::string>> weights_;
  NameMap<Wiring::Id> by_name_;
  std::vector<bool> is_bound_;
  std::vector<Binding> bindings_;
  std::vector<const TensorProto*> left_over_;
  BindingReport report_;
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
