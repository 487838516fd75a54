// Fixing and freeing dimensions.
#include <algorithm>
#include <map>
#include <set>

#include "graph/in_place.hpp"
#include "graph/run_edit.hpp"
#include "onnxwire/edit/sizes.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/type_checks.hpp"
#include "onnxwire/value_types.hpp"
#include "onnxwire/walk.hpp"
#include "shape/edit/dimension_names.hpp"
#include "shape/edit/redeclare.hpp"
#include "shape/edit/size_check.hpp"
#include "shape/size/size.hpp"

namespace onnxwire {
namespace detail {
namespace {

using DeclaredDim = TensorShapeProto::Dimension;

/// The declarations that disagree with their value's constant, or its first or previous
/// declaration.
std::map<const ValueInfoProto*, std::string> find_disagreements(const GraphIndex& graph) {
  std::map<const ValueInfoProto*, std::string> found;
  std::vector<std::pair<const TypeProto*, const TypeProto*>> earlier(graph.value_count());
  Document<GraphProto> constant_types;
  for_each_declaration(graph, [&](const GraphValue& value, const ValueInfoProto& declaration) {
    auto& [first, previous] = earlier[value.id];
    if (first == nullptr) {
      first = previous = &declaration.type();
      if (const auto outline = outline_of(value)) {
        first = constant_types->add_value_info()->mutable_type();
        describe_initializer(editable(*first), **outline);
      }
    }
    for (const TypeProto* other : {first, previous}) {
      if (auto conflict = conflict_between(declaration.type(), *other))
        found[&declaration] = *conflict;
    }
    previous = &declaration.type();
  });
  return found;
}

/// Not in functions: each call may give a name there another size.
template <class Dim, class Visit>
void for_each_model_dim(const ModelProto& model, Visit visit) {
  const auto visit_editable = [&](const Dim& dim) { visit(editable(dim)); };
  walk<Dim>(model.graph(), visit_editable);
  for (const TrainingInfoProto& step : model.training_info()) walk<Dim>(step, visit_editable);
}

Error no_such_dimension(const ModelProto& model, std::string_view name) {
  NearMisses misses(name);
  for_each_model_dim<DeclaredDim>(
      model, [&](const DeclaredDim& dim) { misses.consider(dim.dim_param()); });
  return failure(ErrorCode::not_found,
                 {"no dimension is called ", quoted_name(name), misses.advice()});
}

/// Fills sizes into the names of dimensions, and can take that back.
class DimensionSetter {
 public:
  explicit DimensionSetter(const std::map<std::string, std::int64_t>& sizes)
      : sizes_(sizes.begin(), sizes.end()) {}

  Result<void> set_all(ModelProto& model, const GraphIndex& graph) {
    for (const auto& [name, size] : sizes_) {
      if (size < 0) return failure(ErrorCode::invalid_argument, {"a size cannot be ", size});
    }
    const auto before = find_disagreements(graph);
    for_each_model_dim<DeclaredDim>(model, [&](DeclaredDim& dim) {
      const std::string_view name = dim.dim_param();
      if (fill_in(dim)) old_names_.emplace_back(&dim, name);
    });
    for (const auto& [name, size] : sizes_) {
      if (used_.contains(name)) continue;
      undo();
      return no_such_dimension(model, name);
    }
    for (const auto& [declaration, conflict] : find_disagreements(graph)) {
      if (before.contains(declaration)) continue;
      undo();
      return failure(ErrorCode::invalid_argument,
                     {"the new sizes contradict what else is known of ",
                      quoted_name(declaration->name()), ": ", conflict});
    }
    return {};
  }

  void undo() {
    for (const auto& [dim, name] : old_names_) dim->set_dim_param(name);
  }

  /// False if it changes nothing.
  template <class Dim>
  bool fill_in(Dim& dim) {
    const std::string_view name = dim.dim_param();
    if (name.empty()) return false;
    std::optional<std::int64_t> number = size_of(name).number();
    bool has_name = false;
    const auto size_of_word = [&](std::string_view word) {
      has_name = true;
      return size_of(word);
    };
    if (!number) {
      number = inference::parse_size(name, size_of_word).number();
      if (!has_name) number.reset();
    }
    if (number && *number >= 0) {
      dim.set_dim_value(*number);
      return true;
    }
    // A name such as "batch size" is no expression.
    if (name.find_first_of("+-*/%(") == std::string_view::npos) return false;
    const std::string text = rename_in_dimension(name, [&](std::string_view word) {
      const SymbolicSize size = size_of(word);
      return size.is_known() ? size.string() : std::string(word);
    });
    if (text != name) dim.set_dim_param(text);
    return text != name;
  }

 private:
  SymbolicSize size_of(std::string_view name) {
    const auto found = sizes_.find(name);
    if (found == sizes_.end()) return {};
    used_.insert(found->first);
    return found->second;
  }

