// What each IR version brought, and moving a model between them.
#include <algorithm>
#include <map>
#include <set>

#include "onnxwire/edit/deploy.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/model.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/type_checks.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace {

/// From it on, a weight need not be an input, and one that is can be replaced by the caller.
constexpr std::int64_t first_with_unlisted_weights = 4;

std::int64_t first_ir_version_with(std::int64_t data_type) {
  constexpr std::pair<std::int32_t, std::int64_t> newest_types[] = {
      {TensorProto::COMPLEX128, 1}, {TensorProto::BFLOAT16, 4},    {TensorProto::FLOAT8E5M2FNUZ, 9},
      {TensorProto::INT4, 10},      {TensorProto::FLOAT4E2M1, 11}, {TensorProto::FLOAT8E8M0, 12},
      {TensorProto::INT2, 13}};
  for (const auto& [newest, ir_version] : newest_types) {
    if (data_type <= newest) return ir_version;
  }
  return IR_VERSION;
}

std::int64_t ir_version_for_functions(const ModelProto& model) {
  std::int64_t needed = 0;
  for (const FunctionProto& function : model.functions()) {
    needed = std::max<std::int64_t>(needed, !function.overload().empty()          ? 10
                                            : !function.attribute_proto().empty() ? 9
                                                                                  : 8);
  }
  return needed;
}

/// Takes the graph's initializers off its list of inputs.
void unlist_weights(GraphProto& graph, PassReport& report) {
  std::set<std::string_view> weights;
  for (const TensorProto& tensor : graph.initializer()) weights.insert(tensor.name());
  for (const SparseTensorProto& sparse : graph.sparse_initializer())
    weights.insert(sparse.values().name());
  if (weights.empty()) return;
  graph.mutable_input()->erase_if([&](const ValueInfoProto& input) {
    if (weights.contains(input.name()))
      report.note_changed("weights that are no longer inputs", input.name());
    return weights.contains(input.name());
  });
}

void list_weights(GraphProto& graph, PassReport& report) {
  std::set<std::string_view> inputs;
  for (const ValueInfoProto& input : graph.input()) inputs.insert(input.name());
  for (const TensorProto& tensor : graph.initializer()) {
    if (inputs.contains(tensor.name())) {
      report.note_changed("inputs whose defaults can no longer be replaced", tensor.name());
      continue;
    }
    ValueInfoProto& input = *graph.add_input();
    input.set_name(tensor.name());
    describe_initializer(*input.mutable_type(), tensor);
    report.note_changed("listed as inputs, as IR version 3 demands", tensor.name());
  }
}

Result<void> lower_opsets(ModelProto& model, std::int64_t ir_version, PassReport& report) {
  for (const std::string_view domain : {"", "ai.onnx.ml"}) {
    const std::int64_t old = find_opset_version(model, domain).value_or(1);
    const auto fits = [&](std::int64_t version) {
      return find_min_ir_version_for({make_opsetid(domain, version)}).value_or(IR_VERSION) <=
             ir_version;
    };
    if (old < 1 || fits(old)) continue;
    std::int64_t newest = 1;
    while (fits(newest + 1)) ++newest;
    ONNXWIRE_TRY(pass::convert_opset(model, domain, newest, report));
  }
  return {};
}

Result<void> lower_ir_version(ModelProto& model, std::int64_t version, PassReport& report) {
  if (ir_version_for_functions(model) > version)
    ONNXWIRE_TRY(pass::inline_and_report(model, report));
  if (const Result<void> lowered = lower_opsets(model, version, report); !lowered)
    return about(concat({"IR version ", version, " needs an older opset"}), lowered.error());
  std::string lacking;
  for (const auto& [what, first_version] : pass::find_ir_needs(model)) {
    if (first_version > version)
      lacking += concat({lacking.empty() ? "" : "; ", what, " needs ", first_version});
  }
  if (!lacking.empty()) {
    return failure(ErrorCode::invalid_argument,
                   {"IR version ", version, " cannot hold the model: ", lacking});
  }
  if (version < first_with_unlisted_weights) list_weights(*model.mutable_graph(), report);
  report.note_changed(concat({"IR version ", model.ir_version(), " became ", version}));
  model.set_ir_version(version);
  return {};
}

}  // namespace

// Notes such as `metadata_props` need nothing, as older readers pass over them.
std::map<std::string, std::int64_t> pass::find_ir_needs(const ModelProto& model) {
  std::map<std::string, std::int64_t> needs;
  const auto need = [&](bool has_it, std::string_view what, std::int64_t version) {
    if (has_it) needs.emplace(what, version);
  };
  const auto need_type = [&](std::int64_t type) {
    if (first_ir_version_with(type) > 3)
      needs.emplace(data_type_name(static_cast<std::int32_t>(type)), first_ir_version_with(type));
  };
  need(!model.training_info().empty(), "training info", 7);
  need(!model.functions().empty(), "its kind of function", ir_version_for_functions(model));
  need(!model.configuration().empty(), "a configuration of devices", 11);
  walk<GraphProto>(model, [&](const GraphProto& graph) {
    need(&graph != &model.graph() && !graph.initializer().empty(), "a weight in a subgraph", 4);
    need(!graph.quantization_annotation().empty(), "a quantization annotation", 5);
  });
  walk<SparseTensorProto>(model, [&](const auto& /*sparse*/) { need(true, "a sparse tensor", 6); });
  walk<TensorProto>(model, [&](const TensorProto& tensor) { need_type(tensor.data_type()); });
  walk<TypeProto>(model, [&](const TypeProto& type) {
    need_type(type.tensor_type().elem_type());
    need(type.has_optional_type(), "an optional value", 8);
    need(type.has_sparse_tensor_type(), "a value of a sparse type", 8);
  });
  walk<NodeProto>(model, [&](const NodeProto& node) {
    for (const AttributeProto& attribute : node.attribute()) {
      if (is_default_domain(node.domain()) && has_word("dtype output_dtype to", attribute.name()))
        need_type(attribute.i());
    }
  });
  return needs;
}

void pass::raise_ir_version(ModelProto& model, std::int64_t version, PassReport& report) {
  const std::int64_t old = model.ir_version();
  if (old >= version) return;
  report.note_changed(concat({"IR version ", old, " became ", version}));
  if (old < 3) set_imports(model, opset_versions(model));
  model.set_ir_version(version);
  if (old >= first_with_unlisted_weights || version < first_with_unlisted_weights) return;
  walk_mutable<GraphProto>(model, [&](GraphProto& graph) { unlist_weights(graph, report); });
}

Result<PassReport> set_ir_version(ModelProto& model, std::int64_t version) {
  return run_or_undo(model, [&](PassReport& report) -> Result<void> {
    if (version < 3 || version > IR_VERSION) {
      return failure(ErrorCode::invalid_argument,
                     {"the IR version must be from 3 to ", int{IR_VERSION}, ", not ", version});
    }
    if (model.ir_version() > IR_VERSION) {
      return failure(ErrorCode::invalid_model, {"its IR version, ", model.ir_version(),
                                                ", is not one that this release knows"});
    }
    if (version < model.ir_version()) return lower_ir_version(model, version, report);
    pass::raise_ir_version(model, version, report);
    return {};
  });
}

Result<PassReport> freeze_weights(ModelProto& model) {
  return run_or_undo(model, [&](PassReport& report) -> Result<void> {
    pass::raise_ir_version(model, first_with_unlisted_weights, report);
    unlist_weights(*model.mutable_graph(), report);
    return {};
  });
}

}  // namespace onnxwire
