// The sections that set onnxwire beside its peers on generated models.
#include <cstdio>

#include "measure.hpp"
#include "onnxwire/onnxwire.hpp"
#include "sections.hpp"
#include "table.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

std::string warm_workload(const Setting& setting, const std::string& name) {
  std::string path = workload(setting.folder, name);
  load_into_page_cache(path);
  return path;
}

/// Returns our time.
double print_loading(const Setting& setting, const char* name, int rounds = 7) {
  const Figures figures = compare(loading(warm_workload(setting, name)), rounds);
  print_row(name, figures);
  return figures[0];
}

void print_decoding(const std::string& path) {
  const Trial decoding = [&](const Contender& contender) {
    std::vector<std::uint16_t> halves(16 << 20);
    const double time = typical_milliseconds([&] { contender.load(path)->decode_float16(halves); });
    std::vector<std::uint16_t> expected(halves.size());
    load_with_upb(path)->decode_float16(expected);
    require(halves == expected, "decoding the same values");
    return time;
  };
  print_row("varints, and decode all to float16", compare(decoding));
}

/// A runtime's first pass over its weights must be no slower for what loading did to the file.
void compare_first_passes(const std::string& weights) {
  const auto touch = [](std::string_view bytes) {
    for (std::size_t i = 0; i < bytes.size(); i += 4096)
      static_cast<void>(*static_cast<const volatile char*>(&bytes[i]));
  };
  const auto after_load = [&] {
    drop_from_page_cache(weights);
    const auto model = load(weights).value();
    return milliseconds_for([&] {
      for (const TensorProto& tensor : model->graph().initializer()) touch(tensor.raw_data());
    });
  };
  const auto untouched = [&] {
    drop_from_page_cache(weights);
    const MappedFile file(weights);
    return milliseconds_for([&] { touch(file.bytes); });
  };
  const std::vector<double> times = take_turns({after_load, untouched});
  std::printf(
      "\n| cold cache | after a load | untouched file | after / untouched |\n"
      "| --- | ---: | ---: | ---: |\n"
      "| first pass over the weights, ms | %.0f | %.0f | %.2f |\n",
      times[0], times[1], times[0] / times[1]);
}

}  // namespace

void compare_loading(const Setting& setting) {
  print_header("load generated models, ms");
  const double once = print_loading(setting, "graph");
  const double tenfold = print_loading(setting, "graph-10x", 3);
  for (const char* name : {"trees", "varints"}) print_loading(setting, name);
  print_decoding(workload(setting.folder, "varints"));
  print_loading(setting, "weights");
  std::printf("\ngraph-10x takes onnxwire %.1f times as long as graph.\n", tenfold / once);
}

void compare_serializing(const Setting& setting) {
  print_header("serialize generated models, ms");
  for (const char* name : {"graph", "trees", "varints"})
    print_row(name, compare(serializing(warm_workload(setting, name))));
  print_row("graph, after every node was edited",
            compare(serializing_after_edits(workload(setting.folder, "graph"))));
}

void compare_memory(const Setting& setting) {
  for (const bool with_mapped : {true, false}) {
    print_header(with_mapped ? "resident after loading, mapped pages included, MB"
                             : "private after loading, MB");
    const auto megabytes = with_mapped ? resident_megabytes : private_megabytes;
    for (const char* name : {"graph", "graph-10x", "trees", "varints"}) {
      const std::string path = workload(setting.folder, name);
      const Trial growth = [&](const Contender& contender) {
        const double before = megabytes();
        const auto model = contender.load(path);
        return megabytes() - before;
      };
      print_row(name, compare(growth, 1));
    }
  }
}

void compare_cold_loading(const Setting& setting) {
  const auto cold_loading = [](const std::string& path) -> Trial {
    return [=](const Contender& contender) {
      drop_from_page_cache(path);
      require(share_in_page_cache(path) < 0.001, "emptying the page cache");
      return milliseconds_for([&] { contender.load(path); });
    };
  };
  const std::string weights = workload(setting.folder, "weights");
  const Trial percent_read = [&](const Contender& contender) {
    cold_loading(weights)(contender);
    return 100 * share_in_page_cache(weights);
  };
  // A cold load is the first in its process. The repeated loads of `compare_loading` start from a
  // heap that earlier ones have left in pieces, so only another first load compares with it.
  const std::string graph = workload(setting.folder, "graph");
  const Trial warm_first_loading = [&](const Contender& contender) {
    load_into_page_cache(graph);
    return milliseconds_for([&] { contender.load(graph); });
  };
  print_header("first load in a process");
  print_row("graph, warm cache, ms", compare(warm_first_loading));
  print_row("graph, cold cache, ms", compare(cold_loading(graph)));
  print_row("weights, cold cache, ms", compare(cold_loading(weights), 3));
  print_row("weights, % of the file read", compare(percent_read, 1));
  compare_first_passes(weights);
}

}  // namespace onnxwire::bench
