// The parts of the benchmark. Each prints Markdown tables.
#pragma once

#include <string>
#include <vector>

namespace onnxwire::bench {

struct Setting {
  std::string folder;               ///< For the workloads and scratch files.
  std::string command;              ///< The onnxwire command.
  std::vector<std::string> models;  ///< More models to load and serialize.
};

void compare_loading(const Setting& setting);
void measure_mapping_floor(const Setting& setting);
void compare_serializing(const Setting& setting);
void compare_memory(const Setting& setting);
void compare_cold_loading(const Setting& setting);
void measure_large_files(const Setting& setting);
void measure_awkward_shapes(const Setting& setting);

}  // namespace onnxwire::bench
