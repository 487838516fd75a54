// Time and peak memory of the command on files of several gigabytes.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "measure.hpp"
#include "onnxwire/onnxwire.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

/// Passes every weight through a staging buffer, in a new process.
Cost streaming_cost(const std::string& path) {
  const std::vector<double> figures = in_child([&] {
    std::vector<char> staging(4 << 20);
    const double milliseconds = milliseconds_for([&] {
      const auto model = load(path).value();
      for (const TensorProto& tensor : model->graph().initializer()) {
        const TensorView view = view_tensor(tensor).value();
        for (std::uint64_t done = 0; done < view.byte_size(); done += staging.size()) {
          const auto part = std::min<std::uint64_t>(staging.size(), view.byte_size() - done);
          view.read_bytes(done, staging.data(), part).value();
        }
      }
    });
    return std::vector{milliseconds, peak_resident_megabytes()};
  });
  return {figures[0], figures[1]};
}

}  // namespace

void measure_large_files(const Setting& setting) {
  const std::string& command = setting.command;
  const std::string scratch = setting.folder + "/scratch";
  const std::string weights = workload(setting.folder, "weights");
  load_into_page_cache(weights);

  print_header_beside_cp("1.5 GB");
  compare_with_cp("`repack`", {command, "repack", weights, scratch + "/copy.onnx"}, weights,
                  scratch);

  std::printf("\n| command | ms | peak resident MB |\n| --- | ---: | ---: |\n");
  print_cost("`info` on weights", run_program({command, "info", weights}));
  print_cost("weights through a buffer of 4 MiB", streaming_cost(weights));
  std::filesystem::create_directories(scratch);

  const std::string single = workload(scratch, "weights-5gb");
  load_into_page_cache(single);
  const std::string sharded = scratch + "/sharded.onnx";
  const std::string again = scratch + "/again.onnx";
  print_cost("5 GB, single file to 1 GiB shards",
             run_program({command, "repack", single, sharded, "--external", "w.data",
                          "--shard-size", "1G"}));
  print_cost("5 GB, shards through a buffer of 4 MiB", streaming_cost(sharded));
  print_cost("5 GB, shards to single file",
             run_program({command, "repack", sharded, again, "--inline", "--allow-over-2gib"}));
  print_cost("5 GB, `diff` of single file and shards",
             run_program({command, "diff", single, sharded}));
  run_program({"cmp", single, again});
  std::printf("\nThe 5 GB file came back byte for byte.\n");
  std::filesystem::remove_all(scratch);
}

}  // namespace onnxwire::bench
