// The parts of the benchmark. Each prints Markdown tables.
#pragma once

#include <string>
#include <vector>

namespace onnxwire::bench {

struct Setting {
  std::string folder;               ///< For the workloads and scratch files.
  std::string command;              ///< The onnxwire command.
  std::string reference;            ///< The environment that has the onnx package and its Python.
  std::string scripts;              ///< The folder of the Python scripts.
  std::vector<std::string> models;  ///< Those that the user named one by one.
  std::vector<std::string> model_folders;
};

/// The .onnx files in `folder` and below it, sorted.
std::vector<std::string> models_in(const std::string& folder, std::size_t least_size = 1);

void compare_named_models(const Setting& setting);
void compare_light_models(const Setting& setting);
void compare_shipped_models(const Setting& setting);
void compare_converting(const Setting& setting);
void compare_loading(const Setting& setting);
void measure_mapping_floor(const Setting& setting);
void compare_serializing(const Setting& setting);
void compare_memory(const Setting& setting);
void compare_cold_loading(const Setting& setting);
void compare_stand_in(const Setting& setting);
void compare_shape_inference(const Setting& setting);
void measure_large_files(const Setting& setting);
void compare_saves(const Setting& setting);
void measure_shared_blocks(const Setting& setting);
void compare_formats(const Setting& setting);
void compare_python_packages(const Setting& setting);
void measure_graph_edits(const Setting& setting);
void measure_rewrites(const Setting& setting);
void measure_large_edits(const Setting& setting);
void measure_passes(const Setting& setting);
void measure_large_passes(const Setting& setting);
void measure_awkward_shapes(const Setting& setting);

}  // namespace onnxwire::bench
