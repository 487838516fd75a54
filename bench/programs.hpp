// Measuring other programs.
#pragma once

#include <string>
#include <vector>

#include "sections.hpp"

namespace onnxwire::bench {

struct Cost {
  double milliseconds;
  double megabytes;  ///< Peak resident, mapped pages included.
};

/// The program must succeed. Its output is dropped.
Cost run_program(std::vector<std::string> words);

/// The median time of several runs, and the highest peak.
Cost typical_cost(const std::vector<std::string>& words, int runs);

/// A row of a table.
void print_cost(const char* label, Cost cost);

/// The number that one of the benchmark's scripts prints, in the references' Python.
double python_figure(const Setting& setting, const std::string& script,
                     const std::vector<std::string>& arguments);

void print_header_beside_cp(const char* title);

/// Prints the cost of a command that writes into the folder `scratch`, and that of copying `file`
/// there as durably. They take turns, and the folder is removed after each.
void compare_with_cp(const char* label, const std::vector<std::string>& command,
                     const std::string& file, const std::string& scratch);

}  // namespace onnxwire::bench
