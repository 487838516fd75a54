// Checking a model: its header, and then each of its graphs and functions.
#include "base/limits.hpp"
#include "base/out_of_memory.hpp"
#include "check/checkpoints.hpp"
#include "check/graphs.hpp"
#include "message/sources.hpp"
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
  if (!within) findings.error(Place(), {within.error()});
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

void check_graphs(const ModelProto& model, const ModelContext& context, Imports& imports) {
  const Place root;
  const GraphIndex& index = context.index;
  GraphChecker(context, imports, Severity::error).check_graph(index.main_scope(), root.in("graph"));
  if (model.graph().output().empty() && !is_blank(model.graph())) {
    context.findings.warning(root.in("graph"), {"the graph has no outputs, so it cannot be run"});
  }

  // ONNX Runtime never looks at training info. Its scopes follow those of the functions.
  GraphChecker training(context, imports, Severity::warning);
  std::size_t id = 1 + model.functions().size();
  for_each_in(root, "training_info", model.training_info(),
              [&](const TrainingInfoProto& info, const Place& here) {
                if (info.has_initialization())
                  training.check_graph(index.scope(id), here.in("initialization"));
                if (info.has_algorithm())
                  training.check_graph(index.scope(id + 1), here.in("algorithm"));
                id += 2;
              });
}

void check_bodies(const ModelProto& model, const CheckOptions& options, Findings& findings) {
  const Place root;
  // A version that is missing has its finding, and brings no rules of old versions with it.
  const std::int64_t version = model.has_ir_version() ? model.ir_version() : int{IR_VERSION};
  Imports imports(model, root, findings);
  const GraphIndex index(model, {.finds_uses = false, .evicts_weights = true});
  CheckStates states(index);
  TensorChecker tensors(findings, options, version > IR_VERSION);
  DeclarationChecker declarations(index, states, findings, version > IR_VERSION);
  const Functions functions(model, index, findings);
  const ModelContext context{version, index, states, findings, tensors, declarations, functions};

  if (model.has_graph()) check_graphs(model, context, imports);
  imports.check_versions();
  for (std::size_t i = 0; i < model.functions().size(); ++i) {
    const GraphScope& body = index.scope(1 + i);
    const Place here = root.in("functions", i);
    Imports own(*body.function, here, findings);
    GraphChecker(context, own, error_if(functions.is_called(body))).check_function(body, here);
    own.check_versions();
  }
  if (tensors.has_seen_checkpoint()) check_against_checkpoints(model, findings);
}

/// If there is not even memory for the finding, it is only counted.
CheckReport report_of(const Error& error) {
  CheckReport report;
  report.error_count = 1;
  static_cast<void>(catch_out_of_memory([&]() -> Result<void> {
    report.findings.push_back({Severity::error, "", error.at({}).message(), error.advice()});
    return {};
  }));
  return report;
}

}  // namespace
}  // namespace detail

CheckReport check(const ModelProto& model, const CheckOptions& options) {
  const auto check_all = [&]() -> Result<CheckReport> {
    detail::Findings findings(options.max_findings);
    if (detail::check_depth(model, options.max_depth, findings)) {
      detail::check_header(model, findings);
      detail::check_bodies(model, options, findings);
    }
    return std::move(findings).finish();
  };
  Result<CheckReport> report =
      detail::catch_out_of_memory([&] { return detail::MappedSources(model).read(check_all); });
  return report ? *std::move(report) : detail::report_of(report.error());
}

}  // namespace onnxwire
