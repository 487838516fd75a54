// What a subcommand is.
#pragma once

#include <string_view>
#include <vector>

namespace onnxwire::cli {

class Arguments;

enum class Status { success = 0, failure = 1, bad_usage = 2 };

struct Flag {
  std::string_view name;
  /// Empty for a switch. Otherwise the value's name in the help, which also says what is valid:
  /// BYTES and N are sizes, `a|b` is a choice in lower case, and anything else is free. Two names,
  /// as in "OLD NEW", take two words, which the command checks.
  std::string_view value;
  std::string_view help;
};

struct Command {
  std::string_view name;
  std::vector<std::string_view> operands;
  std::string_view summary;
  std::vector<Flag> flags;  ///< Besides `loading_flags()`, which all take.
  std::vector<std::string_view> examples;
  Status (*run)(const Arguments& arguments);
};

Command check_command();
Command diff_command();
Command edit_command();
Command extract_command();
Command info_command();
Command merge_command();
Command print_command();
Command repack_command();
Command shapes_command();
Command tensor_command();
Command tensors_command();

}  // namespace onnxwire::cli
