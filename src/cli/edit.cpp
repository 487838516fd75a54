// onnxwire edit
#include "onnxwire/edit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "checkpoint.hpp"
#include "editing.hpp"
#include "files.hpp"
#include "format.hpp"
#include "narrowing.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/npy.hpp"
#include "onnxwire/shapes.hpp"
#include "sizes.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

/// What a step works on and with.
struct StepContext {
  ModelProto& model;
  const std::string& first;
  const std::string& second;
  std::span<const GivenFlag> run;  ///< It, and the like steps that it does too.
  const Arguments& arguments;
  const Output& output;
  const ConversionOptions& conversion;
};

struct Step {
  Flag flag;
  Result<void> (*apply)(const StepContext& step);
};

Result<void> rename_step(const StepContext& step) {
  std::vector<NameChange> changes;
  for (const GivenFlag& given : step.run) changes.push_back({given.value, given.second_value});
  return rename_values(step.model, changes);
}

std::vector<std::string> names_in(const StepContext& step) {
  std::vector<std::string> names;
  for (const GivenFlag& given : step.run) names.push_back(given.value);
  return names;
}

Result<void> set_tensor_step(const StepContext& step) {
  ONNXWIRE_TRY_VALUE(
      const auto& values,
      load_npy(step.second, {.scratch_folder = step.conversion.scratch_folder,
                             .read_into_memory = step.arguments.has("--read-into-memory")}));
  ONNXWIRE_TRY_VALUE(const auto& overflows,
                     set_weight(step.model, step.first, values, step.conversion));
  for (const auto& [name, count] : overflows) {
    warn(quote(name) + " overflows in " + count_of(count, "value") +
         ", now the largest that the type holds");
  }
  return {};
}

Result<void> store_as_step(const StepContext& step) {
  const std::int32_t data_type = np_dtype_to_tensor_dtype(step.first);
  ONNXWIRE_TRY_VALUE(const NarrowingReport& report,
                     store_weights_as(step.model, data_type, step.conversion));
  print_to_errors(describe_narrowing(report, data_type));
  return {};
}

// Sizes are checked after the last step, as a later one may mend the nodes.

Result<void> set_dim_step(const StepContext& step) {
  std::map<std::string, std::int64_t> sizes;
  for (const GivenFlag& given : step.run) {
    ONNXWIRE_TRY_VALUE(sizes[given.value], parse_dimension(given.second_value));
  }
  return set_dims(step.model, sizes, {.check = false});
}

Result<void> set_shape_step(const StepContext& step) {
  ONNXWIRE_TRY_VALUE(const std::vector<Dim>& dims, parse_shape(step.second));
  return set_shape(step.model, step.first, dims, {.check = false});
}

void warn_of(const Finding& finding) {
  warn(finding.field_path.empty() ? finding.message : finding.field_path + ": " + finding.message);
}

Result<void> set_metadata_step(const StepContext& step) {
  set_metadata(step.model, step.first, step.second);
  return {};
}

/// A fault leaves only what follows from it unknown, so the rest is still worth writing.
Result<void> infer_shapes_step(const StepContext& step) {
  ONNXWIRE_TRY_VALUE(const InferredShapes& shapes, infer_shapes(step.model, {.max_findings = 5}));
  for (const Finding& finding : shapes.report().findings) warn_of(finding);
  return write_shapes(step.model, shapes);
}

Result<void> inline_step(const StepContext& step) {
  InlineOptions options;
  options.max_memory = step.arguments.size("--max-memory").value_or(options.max_memory);
  return inline_functions(step.model, options);
}

constexpr Step edit_steps[] = {
    {{"--rename", "OLD NEW", "rename a value, everywhere it is seen"}, rename_step},
    {{"--add-output", "NAME", "make a value an output"},
     [](const StepContext& step) { return add_outputs(step.model, names_in(step)); }},
    {{"--remove-output", "NAME", "hide an output; its nodes stay until --prune"},
     [](const StepContext& step) { return remove_outputs(step.model, names_in(step)); }},
    {{"--set-dim", "NAME N", "give every dimension of that name a size"}, set_dim_step},
    {{"--set-shape", "INPUT SHAPE", "declare an input's shape, as in 1,3,height,?"},
     set_shape_step},
    {{"--infer-shapes", "", "declare every type and shape that can be inferred"},
     infer_shapes_step},
    {{"--set-metadata", "KEY VALUE", "set one entry of the model's metadata"}, set_metadata_step},
    {{"--set-tensor", "NAME FILE.npy", "replace a weight's elements"}, set_tensor_step},
    {set_tensors_flag,
     [](const StepContext& step) {
       return set_tensors(step.model, step.first, step.arguments, step.output);
     }},
    {{"--prune", "", "remove the nodes, weights and functions that no output needs"},
     [](const StepContext& step) { return prune(step.model); }},
    {{"--prune-inputs", "", "the same, and the inputs that nothing reads too"},
     [](const StepContext& step) { return prune(step.model, {.remove_inputs = true}); }},
    {{"--sort", "", "put each node after those that make its inputs"},
     [](const StepContext& step) { return sort_nodes(step.model); }},
    {{"--dedupe", "", "keep one of each set of equal weights"},
     [](const StepContext& step) { return dedupe_weights(step.model); }},
    {{"--lift-constants", "", "turn Constant nodes into initializers"},
     [](const StepContext& step) { return lift_constants(step.model); }},
    {{"--inline-functions", "", "replace calls of the model's functions by their bodies"},
     inline_step},
    {{"--store-as", "float16|bfloat16", "narrow the FLOAT weights that bear it"}, store_as_step},
};