  const std::map<std::string_view, std::int64_t> sizes_;
  std::set<std::string_view> used_;
  std::vector<std::pair<DeclaredDim*, std::string_view>> old_names_;
};

Result<void> fix_dimensions(ModelProto& model, const std::map<std::string, std::int64_t>& sizes,
                            const SizeOptions& options) {
  const GraphIndex graph(model, {.finds_uses = false});
  DimensionSetter setter(sizes);
  Result<void> done = check_sizes_after(
      model, [&] { return setter.set_all(model, graph); }, options);
  if (!done) {
    setter.undo();
    return done;
  }
  for_each_model_dim<SimpleShardedDimProto>(
      model, [&](SimpleShardedDimProto& dim) { setter.fill_in(dim); });
  return redeclare_shapes(model, graph);
}

/// Whether all that followed from `old` follows from `shape` too.
bool only_fills_in(const TypeProto::Tensor& old, const TensorShapeProto* shape) {
  if (!old.has_shape()) return true;
  return shape != nullptr &&
         std::equal(old.shape().dim().begin(), old.shape().dim().end(), shape->dim().begin(),
                    shape->dim().end(), [](const auto& was, const auto& is) {
                      if (was.has_dim_value() && was.dim_value() >= 0) {
                        return is.has_dim_value() && is.dim_value() == was.dim_value();
                      }
                      return was.dim_param().empty() || was.dim_param() == is.dim_param();
                    });
}

void declare_shape(const ValueInfoProto& declaration, const TensorShapeProto* shape) {
  if (!declaration.type().has_tensor_type()) return;
  TypeProto::Tensor& tensor = editable(declaration.type().tensor_type());
  if (shape == nullptr) return tensor.clear_shape();
  tensor.mutable_shape()->copy_from(*shape);
}

/// Tries the shape out, and leaves the model as it was. The caller may be about to change the
/// other inputs too, so only what is wrong whatever their sizes is refused.
Result<void> require_suitable_shape(const ModelProto& model, const ValueInfoProto& input,
                                    const TensorShapeProto* shape, const SizeOptions& options) {
  const auto old = input.type().tensor_type().clone();
  const auto misfits = [&](std::optional<std::string_view> only_input) {
    const inference::SizeLog before = inference::log_sizes(model, {only_input});
    declare_shape(input, shape);
    std::vector<Finding> found = find_misfits(model, before);
    declare_shape(input, old->has_shape() ? &old->shape() : nullptr);
    return found;
  };
  const std::vector<Finding> all = misfits(std::nullopt);
  if (!refuse_errors(all)) ONNXWIRE_TRY(refuse_errors(misfits(input.name())));
  warn_of(all, options);
  return {};
}

Result<void> require_valid_shape(const GraphValue& input, const TensorShapeProto* shape) {
  if (shape == nullptr) return {};
  for (const DeclaredDim& dim : shape->dim()) {
    if (dim.dim_value() >= 0) continue;
    return failure(ErrorCode::invalid_argument, {"a size cannot be ", dim.dim_value()});
  }
  Document<TypeProto> wanted, fallback;
  wanted->mutable_tensor_type()->mutable_shape()->copy_from(*shape);
  const auto outline = outline_of(input);
  if (!outline) return {};
  describe_initializer(fallback, **outline);
  const auto conflict = conflict_between(wanted, fallback);
  if (!conflict) return {};
  return failure(
      ErrorCode::invalid_argument,
      {"the input ", quoted_name(input.name), " would disagree with its initializer: ", *conflict});
}

Result<void> reshape_input(ModelProto& model, std::string_view name, const TensorShapeProto* shape,
                           const SizeOptions& options) {
  const auto inputs = model.graph().input();
  const auto declared = std::find_if(inputs.begin(), inputs.end(),
                                     [&](const auto& one) { return one.name() == name; });
  if (name.empty() || declared == inputs.end()) return not_among(names_in(inputs), "input", name);
  if (!declared->type().has_tensor_type()) {
    return failure(ErrorCode::invalid_argument,
                   {"the input ", quoted_name(name), " is not declared as a dense tensor"});
  }
  const GraphIndex graph(model);
  const GraphValue& input = *graph.find(name);
  ONNXWIRE_TRY(require_valid_shape(input, shape));
  if (options.check) ONNXWIRE_TRY(require_suitable_shape(model, *declared, shape, options));

  const TypeProto::Tensor& old = declared->type().tensor_type();
  const bool all_holds = only_fills_in(old, shape);
  const bool keeps_rank = shape != nullptr && shape->dim_size() == old.shape().dim_size();
  for_each_declaration(graph, [&](const GraphValue& value, const ValueInfoProto& declaration) {
    if (&value == &input) declare_shape(declaration, shape);
  });
  return all_holds ? redeclare_shapes(model, graph)
                   : redeclare_dependents(model, graph, {&input}, keeps_rank);
}

}  // namespace
}  // namespace detail

Result<void> set_dim(ModelProto& model, std::string_view name, std::int64_t size,
                     const SizeOptions& options) {
  return detail::run_edit(model, [&] {
    return detail::fix_dimensions(model, {{std::string(name), size}}, options);
  });
}

Result<void> set_dims(ModelProto& model, const std::map<std::string, std::int64_t>& sizes,
                      const SizeOptions& options) {
  return detail::run_edit(model, [&] { return detail::fix_dimensions(model, sizes, options); });
}

Result<void> set_shape(ModelProto& model, std::string_view input, const Shape& shape,
                       const SizeOptions& options) {
  return detail::run_edit(
      model, [&] { return detail::reshape_input(model, input, detail::proto_of(shape), options); });
}

}  // namespace onnxwire
