// What the commands that change a model have in common.
#pragma once

#include <functional>
#include <string>

#include "arguments.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/schema/model.hpp"
#include "output.hpp"

namespace onnxwire::cli {

/// A whole model, whose names can be read in any order without its weights becoming resident.
Result<Document<ModelProto>> load_for_names(const Arguments& arguments, const std::string& file);

inline constexpr Flag set_type_flag = {
    "--set-type", "NAME TYPE", "declare a type that cannot be inferred, as in FLOAT[batch,3]"};

Result<void> set_type(ModelProto& model, const std::string& name, const std::string& type);

/// Loads the first operand, applies `edit`, and writes the last operand.
Status edit_and_write(const Arguments& arguments,
                      const std::function<Result<void>(ModelProto&, const Output&)>& edit);

}  // namespace onnxwire::cli
