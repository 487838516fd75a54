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

/// A row of a table.
void print_cost(const char* label, Cost cost);

/// The number that one of the benchmark's scripts prints, in the references' Python.
double python_figure(const Setting& setting, const std::string& script,
                     const std::vector<std::string>& arguments);

}  // namespace onnxwire::bench
