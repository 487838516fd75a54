// Checking a model: its header, and then each of its graphs and functions.
#include "base/limits.hpp"
#include "base/out_of_memory.hpp"
#include "check/checkpoints.hpp"
#include "check/graphs.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {
namespace {

bool check_depth(const ModelProto& model, int max_depth, Findings& findings) {
  Result<void> within = check_depth_option(max_depth);
  const auto is_within = [&](const Message& /*message*/, const FieldPath& path) {
    return path.steps().size() <= static_cast<std::size_t>(max_depth);
  };
  if (within && !walk<Message>(model, is_within)) within = too_deep_error(max_depth);
  if (!within) findings.error(Place(), {within.error().cause()});
  return within.has_value();
}

void check_header(const ModelProto& model, Findings& findings) {
  const Place root;
  if (!model.has_graph()) {
    findings.error(root.in("graph"),
                   {"the model has no graph; the file may be cut short, or hold a "
                    "tensor or another kind of message"});
  }
  if (!model.has_ir_version()) {
    findings.error(root.in("ir_version"), {"the model has no IR version"});
  } else if (model.ir_version() < 1) {
    findings.warning(root.in("ir_version"),
                     {"the IR version is ", model.ir_version(), ", but versions start at 1"});
  } else if (model.ir_version() > IR_VERSION) {
    findings.warning(root.in("ir_version"),
                     {"IR version ", model.ir_version(), " is newer than ", int{IR_VERSION},
                      ", the last that this release knows; what it adds is kept but not checked"});
  }
  NameMap<bool> keys;
  for_each_in(root, "metadata_props", model.metadata_props(),
              [&](const StringStringEntryProto& entry, const Place& here) {
                if (!keys.emplace(entry.key(), true).second)
                  findings.warning(here, {"duplicate metadata key ", quoted_name(entry.key())});
              });
}

/// ONNX Runtime never looks at these graphs. An algorithm continues the main graph.
void check_training(const TrainingInfoProto& info, const Place& place, const ModelContext& context,
                    Imports& imports, ValueTable& main_values) {
  const auto check_part = [&](const GraphProto& graph, std::string_view field, ValueTable& values) {
    Scope scope(values, Scope::Kind::top_graph);
    GraphChecker(context, imports, Severity::warning).check_graph(graph, place.in(field), scope);
  };
  ValueTable no_values;
  if (info.has_initialization()) check_part(info.initialization(), "initialization", no_values);
  if (info.has_algorithm()) check_part(info.algorithm(), "algorithm", main_values);
}

void check_graphs(const ModelProto& model, const ModelContext& context, Imports& imports) {
  const Place root;
  const GraphProto& graph = model.graph();
  ValueTable values;
  Scope scope(values, Scope::Kind::top_graph);
  GraphChecker(context, imports, Severity::error).check_graph(graph, root.in("graph"), scope);
  if (graph.output().empty() && !is_blank(graph)) {
    context.findings.warning(root.in("graph"), {"the graph has no outputs, so it cannot be run"});
  }
  for_each_in(root, "training_info", model.training_info(),
              [&](const TrainingInfoProto& info, const Place& here) {
                check_training(info, here, context, imports, values);
              });
}

void check_bodies(const ModelProto& model, const CheckOptions& options, Findings& findings) {
  const Place root;
  // A version that is missing has its finding, and brings no rules of old versions with it.
  const std::int64_t version = model.has_ir_version() ? model.ir_version() : int{IR_VERSION};
  Imports imports(model, root, findings);
  Residency residency;
  TensorChecker tensors(findings, residency, options, version > IR_VERSION);
  DeclarationChecker declarations(findings, version > IR_VERSION);
  const Functions functions(model, findings);
  const ModelContext context{version, findings, residency, tensors, declarations, functions};

  if (model.has_graph()) check_graphs(model, context, imports);
  imports.check_versions();
  for (std::size_t i = 0; i < model.functions().size(); ++i) {
    const FunctionProto& function = model.functions()[i];
    const Place here = root.in("functions", i);
    Imports own(function, here, findings);
    GraphChecker(context, own, error_if(functions.is_called(i))).check_function(function, here);
    own.check_versions();
  }
  if (tensors.has_seen_checkpoint()) check_against_checkpoints(model, findings);
}

/// If there is not even memory for the finding, it is only counted.
CheckReport report_of(const Error& error) {
  CheckReport report;
  report.error_count = 1;
  static_cast<void>(catch_out_of_memory([&]() -> Result<void> {
    report.findings.push_back({Severity::error, "", std::string(error.cause())});
    return {};
  }));
  return report;
}

}  // namespace
}  // namespace detail

CheckReport check(const ModelProto& model, const CheckOptions& options) {
  Result<CheckReport> report = detail::catch_out_of_memory([&]() -> Result<CheckReport> {
    detail::Findings findings(options.max_findings);
    if (detail::check_depth(model, options.max_depth, findings)) {
      detail::check_header(model, findings);
      detail::check_bodies(model, options, findings);
    }
    return std::move(findings).finish();
  });
  return report ? *std::move(report) : detail::report_of(report.error());
}

}  // namespace onnxwire
