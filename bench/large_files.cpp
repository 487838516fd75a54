// Time and peak memory of the command on files of several gigabytes.
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "measure.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

void compare_with_cp(const Setting& setting, const std::string& weights, const std::string& out) {
  std::vector<double> times[2];
  double peaks[2] = {};
  for (std::size_t turn = 0; turn < 10; ++turn) {
    const Cost cost =
        turn % 2 == 0
            ? run_program({setting.command, "repack", weights, out})
            : run_program({"sh", "-c", R"(cp --reflink=never "$0" "$1" && sync "$1" "${1%/*}")",
                           weights, out});
    times[turn % 2].push_back(cost.milliseconds);
    peaks[turn % 2] = std::max(peaks[turn % 2], cost.megabytes);
    std::filesystem::remove(out);
    ::sync();
  }
  print_cost("`repack` weights to a new file", {median(times[0]), peaks[0]});
  print_cost("`cp` and `sync` weights", {median(times[1]), peaks[1]});
}

}  // namespace

void measure_large_files(const Setting& setting) {
  const std::string& command = setting.command;
  const std::string scratch = setting.folder + "/scratch";
  const std::string weights = workload(setting.folder, "weights");
  std::filesystem::create_directories(scratch);
  load_into_page_cache(weights);

  std::printf("\n| command | ms | peak resident MB |\n| --- | ---: | ---: |\n");
  print_cost("`info` on weights", run_program({command, "info", weights}));
  compare_with_cp(setting, weights, scratch + "/copy.onnx");

  const std::string single = workload(scratch, "weights-5gb");
  load_into_page_cache(single);
  const std::string sharded = scratch + "/sharded.onnx";
  const std::string again = scratch + "/again.onnx";
  print_cost("5 GB, single file to 1 GiB shards",
             run_program({command, "repack", single, sharded, "--external", "w.data",
                          "--shard-size", "1G"}));
  print_cost("5 GB, shards to single file",
             run_program({command, "repack", sharded, again, "--inline", "--allow-over-2gib"}));
  print_cost("5 GB, `diff` of single file and shards",
             run_program({command, "diff", single, sharded}));
  run_program({"cmp", single, again});
  std::printf("\nThe 5 GB file came back byte for byte.\n");
  std::filesystem::remove_all(scratch);
}

}  // namespace onnxwire::bench