const Step* find_step(const GivenFlag& given) {
  const auto* step = std::find_if(std::begin(edit_steps), std::end(edit_steps),
                                  [&](const Step& one) { return one.flag.name == given.name; });
  return step == std::end(edit_steps) ? nullptr : step;
}

/// Finds what is mistyped before any file is read.
Result<void> check_steps(const Arguments& arguments) {
  if (std::none_of(arguments.flags().begin(), arguments.flags().end(), find_step)) {
    return usage_error(
        "edit needs at least one step, such as --prune; `onnxwire edit --help` lists them");
  }
  for (const GivenFlag& given : arguments.flags()) {
    const auto about_step = [&](const auto& parsed) -> Result<void> {
      if (parsed) return {};
      return usage_error(std::string(given.name) + ": " + std::string(parsed.error().cause()));
    };
    if (given.name == "--set-dim") ONNXWIRE_TRY(about_step(parse_dimension(given.second_value)));
    if (given.name == "--set-shape") ONNXWIRE_TRY(about_step(parse_shape(given.second_value)));
  }
  return check_checkpoint_flags(arguments);
}

/// How many steps from the first on do the same in one call as one after another. Each call reads
/// the whole graph, so thousands of them would take minutes.
std::size_t count_joinable(std::span<const GivenFlag> flags) {
  const std::string_view kind = flags[0].name;
  std::set<std::string_view> names;
  const auto joins = [&](const GivenFlag& given) {
    if (given.name != kind) return false;
    if (kind == "--remove-output" || kind == "--set-dim") return names.insert(given.value).second;
    if (kind != "--rename") return kind == "--add-output";
    return names.insert(given.value).second && names.insert(given.second_value).second;
  };
  std::size_t count = 0;
  while (count < flags.size() && joins(flags[count])) ++count;
  return std::max<std::size_t>(count, 1);
}

Result<void> apply_steps(ModelProto& model, const Arguments& arguments, const Output& output) {
  const ConversionOptions conversion = {
      arguments.has("--saturate") ? Overflow::saturate : Overflow::standard,
      output.scratch_folder()};
  for (std::span<const GivenFlag> rest = arguments.flags(); !rest.empty();) {
    const std::span<const GivenFlag> run = rest.first(count_joinable(rest));
    rest = rest.subspan(run.size());
    const Step* step = find_step(run[0]);
    if (step == nullptr) continue;
    const Result<void> applied =
        step->apply({model, run[0].value, run[0].second_value, run, arguments, output, conversion});
    if (applied) continue;
    return Error(applied.error().code(),
                 std::string(run[0].name) + ": " + applied.error().message());
  }
  return {};
}

Status run_steps(const Arguments& arguments) {
  if (const Result<void> checked = check_steps(arguments); !checked)
    return fail_usage(checked.error());
  const bool sets_sizes = arguments.has("--set-dim") || arguments.has("--set-shape");
  const SizeOptions sizes = {sets_sizes && !arguments.has("--no-size-check"), warn_of};
  return edit_and_write(arguments, [&](ModelProto& model, const Output& output) {
    return check_sizes_after(
        model, [&] { return apply_steps(model, arguments, output); }, sizes);
  });
}

}  // namespace

Command edit_command() {
  std::vector<Flag> flags;
  for (const Step& step : edit_steps) flags.push_back(step.flag);
  flags.push_back(
      {"--saturate", "", "with --set-tensor, store a value that overflows as the type's largest"});
  flags.push_back({"--no-size-check", "", "accept new sizes that the nodes do not suit"});
  return {"edit",
          {"IN", "OUT"},
          "Change a model, by the steps given as options, in their order",
          with_storage_flags(with_checkpoint_flags(std::move(flags))),
          {"edit model.onnx fixed.onnx --set-dim batch 1 --rename input.1 image",
           "edit model.onnx small.onnx --remove-output aux --prune --dedupe --store-as float16",
           "edit model.onnx tuned.onnx --set-tensor head.weight weight.npy"},
          run_steps};
}

}  // namespace onnxwire::cli
