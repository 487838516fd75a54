// The edits of edit.hpp. Each runs as a long call, so it takes copies of its arguments.
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "bindings.hpp"
#include "long_call.hpp"
#include "onnxwire/edit.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

using Names = std::vector<std::string>;
using NamePairs = std::vector<std::pair<std::string, std::string>>;

/// Calls `edit(model, arguments...)`.
template <class Edit, class... Arguments>
auto edit_at_length(MessageObject& target, Edit edit, Arguments... arguments) {
  auto& model = target.open_as<ModelProto>();
  return take(long_call(
      [hold = Hold(target.tree(), Hold::To::edit), &model, edit = std::move(edit),
       ... held = std::move(arguments)](const Stop& /*stop*/) { return edit(model, held...); }));
}

template <class Pair>
std::vector<Pair> pairs_as(const NamePairs& given) {
  std::vector<Pair> pairs;
  for (const auto& [first, second] : given) pairs.push_back({first, second});
  return pairs;
}

template <class M>
Document<M> clone_of(nb::handle object) {
  return Document<M>(as_message(object, M::descriptor()).read().clone());
}

nb::dict overflow_counts(const std::vector<WeightOverflow>& overflows) {
  nb::dict counts;
  for (const WeightOverflow& overflow : overflows)
    counts[text_object(overflow.name)] = overflow.count;
  return counts;
}

nb::list list_of_names(const Names& names) {
  nb::list list;
  for (const std::string& name : names) list.append(text_object(name));
  return list;
}

nb::tuple report_tuple(const PassReport& report) {
  const auto dict_of = [](const std::vector<PassReport::Entry>& entries) {
    nb::dict dict;
    for (const auto& [what, names] : entries) dict[text_object(what)] = list_of_names(names);
    return dict;
  };
  return nb::make_tuple(report.nodes_before, report.nodes_after, dict_of(report.changed),
                        dict_of(report.left));
}

ConversionOptions conversion(bool saturate, const nb::bytes& scratch_folder) {
  return {saturate ? Overflow::saturate : Overflow::standard,
          std::string(scratch_folder.c_str(), scratch_folder.size())};
}

/// Calls `edit(model, options)`, and gives the warnings, each as its field path and its message.
template <class Edit>
NamePairs edit_sizes(MessageObject& target, bool check, Edit edit) {
  return edit_at_length(target,
                        [check, edit = std::move(edit)](ModelProto& model) -> Result<NamePairs> {
                          NamePairs warnings;
                          const auto note = [&](const Finding& one) {
                            warnings.emplace_back(one.field_path, in_python(one));
                          };
                          const Result<void> edited = edit(model, SizeOptions{check, note});
                          if (!edited) return edited.error();
                          return warnings;
                        });
}

/// For whichever of the types it has.
template <class First, class... Rest>
void set_metadata_of(MessageObject& message, std::string_view key, std::string_view value) {
  if constexpr (sizeof...(Rest) > 0) {
    if (&message.type() != &First::descriptor())
      return set_metadata_of<Rest...>(message, key, value);
  }
  set_metadata(message.open_as<First>(), key, value);
}

void bind_value_edits(nb::module_& module) {
  module.def("rename_values", [](MessageObject& model, const NamePairs& changes) {
    edit_at_length(model, rename_values, pairs_as<NameChange>(changes));
  });
  module.def("replace_all_uses", [](MessageObject& model, const NamePairs& replacements) {
    const auto replace = [](ModelProto& edited, const std::vector<Replacement>& all) {
      return replace_all_uses(edited, all);
    };
    edit_at_length(model, replace, pairs_as<Replacement>(replacements));
  });
  module.def("add_outputs", [](MessageObject& model, const Names& names) {
    edit_at_length(model, add_outputs, names);
  });
  module.def("declare_type", [](MessageObject& model, const std::string& name, nb::handle type) {
    const auto declare = [name](ModelProto& edited, const TypeProto& declared) {
      return declare_type(edited, name, declared);
    };
    edit_at_length(model, declare, clone_of<TypeProto>(type));
  });
  module.def("add_typed_output",
             [](MessageObject& model, const std::string& name, nb::handle type) {
               const auto add = [name](ModelProto& edited, const TypeProto& declared) {
                 return add_output(edited, name, declared);
               };
               edit_at_length(model, add, clone_of<TypeProto>(type));
             });
  module.def("remove_outputs", [](MessageObject& model, const Names& names) {
    edit_at_length(model, remove_outputs, names);
  });
  module.def("set_dims", [](MessageObject& model, const std::map<std::string, std::int64_t>& sizes,
                            bool check) {
    return edit_sizes(model, check, [sizes](ModelProto& edited, const SizeOptions& options) {
      return set_dims(edited, sizes, options);
    });
  });
  module.def(
      "set_shape", [](MessageObject& model, const std::string& input, nb::handle type, bool check) {
        return edit_sizes(model, check,
                          [input, declared = clone_of<TypeProto::Tensor>(type)](
                              ModelProto& edited, const SizeOptions& options) {
                            return set_shape(
                                edited, input,
                                declared->has_shape() ? Shape(declared->shape()) : unknown_rank,
                                options);
                          });
      });
}

