#include "editing.hpp"

#include "files.hpp"
#include "onnxwire/detail/detach_names.hpp"
#include "onnxwire/detail/try.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {

Result<Document<ModelProto>> load_for_names(const Arguments& arguments, const std::string& file) {
  ONNXWIRE_TRY_VALUE(Document<ModelProto> model, load_model(arguments, file));
  ONNXWIRE_TRY(require_graph(model, file));
  detail::detach_names(model);
  return model;
}

Status edit_and_write(const Arguments& arguments,
                      const std::function<Result<void>(ModelProto&, const Output&)>& edit) {
  const Result<Output> output = Output::from(arguments);
  if (!output) return fail_usage(output.error());
  const auto run = [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(Document<ModelProto> model, load_for_names(arguments, arguments.operand(0)));
    const bool had_outputs = !model->graph().output().empty();
    ONNXWIRE_TRY(edit(model, *output));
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
