#include "editing.hpp"

#include <set>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/detach_names.hpp"
#include "onnxwire/edit/interface.hpp"
#include "onnxwire/try.hpp"
#include "sizes.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

/// The inputs and outputs of unknown rank. Runtimes take them, but onnx's checker does not.
std::set<std::string_view> find_shapeless(const GraphProto& graph) {
  std::set<std::string_view> names;
  for (const auto& side : {graph.input(), graph.output()}) {
    for (const ValueInfoProto& value : side) {
      if (value.type().has_tensor_type() && !value.type().tensor_type().has_shape())
        names.insert(value.name());
    }
  }
  return names;
}

}  // namespace

Result<Document<ModelProto>> load_for_names(const Arguments& arguments, const std::string& file) {
  ONNXWIRE_TRY_VALUE(Document<ModelProto> model, load_model(arguments, file));
  ONNXWIRE_TRY(require_graph(model, file));
  detach_names(model);
  return model;
}

Result<void> set_type(ModelProto& model, const std::string& name, const std::string& type) {
  ONNXWIRE_TRY_VALUE(const Document<TypeProto>& parsed, parse_type(type));
  return declare_type(model, name, parsed);
}

Status edit_and_write(const Arguments& arguments,
                      const std::function<Result<void>(ModelProto&, const Output&)>& edit) {
  Result<Output> output = Output::from(arguments);
  if (!output) return fail_usage(output.error());
  const auto run = [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(Document<ModelProto> model, load_for_names(arguments, arguments.operand(0)));
    output->keep_alignment_of(*model);
    const bool had_outputs = !model->graph().output().empty();
    const std::set<std::string_view> was_shapeless = find_shapeless(model->graph());
    ONNXWIRE_TRY(edit(model, *output));
    for (const std::string_view name : find_shapeless(model->graph())) {
      if (!was_shapeless.contains(name))
        warn("the rank of " + quote(name) +
             " is unknown, which onnx's checker refuses in an input or output");
    }
    if (had_outputs && model->graph().output().empty()) {
      return Error(ErrorCode::invalid_argument,
                   "the model would be left without outputs; add one with --add-output");
    }
    return output->write(model);
  };
  const Result<void> outcome = run();
  return outcome ? Status::success : fail(outcome.error());
}

}  // namespace onnxwire::cli
