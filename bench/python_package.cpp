// The Python package beside onnx's, on the same scripts.
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "measure.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

/// `weights` with a data file for each tensor, in a folder of its own.
std::vector<std::string> weights_in_data_files(const std::string& folder) {
  const std::string own_folder = folder + "/data-files";
  std::vector<std::string> files = {own_folder + "/weights.onnx"};
  if (!std::filesystem::exists(files[0])) {
    std::filesystem::create_directories(own_folder);
    const std::string whole = workload(folder, "weights");
    in_child([&] {
      save(*load(whole).value(), files[0], {.placement = DataPlacement::external, .shard_size = 1})
          .value();
      return std::vector<double>();
    });
  }
  for (const auto& entry : std::filesystem::directory_iterator(own_folder)) {
    if (entry.path().extension() != ".onnx") files.push_back(entry.path().string());
  }
  return files;
}

/// The first of `files` is the model.
void compare_job(const Setting& setting, const char* label, const std::string& job,
                 const std::vector<std::string>& files) {
  constexpr const char* script = "python_package.py";
  constexpr const char* packages[] = {"onnxwire", "onnx"};
  const std::string& path = files[0];
  const std::string scratch = setting.folder + "/scratch.onnx";
  const auto start_afresh = [&] {
    std::filesystem::remove(scratch);
    for (const std::string& file : files) load_into_page_cache(file);
  };

  std::vector<double> times[2];
  for (std::size_t turn = 0; turn < 14; ++turn) {
    start_afresh();
    times[turn % 2].push_back(
        python_figure(setting, script, {packages[turn % 2], job, path, scratch}));
  }
  std::printf("| %s | %.1f | %.0f | %.1fx |", label, median(times[0]), median(times[1]),
              median(times[1]) / median(times[0]));
  for (const char* package : packages) {
    start_afresh();
    const Cost cost = run_program({setting.reference + "/bin/python",
                                   setting.scripts + "/" + script, package, job, path, scratch});
    std::printf(" %.0f |", cost.megabytes);
  }
  std::printf("\n");
  std::filesystem::remove(scratch);
}

void measure_rewriting_weights(const Setting& setting) {
  const std::string scratch = setting.folder + "/scratch";
  std::filesystem::create_directories(scratch);
  const double megabytes = python_figure(
      setting, "python_package.py",
      {"onnxwire", "transpose", workload(scratch, "weights-5gb"), scratch + "/m.onnx"});
  std::printf("\nTransposing each weight of 5 GB, and saving, peaks at %.0f private MB.\n",
              megabytes);
  std::filesystem::remove_all(scratch);
}

}  // namespace

void compare_python_packages(const Setting& setting) {
  const char* environment = std::getenv("ONNXWIRE_PYTHON_ENVIRONMENT");
  require(environment != nullptr, "finding the Python package, which bench/run installs");
  Setting with_package = setting;
  with_package.reference = environment;
  std::printf(
      "\n| in Python | onnxwire, ms | onnx, ms | lead | onnxwire, peak MB | onnx, peak MB |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: |\n");
  const std::string weights = workload(setting.folder, "weights");
  compare_job(with_package, "open `weights`, and get each as an array", "arrays", {weights});
  compare_job(with_package, "the same, from 300 data files", "arrays",
              weights_in_data_files(setting.folder));
  compare_job(with_package, "load `graph`, and read each node's type and inputs", "nodes",
              {workload(setting.folder, "graph")});
  compare_job(with_package, "change the metadata of `weights`, and save", "metadata", {weights});
  measure_rewriting_weights(with_package);
}

}  // namespace onnxwire::bench
