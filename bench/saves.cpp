// Saves of 5 GB: beside a copy on the benchmark's own disk, and on XFS, which shares blocks.
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "measure.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void compare_saves_with_cp(const Setting& setting, const std::string& folder) {
  const std::string single = workload(folder, "weights-5gb"), sharded = folder + "/sharded.onnx";
  const std::string scratch = folder + "/out", out = scratch + "/m.onnx";
  run_program(
      {setting.command, "repack", single, sharded, "--external", "w.data", "--shard-size", "1G"});
  const auto print_row = [&](const char* label, Words words) {
    words.insert(words.begin(), setting.command);
    compare_with_cp(label, words, single, scratch);
  };
  print_header_beside_cp("5 GB");
  print_row("`edit --set-metadata`",
            {"edit", single, out, "--allow-over-2gib", "--set-metadata", "a", "b"});
  print_row("to shards", {"repack", single, out, "--external", "w", "--shard-size", "1G"});
  print_row("from shards", {"repack", sharded, out, "--inline", "--allow-over-2gib"});
  print_row("to safetensors", {"repack", single, out, "--external", "w.safetensors"});
  print_row("`edit --store-as float16`",
            {"edit", single, out, "--allow-over-2gib", "--store-as", "float16"});
}

void measure_saves_on_xfs(const Setting& setting, const std::string& folder) {
  const std::string disk = folder + "/disk", xfs = folder + "/xfs";
  const std::string aligned = xfs + "/aligned.onnx", split = xfs + "/split/m.onnx";
  const std::string scratch = xfs + "/out", out = scratch + "/m.onnx";
  run_program({"truncate", "--size=16G", disk});
  run_program({"mkfs.xfs", disk});
  fs::create_directories(xfs);
  run_program({"mount", "-o", "loop", disk, xfs});
  fs::create_directories(xfs + "/split");
  run_program({setting.command, "repack", workload(folder, "weights-5gb"), aligned, "--align",
               "4096", "--allow-over-2gib"});
  run_program({setting.command, "repack", aligned, split, "--external", "w"});

  const auto print_row = [&](const char* label, Words words) {
    words.insert(words.begin(), setting.command);
    std::vector<double> times, room;
    for (int run = 0; run < 5; ++run) {
      fs::remove_all(scratch);
      fs::create_directories(scratch);
      ::sync();
      const auto before = static_cast<double>(fs::space(xfs).free);
      times.push_back(run_program(words).milliseconds);
      room.push_back(before - static_cast<double>(fs::space(xfs).free));
    }
    std::printf("| %s | %.0f | %.2f |\n", label, median(times),
                100 * median(room) / static_cast<double>(fs::file_size(aligned)));
  };
  std::printf("\n| 5 GB on XFS, aligned | ms | %% more disk |\n| --- | ---: | ---: |\n");
  const std::string name(5000, 'x');
  print_row("`edit --set-metadata`",
            {"edit", aligned, out, "--allow-over-2gib", "--set-metadata", "a", "b"});
  print_row("`edit --rename`, which shifts all weights",
            {"edit", aligned, out, "--allow-over-2gib", "--rename", "x", name});
  print_row("to a data file", {"repack", aligned, out, "--external", "w"});
  print_row("to another folder", {"repack", split, out});
  print_row("over its own data file, by way of an interim copy",
            {"repack", split, split, "--external", "w"});
  print_row("back into one file",
            {"repack", split, out, "--inline", "--align", "4096", "--allow-over-2gib"});
  run_program({"cmp", aligned, out});
  run_program({"umount", xfs});
}

}  // namespace

void compare_saves(const Setting& setting) {
  const std::string folder = setting.folder + "/scratch";
  fs::create_directories(folder);
  compare_saves_with_cp(setting, folder);
  fs::remove_all(folder);
}

void measure_shared_blocks(const Setting& setting) {
  if (::geteuid() != 0) {
    std::printf("\nOnly root can mount XFS, so that is not measured.\n");
    return;
  }
  const std::string folder = setting.folder + "/scratch";
  fs::create_directories(folder);
  measure_saves_on_xfs(setting, folder);
  fs::remove_all(folder);
}

}  // namespace onnxwire::bench