void bind_node_edits(nb::module_& module) {
  module.def("insert_nodes", [](MessageObject& model,
                                const std::vector<std::pair<nb::object, std::string>>& given) {
    std::vector<NodeInsertion> insertions;
    insertions.reserve(given.size());
    for (const auto& [node, replaced] : given)
      insertions.push_back({clone_of<NodeProto>(node), replaced});
    edit_at_length(model, insert_nodes, std::move(insertions));
  });
  module.def("remove_nodes", [](MessageObject& model, const nb::tuple& given) {
    std::vector<const NodeProto*> nodes;
    for (const nb::handle object : given) {
      MessageObject& node = as_message(object, NodeProto::descriptor());
      if (node.tree() != model.tree())
        raise(PyExc_ValueError, "only the model's own nodes can be removed, and no copy of one");
      nodes.push_back(&node.read_as<NodeProto>());
    }
    edit_at_length(model, remove_nodes, std::move(nodes));
  });
  module.def("sort_nodes", [](MessageObject& model) { edit_at_length(model, sort_nodes); });
  module.def("prune", [](MessageObject& model, bool remove_inputs) {
    edit_at_length(model, prune, PruneOptions{remove_inputs});
  });
  module.def("set_attribute", [](MessageObject& node, nb::handle attribute) {
    const Document<AttributeProto> copy = clone_of<AttributeProto>(attribute);
    set_attribute(node.open_as<NodeProto>(), *copy);
  });
}

void bind_model_edits(nb::module_& module) {
  module.def("extract", [](MessageObject& model, const Names& inputs, const Names& outputs) {
    edit_at_length(model, extract, ExtractOptions{inputs, outputs});
  });
  module.def("merge", [](MessageObject& first, nb::handle second, const NamePairs& connections,
                         const std::string& first_prefix, const std::string& second_prefix,
                         const Names& shared_inputs) {
    const auto join = [](ModelProto& model, const ModelProto& other,
                         MergeOptions options) -> Result<Names> {
      Names notes;
      options.on_note = [&](std::string_view note) { notes.emplace_back(note); };
      const Result<void> merged = merge(model, other, options);
      if (!merged) return merged.error();
      return notes;
    };
    return edit_at_length(first, join, clone_of<ModelProto>(second),
                          MergeOptions{pairs_as<Connection>(connections), first_prefix,
                                       second_prefix, shared_inputs});
  });
  module.def("inline_functions", [](MessageObject& model, std::uint64_t max_memory) {
    edit_at_length(model, inline_functions, InlineOptions{max_memory});
  });
  module.def("set_metadata", set_metadata_of<GraphProto, FunctionProto, NodeProto, TensorProto,
                                             ValueInfoProto, ModelProto>);
  module.attr("default_inlining_memory") = InlineOptions().max_memory;
}

void bind_weight_edits(nb::module_& module) {
  module.def("dedupe_weights", [](MessageObject& model) { edit_at_length(model, dedupe_weights); });
  module.def("lift_constants", [](MessageObject& model) { edit_at_length(model, lift_constants); });
  module.def("store_weights_as", [](MessageObject& model, std::int32_t data_type,
                                    const nb::bytes& scratch_folder) {
    const NarrowingReport report =
        edit_at_length(model, store_weights_as, data_type, conversion(false, scratch_folder));
    nb::list kept;
    for (const KeptWeight& weight : report.kept)
      kept.append(nb::make_tuple(text_object(weight.name), weight.bytes, describe(weight.reason)));
    return nb::make_tuple(report.narrowed, report.narrowed_bytes, kept);
  });
  module.def("set_weight", [](MessageObject& model, const std::string& name, nb::handle values,
                              bool saturate, const nb::bytes& scratch_folder) {
    return overflow_counts(edit_at_length(model, set_weight, name, clone_of<TensorProto>(values),
                                          conversion(saturate, scratch_folder)));
  });
  module.def("set_weights", [](MessageObject& model, nb::handle tensors, const nb::list& base,
                               bool allow_partial, const nb::bytes& scratch_folder) {
    using Bases = std::vector<Document<GraphProto>>;
    const auto bind = [](ModelProto& edited, const GraphProto& given, const Bases& bases,
                         const BindingOptions& options) {
      return bases.empty()
                 ? set_weights(edited, given.initializer(), options)
                 : set_weights(edited, given.initializer(), bases[0]->initializer(), options);
    };
    Bases bases;
    for (const nb::handle one : base) bases.push_back(clone_of<GraphProto>(one));
    const BindingReport report =
        edit_at_length(model, bind, clone_of<GraphProto>(tensors), std::move(bases),
                       BindingOptions{false, allow_partial, conversion(false, scratch_folder)});
    return nb::make_tuple(report.bound, list_of_names(report.missing),
                          list_of_names(report.left_over));
  });
}

void bind_passes(nb::module_& module) {
  module.def("simplify", [](MessageObject& model, const nb::bytes& scratch_folder) {
    return report_tuple(edit_at_length(model, simplify, conversion(false, scratch_folder)));
  });
  module.def("compute_in", [](MessageObject& model, std::int32_t data_type, bool convert_io,
                              const Names& keep, const nb::bytes& scratch_folder) {
    const PrecisionOptions options = {convert_io, keep, conversion(false, scratch_folder)};
    return report_tuple(edit_at_length(model, compute_in, data_type, options));
  });
  module.def("set_opset", [](MessageObject& model, std::int64_t version) {
    return report_tuple(edit_at_length(model, set_opset, version));
  });
  module.def("set_ir_version", [](MessageObject& model, std::int64_t version) {
    return report_tuple(edit_at_length(model, set_ir_version, version));
  });
  module.def("set_batch", [](MessageObject& model, std::int64_t size, const std::string& name) {
    return report_tuple(edit_at_length(model, set_batch, name.empty() ? Dim(size) : Dim(name)));
  });
  module.def("freeze_weights", [](MessageObject& model) {
    return report_tuple(edit_at_length(model, freeze_weights));
  });
}

}  // namespace

void bind_edits(nb::module_& module) {
  bind_value_edits(module);
  bind_node_edits(module);
  bind_model_edits(module);
  bind_weight_edits(module);
  bind_passes(module);
}

}  // namespace onnxwire::python
