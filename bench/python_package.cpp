// The Python package beside onnx's, on the same scripts.
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "measure.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

void compare_job(const Setting& setting, const char* label, const std::string& job,
                 const std::string& model) {
  constexpr const char* script = "python_package.py";
  constexpr const char* packages[] = {"onnxwire", "onnx"};
  const std::string path = workload(setting.folder, model);
  const std::string scratch = setting.folder + "/scratch.onnx";
  const auto start_afresh = [&] {
    std::filesystem::remove(scratch);
    load_into_page_cache(path);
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

}  // namespace

void compare_python_packages(const Setting& setting) {
  const char* environment = std::getenv("ONNXWIRE_PYTHON_ENVIRONMENT");
  require(environment != nullptr, "finding the Python package, which bench/run installs");
  Setting with_package = setting;
  with_package.reference = environment;
  std::printf(
      "\n| in Python | onnxwire, ms | onnx, ms | lead | onnxwire, peak MB | onnx, peak MB |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: |\n");
  compare_job(with_package, "open `weights`, and get each as an array", "arrays", "weights");
  compare_job(with_package, "load `graph`, and read each node's type and inputs", "nodes", "graph");
  compare_job(with_package, "change the metadata of `weights`, and save", "metadata", "weights");
}

}  // namespace onnxwire::bench
