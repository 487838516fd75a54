// The process's surroundings: its arguments, standard streams and signals.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::cli {

/// Makes the standard streams binary and UTF-8, and returns the arguments after the program's name.
std::vector<std::string> start_up(int argc, char** argv);

bool is_terminal(std::FILE* stream);

/// Writes to standard output. It is a Sink: false once writing has failed.
bool print(std::string_view text);
void print_to_errors(std::string_view text);

/// Shows a line on standard error, which the next one replaces. Anything else that is printed there
/// wipes it first, as an empty one does.
void show_status(std::string_view line);
void warn(std::string_view text);

/// Flushes standard output. If any write to it failed, says so and returns a failure. After an
/// interrupt, it ends the process by that signal.
Status finish(Status status);

// These print the error and return the status for it.
Status fail(const Error& error);
Status fail_usage(const Error& error);

/// From now on an interrupt only makes `interrupted` true, so that a save can tidy up. A second one
/// ends the process.
void catch_interrupts();
bool interrupted();

}  // namespace onnxwire::cli
