// onnxwire edit
#include "onnxwire/edit.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "advice.hpp"
#include "checkpoint.hpp"
#include "deploy.hpp"
#include "editing.hpp"
#include "files.hpp"
#include "format.hpp"
#include "narrowing.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/npy.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/try.hpp"
#include "progress_bar.hpp"
#include "sizes.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

/// The model, with an editor that stays open from step to step. Each step then costs what it
/// touches, and not what the whole graph does.
class EditedModel {
 public:
  explicit EditedModel(ModelProto& model) : model_(model) {}

  GraphEditor& graph() { return graph_ ? *graph_ : graph_.emplace(model_); }
  ValueTypes& types() { return types_ ? *types_ : types_.emplace(model_); }

  /// Call it before a step that works on the messages, and at the end.
  Result<void> commit() {
    if (graph_) ONNXWIRE_TRY(graph_->commit());
    graph_.reset();
    types_.reset();
    return {};
  }

 private:
  ModelProto& model_;
  std::optional<GraphEditor> graph_;
  std::optional<ValueTypes> types_;
};

/// What a step works on and with.
struct StepContext {
  EditedModel& edited;
  std::string_view flag;
  const std::string& first;
  const std::string& second;
  std::span<const GivenFlag> earlier, later;  ///< The flags around it.
  const Arguments& arguments;
  const Output& output;
  const ConversionOptions& conversion;

  Result<void> report(const Result<PassReport>& done) const {
    return print_pass_report(flag, done);
  }
};

struct EditStep {
  Flag flag;
  Result<void> (*on_model)(ModelProto& model, const StepContext& step);
  Result<void> (*on_graph)(GraphEditor& graph, const StepContext& step) = nullptr;
};

Result<void> set_tensor_step(ModelProto& model, const StepContext& step) {
  ONNXWIRE_TRY_VALUE(
      const auto& values,
      load_npy(step.second, {.scratch_folder = step.conversion.scratch_folder,
                             .read_into_memory = step.arguments.has("--read-into-memory")}));
  ONNXWIRE_TRY_VALUE(const auto& overflows, set_weight(model, step.first, values, step.conversion));
  for (const auto& [name, count] : overflows) {
    warn(quote(name) + " overflows in " + count_of(count, "value") +
         ", now the largest that the type holds");
  }
  return {};
}

Result<void> store_as_step(ModelProto& model, const StepContext& step) {
  const std::int32_t data_type = np_dtype_to_tensor_dtype(step.first);
  ONNXWIRE_TRY_VALUE(const NarrowingReport& report,
                     store_weights_as(model, data_type, step.conversion));
  print_to_errors(describe_narrowing(report, data_type));
  return {};
}

// Sizes are checked after the last step, as a later one may mend the nodes.

/// Those in a row are set together, as one may name an expression that another would fill in.
Result<void> set_dim_step(ModelProto& model, const StepContext& step) {
  if (!step.earlier.empty() && step.earlier.back().name == "--set-dim") return {};
  std::map<std::string, std::int64_t> sizes;
  ONNXWIRE_TRY_VALUE(sizes[step.first], parse_dimension(step.second));
  for (const GivenFlag& given : step.later) {
    if (given.name != "--set-dim") break;
    ONNXWIRE_TRY_VALUE(const std::int64_t size, parse_dimension(given.second_value));
    if (sizes.emplace(given.value, size).first->second != size)
      return Error(ErrorCode::invalid_argument, quote(given.value) + " is given two sizes");
  }
  return set_dims(model, sizes, {.check = false});
}

Result<void> set_shape_step(ModelProto& model, const StepContext& step) {
  ONNXWIRE_TRY_VALUE(const std::vector<Dim>& dims, parse_shape(step.second));
  return set_shape(model, step.first, dims, {.check = false});
}

void warn_of(const Finding& finding) {
  warn((finding.field_path.empty() ? "" : finding.field_path + ": ") + with_flags(finding));
}

