// The sections that set onnxwire beside its peers.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "contenders.hpp"
#include "measure.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

void print_header(const char* title) {
  std::printf("\n| %s |", title);
  for (const Contender& contender : contenders) std::printf(" %s |", contender.name);
  std::printf(" best peer / onnxwire |\n| --- | ---: | ---: | ---: | ---: | ---: |\n");
}

/// `measure` gives a figure for one contender, where lower is better.
std::vector<double> print_row(const std::string& label,
                              const std::function<double(const Contender&)>& measure,
                              int rounds = 7) {
  std::vector<std::function<double()>> trials;
  for (const Contender& contender : contenders)
    trials.emplace_back([&] { return measure(contender); });
  std::vector<double> figures = take_turns(trials, rounds);
  std::printf("| %s |", label.c_str());
  for (const double figure : figures) std::printf(figure < 10 ? " %.2f |" : " %.1f |", figure);
  const double best_peer = *std::min_element(figures.begin() + 1, figures.end());
  constexpr double smallest_to_divide_by = 0.05;
  std::printf(figures[0] >= smallest_to_divide_by ? " %.2fx |\n" : " |\n", best_peer / figures[0]);
  return figures;
}

std::string warm_workload(const Setting& setting, const std::string& name) {
  std::string path = workload(setting.folder, name);
  load_into_page_cache(path);
  return path;
}

std::vector<double> print_loading(const std::string& path, int rounds = 7) {
  return print_row(
      std::filesystem::path(path).stem().string(),
      [&](const Contender& contender) {
        return typical_milliseconds([&] { contender.load(path); });
      },
      rounds);
}

void print_decoding(const std::string& path) {
  print_row("varints, and decode all to float16", [&](const Contender& contender) {
    std::vector<std::uint16_t> halves(16 << 20);
    const double time = typical_milliseconds([&] { contender.load(path)->decode_float16(halves); });
    std::vector<std::uint16_t> expected(halves.size());
    load_with_upb(path)->decode_float16(expected);
    require(halves == expected, "decoding the same values");
    return time;
  });
}

void print_serializing(const std::string& path) {
  const auto size = static_cast<std::size_t>(in_child([&] {
    return std::vector{static_cast<double>(load_with_protobuf_heap(path)->serialize())};
  })[0]);
  print_row(std::filesystem::path(path).stem().string(), [&](const Contender& contender) {
    const auto model = contender.load(path);
    return typical_milliseconds(
        [&] { require(model->serialize() == size, "writing the same size"); });
  });
}

}  // namespace

void compare_loading(const Setting& setting) {
  print_header("open + decode + free, ms");
  const double once = print_loading(warm_workload(setting, "graph"))[0];
  const double tenfold = print_loading(warm_workload(setting, "graph-10x"), 3)[0];
  for (const char* name : {"trees", "varints"}) print_loading(warm_workload(setting, name));
  print_decoding(workload(setting.folder, "varints"));
  print_loading(warm_workload(setting, "weights"));
  for (const std::string& path : setting.models) {
    load_into_page_cache(path);
    print_loading(path);
  }
  std::printf("\ngraph-10x takes onnxwire %.1f times as long as graph.\n", tenfold / once);
}

void compare_serializing(const Setting& setting) {
  print_header("serialize to a new buffer, ms");
  for (const char* name : {"graph", "trees", "varints"})
    print_serializing(warm_workload(setting, name));
  for (const std::string& path : setting.models) print_serializing(path);
}

void compare_memory(const Setting& setting) {
  for (const bool with_mapped : {true, false}) {
    print_header(with_mapped ? "resident after loading, mapped pages included, MB"
                             : "private after loading, MB");
    const auto megabytes = with_mapped ? resident_megabytes : private_megabytes;
    for (const char* name : {"graph", "graph-10x", "trees", "varints"}) {
      const std::string path = workload(setting.folder, name);
      print_row(
          name,
          [&](const Contender& contender) {
            const double before = megabytes();
            const auto model = contender.load(path);
            return megabytes() - before;
          },
          1);
    }
  }
}

void compare_cold_loading(const Setting& setting) {
  const auto cold_load = [](const std::string& path, const Contender& contender) {
    drop_from_page_cache(path);
    require(share_in_page_cache(path) < 0.001, "emptying the page cache");
    return milliseconds_for([&] { contender.load(path); });
  };
  const std::string graph = workload(setting.folder, "graph");
  const std::string weights = workload(setting.folder, "weights");
  print_header("cold cache");
  print_row("load graph, ms",
            [&](const Contender& contender) { return cold_load(graph, contender); });
  print_row(
      "load weights, ms", [&](const Contender& contender) { return cold_load(weights, contender); },
      3);
  print_row(
      "load weights, % of the file read",
      [&](const Contender& contender) {
        cold_load(weights, contender);
        return 100 * share_in_page_cache(weights);
      },
      1);
}

}  // namespace onnxwire::bench
