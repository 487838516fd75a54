// Checking what stands around the graphs: versions, imports, functions and training info.
#include <map>
#include <tuple>

#include "base/limits.hpp"
#include "check/graphs.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Before this IR version, models had no imports and used the default domain.
constexpr std::int64_t first_version_with_imports = 3;

bool check_depth(const ModelProto& model, int max_depth, Findings& findings) {
  Result<void> within = check_depth_option(max_depth);
  const auto is_within = [&](const Message& /*message*/, const FieldPath& path) {
    return path.steps().size() <= static_cast<std::size_t>(max_depth);
  };
  if (within && !walk<Message>(model, is_within)) within = too_deep_error(max_depth);
  if (!within) findings.error(Place(), {within.error().cause()});
  return within.has_value();
}

Imports read_imports(Repeated<OperatorSetIdProto> opsets, const Place& place, Findings& findings) {
  Imports imports;
  for_each_in(
      place, "opset_import", opsets, [&](const OperatorSetIdProto& opset, const Place& here) {
        if (!imports.domains.emplace(canonical_domain(opset.domain()), true).second) {
          findings.warning(here, {"duplicate import of the domain ", quoted_name(opset.domain())});
        }
        if (opset.version() < 1) {
          const bool standard = is_default_domain(opset.domain());
          findings.add(standard ? Severity::error : Severity::warning, here,
                       {"the opset version is ", opset.version(), ", but versions start at 1"});
        }
      });
  return imports;
}

void check_header(const ModelProto& model, Findings& findings) {
  const Place root;
  if (!model.has_graph()) {
    findings.error(root.in("graph"),
                   {"the model has no graph; the file may be cut short, or hold a "
                    "tensor or another kind of message"});
  }
  if (model.ir_version() < 1) {
    findings.error(root.in("ir_version"), {"the model has no IR version"});
  } else if (model.ir_version() > IR_VERSION) {
    findings.warning(root.in("ir_version"),
                     {"IR version ", model.ir_version(), " is newer than ", int{IR_VERSION},
                      ", the last that this release knows; what it adds is kept but not checked"});
  }
  const bool predates_imports =
      model.ir_version() >= 1 && model.ir_version() < first_version_with_imports;
  if (model.opset_import().empty() && !predates_imports) {
    findings.error(root.in("opset_import"),
                   {"the model imports no opset; the file may be cut short"});
  }
  NameMap<bool> keys;
  for_each_in(root, "metadata_props", model.metadata_props(),
              [&](const StringStringEntryProto& entry, const Place& here) {
                if (!keys.emplace(entry.key(), true).second)
                  findings.warning(here, {"duplicate metadata key ", quoted_name(entry.key())});
              });
}

/// A runtime can infer an output's type, but not an input's.
void check_interface(const GraphProto& graph, const Place& place, const Scope& scope,
                     Findings& findings) {
  const auto is_untyped = [](const ValueInfoProto& value) {
    const TypeProto& type = value.type();
    if (type.has_tensor_type()) return type.tensor_type().elem_type() == TensorProto::UNDEFINED;
    return type.value_case() == TypeProto::VALUE_NOT_SET && !type.has_unknown_fields();
  };
  for_each_in(place, "input", graph.input(), [&](const ValueInfoProto& input, const Place& here) {
    if (input.name().empty() || !is_untyped(input)) return;
    const bool has_default = scope.values.find(input.name())->second.initializer;
    findings.add(has_default ? Severity::warning : Severity::error, here,
                 {"the input ", quoted_name(input.name()), " has no type"});
  });
  for_each_in(
      place, "output", graph.output(), [&](const ValueInfoProto& output, const Place& here) {
        if (is_untyped(output))
          findings.warning(here, {"the output ", quoted_name(output.name()), " has no type"});
      });
}

void check_calls(Repeated<FunctionProto> functions, Findings& findings) {
  using Identity = std::tuple<std::string_view, std::string_view, std::string_view>;
  const Place root;
  std::map<Identity, std::size_t> numbers;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const FunctionProto& function = functions[i];
    const Identity identity = {function.name(), canonical_domain(function.domain()),
                               function.overload()};
    if (function.name().empty()) {
      findings.error(root.in("functions", i), {"the function has no name"});
    } else if (!numbers.emplace(identity, i).second) {
      findings.error(root.in("functions", i),
                     {"duplicate function: ", quoted_name(function.name()), " is defined twice"});
    }
  }

  std::vector<Dependency> calls;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    walk<NodeProto>(functions[i], [&](const NodeProto& node) {
      const auto called =
          numbers.find({node.op_type(), canonical_domain(node.domain()), node.overload()});
      if (called != numbers.end()) calls.push_back({i, called->second});
    });
  }
  for (const std::size_t i : find_cycles(functions.size(), calls)) {
    findings.error(root.in("functions", i),
                   {"the function ", quoted_name(functions[i].name()),
                    " is recursive: it calls itself, directly or through others"});
  }
}

void check_bodies(const ModelProto& model, const CheckOptions& options, Findings& findings) {
  const Place root;
  Imports imports = read_imports(model.opset_import(), root, findings);
  // Having no imports is one fault, if any, and not one for each node.
  if (model.opset_import().empty()) imports.domains.emplace("", true);
  TensorChecker tensors(findings, options, model.ir_version() > IR_VERSION);
  GraphChecker graphs(findings, tensors, imports);

  Scope main_scope;
  if (model.has_graph()) {
    graphs.check_graph(model.graph(), root.in("graph"), main_scope);
    check_interface(model.graph(), root.in("graph"), main_scope, findings);
  }
  // A training algorithm continues the main graph.
  for_each_in(root, "training_info", model.training_info(),
              [&](const TrainingInfoProto& info, const Place& here) {
                Scope initialization;
                Scope algorithm(&main_scope);
                if (info.has_initialization())
                  graphs.check_graph(info.initialization(), here.in("initialization"),
                                     initialization);
                if (info.has_algorithm())
                  graphs.check_graph(info.algorithm(), here.in("algorithm"), algorithm);
              });
  for_each_in(root, "functions", model.functions(),
              [&](const FunctionProto& function, const Place& here) {
                Imports own = read_imports(function.opset_import(), here, findings);
                own.model = &imports;
                GraphChecker(findings, tensors, own).check_function(function, here);
              });
}

}  // namespace
}  // namespace detail

CheckReport check(const ModelProto& model, const CheckOptions& options) {
  detail::Findings findings(options.max_findings);
  if (detail::check_depth(model, options.max_depth, findings)) {
    detail::check_header(model, findings);
    detail::check_bodies(model, options, findings);
    detail::check_calls(model.functions(), findings);
  }
  return std::move(findings.report);
}

}  // namespace onnxwire