Result<void> set_metadata_step(ModelProto& model, const StepContext& step) {
  set_metadata(model, step.first, step.second);
  return {};
}

/// A fault leaves only what follows from it unknown, so the rest is still worth writing.
Result<void> infer_shapes_step(ModelProto& model, const StepContext& /*step*/) {
  ONNXWIRE_TRY_VALUE(const InferredShapes& shapes, infer_shapes(model, {.max_findings = 5}));
  for (const Finding& finding : shapes.report().findings) warn_of(finding);
  return write_shapes(model, shapes);
}

Result<void> inline_step(ModelProto& model, const StepContext& step) {
  InlineOptions options;
  options.max_memory = step.arguments.size("--max-memory").value_or(options.max_memory);
  return inline_functions(model, options);
}

constexpr EditStep edit_steps[] = {
    {{"--rename", "OLD NEW", "rename a value, everywhere it is seen"},
     nullptr,
     [](GraphEditor& graph, const StepContext& step) {
       return pass::rename_value(graph, step.first, step.second);
     }},
    {{"--add-output", "NAME", "make a value an output"},
     nullptr,
     [](GraphEditor& graph, const StepContext& step) {
       return pass::add_output(graph, step.first, step.edited.types());
     }},
    {{"--remove-output", "NAME", "hide an output; its nodes stay until --prune"},
     nullptr,
     [](GraphEditor& graph, const StepContext& step) {
       return pass::remove_output(graph, step.first);
     }},
    {{"--set-dim", "NAME N", "give every dimension of that name a size"}, set_dim_step},
    {{"--set-shape", "INPUT SHAPE", "declare an input's shape, as in 1,3,height,?"},
     set_shape_step},
    {set_type_flag,
     [](ModelProto& model, const StepContext& step) {
       return set_type(model, step.first, step.second);
     }},
    {{"--infer-shapes", "", "declare every type and shape that can be inferred"},
     infer_shapes_step},
    {{"--set-metadata", "KEY VALUE", "set one entry of the model's metadata"}, set_metadata_step},
    {{"--set-tensor", "NAME FILE.npy", "replace a weight's elements"}, set_tensor_step},
    {set_tensors_flag,
     [](ModelProto& model, const StepContext& step) {
       return set_tensors(model, step.first, step.arguments, step.output, step.conversion);
     }},
    {{"--prune", "", "remove the nodes, weights and functions that no output needs"},
     [](ModelProto& model, const StepContext&) { return prune(model); }},
    {{"--prune-inputs", "", "the same, and the inputs that nothing reads too"},
     [](ModelProto& model, const StepContext&) { return prune(model, {.remove_inputs = true}); }},
    {{"--sort", "", "put each node after those that make its inputs"},
     [](ModelProto& model, const StepContext&) { return sort_nodes(model); }},
    {{"--dedupe", "", "keep one of each set of equal weights"},
     [](ModelProto& model, const StepContext&) { return dedupe_weights(model); }},
    {{"--lift-constants", "", "turn Constant nodes into initializers"},
     [](ModelProto& model, const StepContext&) { return lift_constants(model); }},
    {{"--inline-functions", "", "replace calls of the model's functions by their bodies"},
     inline_step},
    {{"--store-as", "float16|bfloat16", "narrow the FLOAT weights where that is safe"},
     store_as_step},
    {{"--simplify", "", "fold constants and shape arithmetic, and remove what does nothing"},
     [](ModelProto& model, const StepContext& step) {
       return step.report(simplify(model, step.conversion));
     }},
    {{"--compute-in", "float16|bfloat16", "narrow the weights and the computation"},
     [](ModelProto& model, const StepContext& step) {
       return step.report(compute_in(model, np_dtype_to_tensor_dtype(step.first),
                                     precision_options(step.arguments, step.conversion)));
     }},
    {{"--set-opset", "VERSION", "convert the nodes to this opset, up or down"},
     [](ModelProto& model, const StepContext& step) {
       return step.report(set_opset(model, parse_dimension(step.first).value()));
     }},
    {{"--set-ir-version", "VERSION", "convert the model to this IR version, up or down"},
     [](ModelProto& model, const StepContext& step) {
       return step.report(set_ir_version(model, parse_dimension(step.first).value()));
     }},
    {{"--set-batch", "SIZE-OR-NAME", "change the batch, and the constants that hold it"},
     [](ModelProto& model, const StepContext& step) {
       return step.report(set_batch(model, parse_batch(step.first).value()));
     }},
    {{"--freeze-weights", "", "take the initializers off the list of inputs"},
     [](ModelProto& model, const StepContext& step) { return step.report(freeze_weights(model)); }},
};

