// onnxwire extract
#include "editing.hpp"
#include "onnxwire/edit/models.hpp"
#include "onnxwire/error_text.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

Status run_extract(const Arguments& arguments) {
  return edit_and_write(
      arguments, [&](ModelProto& model, const Output& /*output*/) -> Result<void> {
        for (const GivenFlag& given : arguments.flags()) {
          if (given.name != set_type_flag.name) continue;
          const Result<void> declared = set_type(model, given.value, given.second_value);
          if (!declared) return about(given.name, declared.error());
        }
        return extract(model, {.inputs = arguments.values("--input"),
                               .outputs = arguments.values("--output")});
      });
}

}  // namespace

Command extract_command() {
  return {"extract",
          {"IN", "OUT"},
          "Cut out the part of a model that lies between some values",
          with_storage_flags({
              {"--input", "NAME",
               "a value to start from; takes * and ?; repeatable (default: the model's inputs)"},
              {"--output", "NAME", "a value to end at; likewise (default: the model's outputs)"},
              set_type_flag,
          }),
          {"extract model.onnx backbone.onnx --output features",
           "extract model.onnx head.onnx --input features"},
          run_extract};
}

}  // namespace onnxwire::cli
