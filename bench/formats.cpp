// JSON beside libprotobuf's, and safetensors beside `cp`.
#include <cstdio>
#include <filesystem>

#include "contenders.hpp"
#include "measure.hpp"
#include "onnxwire/json.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

std::string our_json(const ModelProto& model, bool compact) {
  return to_json(model, {.compact = compact}).value();
}

void compare_json(const std::string& path, bool compact) {
  const auto reading = [&](void (*parse)(std::string_view)) {
    return [&, parse] {
      const std::string text = our_json(load(path).value(), compact);
      return milliseconds_for([&] { parse(text); });
    };
  };
  const std::vector<double> times =
      take_turns({[&] {
                    const Document<ModelProto> model = load(path).value();
                    return milliseconds_for([&] { our_json(model, compact); });
                  },
                  [&] { return time_json_printing_in_protobuf(path, compact); },
                  reading([](std::string_view text) { parse_json(text).value(); }),
                  reading(parse_json_with_protobuf)},
                 5);
  for (const std::size_t ours : {0U, 2U}) {
    std::printf("| %s, %s | %.0f | %.0f | %.1fx |\n", ours == 0 ? "write" : "read",
                compact ? "one line" : "indented", times[ours], times[ours + 1],
                times[ours + 1] / times[ours]);
  }
}

}  // namespace

void compare_formats(const Setting& setting) {
  std::printf(
      "\n| JSON of graph, ms | onnxwire | libprotobuf | lead |\n| --- | ---: | ---: | ---: |\n");
  for (const bool compact : {false, true}) compare_json(workload(setting.folder, "graph"), compact);

  const std::string scratch = setting.folder + "/scratch";
  const std::string weights = workload(setting.folder, "weights");
  load_into_page_cache(weights);
  print_header_beside_cp("1.5 GB");
  compare_with_cp(
      "`repack` weights to safetensors",
      {setting.command, "repack", weights, scratch + "/m.onnx", "--external", "w.safetensors"},
      weights, scratch);
}

}  // namespace onnxwire::bench