const EditStep* find_step(const GivenFlag& given) {
  const auto* step = std::find_if(std::begin(edit_steps), std::end(edit_steps),
                                  [&](const EditStep& one) { return one.flag.name == given.name; });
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
    if (given.name == "--set-type") ONNXWIRE_TRY(about_step(parse_type(given.second_value)));
  }
  ONNXWIRE_TRY(check_deploy_flags(arguments));
  return check_checkpoint_flags(arguments);
}

Result<void> apply_steps(ModelProto& model, const Arguments& arguments, const Output& output) {
  ProgressBar bar;
  const auto show_progress = [&](std::uint64_t done, std::uint64_t total) {
    bar.show(done, total);
    return true;
  };
  const ConversionOptions conversion = {
      arguments.has("--saturate") ? Overflow::saturate : Overflow::standard,
      output.scratch_folder(), show_progress};
  EditedModel edited(model);
  const std::span<const GivenFlag> flags = arguments.flags();
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const EditStep* step = find_step(flags[i]);
    if (step == nullptr) continue;
    const StepContext context = {
        edited,         flags[i].name,        flags[i].value, flags[i].second_value,
        flags.first(i), flags.subspan(i + 1), arguments,      output,
        conversion};
    if (step->on_model != nullptr) ONNXWIRE_TRY(edited.commit());
    const Result<void> applied = step->on_model != nullptr
                                     ? step->on_model(model, context)
                                     : step->on_graph(edited.graph(), context);
    if (!applied) return about(flags[i].name, applied.error());
  }
  return edited.commit();
}

Status run_steps(const Arguments& arguments) {
  if (const Result<void> checked = check_steps(arguments); !checked)
    return fail_usage(checked.error());
  const bool sets_sizes =
      arguments.has("--set-dim") || arguments.has("--set-shape") || arguments.has("--set-tensor");
  const SizeOptions sizes = {sets_sizes && !arguments.has("--no-size-check"), warn_of};
  return edit_and_write(arguments, [&](ModelProto& model, const Output& output) {
    return check_sizes_after(
        model, [&] { return apply_steps(model, arguments, output); }, sizes);
  });
}

}  // namespace

Command edit_command() {
  std::vector<Flag> flags;
  for (const EditStep& step : edit_steps) flags.push_back(step.flag);
  flags.push_back(
      {"--saturate", "", "with --set-tensor, store a value that overflows as the type's largest"});
  flags.push_back({"--no-size-check", "", "accept new sizes that the nodes do not suit"});
  return {"edit",
          {"IN", "OUT"},
          "Change a model, by the steps given as options, in their order",
          with_storage_flags(with_checkpoint_flags(with_precision_flags(std::move(flags)))),
          {"edit model.onnx fixed.onnx --set-dim batch 1 --rename input.1 image",
           "edit model.onnx small.onnx --remove-output aux --prune --dedupe --store-as float16",
           "edit model.onnx ready.onnx --simplify --compute-in float16 --set-opset 17",
           "edit model.onnx tuned.onnx --set-tensor head.weight weight.npy"},
          run_steps};
}

}  // namespace onnxwire::cli
