// The files that operands name, where `-` is standard input or output.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire::cli {

/// The flags that every subcommand takes.
std::vector<Flag> loading_flags();
Result<void> check_loading_flags(const Arguments& arguments);

inline constexpr Flag kind_flag = {
    "--as", "model|graph|node|function|tensor|sparse-tensor|sequence|map|optional|opset",
    "what the input holds (default: model)"};

LoadOptions load_options(const Arguments& arguments);
int max_depth(const Arguments& arguments);

/// Loads `file` as the kind that `--as` names, in the format that `--from` or else its extension
/// names.
Result<Document<Message>> load_message(const Arguments& arguments, const std::string& file);

/// For subcommands without `--as`.
Result<Document<ModelProto>> load_model(const Arguments& arguments, const std::string& file);

/// Fails if the model has no graph, which is how other messages look when read as models.
Result<void> require_graph(const ModelProto& model, const std::string& file);

/// Whether a file that was read as a model, for want of `--as`, looks like a tensor. Some tensors
/// parse as models, and lose their shape that way. If so, it prints a warning.
bool warn_if_tensor(const Message& root, const Arguments& arguments, const std::string& file);

/// What to call `file` in a message.
std::string display_name(const std::string& file);

inline constexpr Flag force_flag = {"--force", "",
                                    "overwrite a file even if another model uses it"};

/// Call it before writing `file`, and stop once `interrupted()`. A pipe leaves nothing to tidy and
/// can keep us waiting for ever, so there an interrupt still ends the process at once.
void catch_interrupts_for(const std::string& file);

/// Gives what `produce` makes to standard output, unless that is a terminal.
Result<void> print_binary(const std::function<Result<void>(const Sink&)>& produce);

/// Replaces `file` safely with what `produce` takes from `source`.
Result<void> export_binary(const Message& source, const std::string& file,
                           const Arguments& arguments,
                           const std::function<Result<void>(const Sink&)>& produce);

/// The files need not exist.
bool are_in_one_folder(const std::string& a, const std::string& b);

/// For the standard library, which takes narrow names on Windows for another encoding.
std::filesystem::path as_path(const std::string& file);

}  // namespace onnxwire::cli
