// The onnxwire command: choosing a subcommand, and the help.
#include <algorithm>
#include <new>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/version.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

std::string synopsis(const Command& command) {
  std::string text(command.name);
  for (const std::string_view operand : command.operands) text.append(" ").append(operand);
  return text;
}

std::string flag_help(const std::vector<Flag>& flags) {
  constexpr std::size_t column = 26;
  std::string text;
  for (const Flag& flag : flags) {
    std::string usage = "  " + std::string(flag.name) + " " + std::string(flag.value);
    if (usage.size() >= column) usage += '\n' + std::string(column, ' ');
    text += pad(usage, column) + std::string(flag.help) + "\n";
  }
  return text;
}

constexpr std::string_view conventions =
    "\n`-` is standard input or output. Sizes may be written as 64, 4K or 1.5GiB, in powers of "
    "1024.\n"
    "Exit status: 0 fine; 1 bad file, failed write, or (diff) different; 2 bad usage.\n";

std::string command_help(const Command& command) {
  std::string text = "Usage: onnxwire " + synopsis(command) + " [OPTIONS]\n\n" +
                     std::string(command.summary) + ".\n\nOptions:\n" + flag_help(command.flags) +
                     "\nOptions for reading:\n" + flag_help(loading_flags()) + "\nExamples:\n";
  for (const std::string_view example : command.examples)
    text += "  onnxwire " + std::string(example) + "\n";
  return text += conventions;
}

std::string general_help(const std::vector<Command>& commands) {
  std::string text =
      "Usage: onnxwire COMMAND ... [OPTIONS]\n\nInspect, check, edit and rewrite ONNX "
      "files.\n\nCommands:\n";
  for (const Command& command : commands)
    text += "  " + pad(synopsis(command), 18) + std::string(command.summary) + "\n";
  text += "\nExamples:\n";
  for (const Command& command : commands)
    text += "  onnxwire " + std::string(command.examples[0]) + "\n";
  text +=
      "\n`onnxwire COMMAND --help` lists a command's options; `onnxwire --version` gives the "
      "version.\n";
  return text += conventions;
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

Status run(const std::vector<std::string>& words) {
  const std::vector<Command> commands = {info_command(),    print_command(),   check_command(),
                                         shapes_command(),  tensors_command(), tensor_command(),
                                         diff_command(),    repack_command(),  edit_command(),
                                         extract_command(), merge_command()};
  if (words.empty()) {
    print_to_errors(general_help(commands));
    return Status::bad_usage;
  }
  if (words[0] == "--version") {
    print("onnxwire " + std::string(library_version) + "\n");
    return Status::success;
  }

  const bool help_first = words[0] == "help" || asks_for_help(words[0]);
  const std::string& name = help_first ? words.back() : words[0];
  const auto command = std::find_if(commands.begin(), commands.end(),
                                    [&](const Command& c) { return c.name == name; });
  if (command == commands.end() && !help_first) {
    NearMisses misses(name);
    for (const Command& known : commands) misses.consider(known.name);
    return fail_usage(usage_error("unknown command " + quote(name) + misses.advice()));
  }
  if (help_first ||
      std::any_of(words.begin(), std::find(words.begin(), words.end(), "--"), asks_for_help)) {
    print(command == commands.end() ? general_help(commands) : command_help(*command));
    return Status::success;
  }

  const Result<Arguments> arguments = Arguments::parse(*command, std::span(words).subspan(1));
  if (!arguments) {
    fail(arguments.error());
    print_to_errors("Usage: onnxwire " + synopsis(*command) + " [OPTIONS]; try `onnxwire " + name +
                    " --help`.\n");
    return Status::bad_usage;
  }
  return command->run(*arguments);
}

}  // namespace
}  // namespace onnxwire::cli

int main(int argc, char** argv) {
  namespace cli = onnxwire::cli;
  try {
    return static_cast<int>(cli::finish(cli::run(cli::start_up(argc, argv))));
  } catch (const std::bad_alloc&) {
    cli::print_to_errors("onnxwire: out of memory\n");
    return static_cast<int>(cli::Status::failure);
  }
}
