// The stand-in for onnx.pb.h beside libprotobuf on the heap.
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "classes.hpp"
#include "measure.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

using Measure = std::function<double(const Classes&, const std::string& path)>;

constexpr double budget_per_round = 60;

double megabytes_in(const std::string& path) {
  return static_cast<double>(std::filesystem::file_size(path)) / 1e6;
}

double time_from_memory(const Classes& classes, const std::string& path) {
  const MappedFile file(path);
  return typical_milliseconds_within(budget_per_round, [&] { classes.parse_memory(file.bytes); });
}

double time_first_from_stream(const Classes& classes, const std::string& path) {
  Held model;
  return milliseconds_for([&] { model = classes.parse_stream(path); });
}

double time_to_string(const Classes& classes, const std::string& path) {
  const Held model = classes.parse_stream(path);
  return typical_milliseconds_within(budget_per_round, [&] { classes.serialize(model); });
}

double memory_of_model(const Classes& classes, const std::string& path) {
  const double before = private_megabytes();
  const Held model = classes.parse_stream(path);
  return private_megabytes() - before;
}

void print_beside_protobuf(const char* title, const std::vector<std::string>& models,
                           const Measure& measure, int rounds) {
  std::printf("\n| %s | stand-in | protobuf heap | lead |\n| --- | ---: | ---: | ---: |\n", title);
  for (const std::string& path : models) {
    const std::vector<double> figures =
        take_turns({[&] { return measure(stand_in_classes, path); },
                    [&] { return measure(protobuf_classes, path); }},
                   rounds);
    std::printf("| %s | %.2f | %.2f | %.2fx |\n", std::filesystem::path(path).stem().c_str(),
                figures[0], figures[1], figures[1] / figures[0]);
  }
}

void print_peak(const char* label, const std::string& path, const std::function<void()>& work) {
  const std::vector<double> cost = in_child([&] {
    const double time = milliseconds_for(work);
    return std::vector{time, peak_resident_megabytes()};
  });
  std::printf("| %s | %.0f | %.0f | %.0f | %.2fx |\n", label, megabytes_in(path), cost[0], cost[1],
              cost[1] / megabytes_in(path));
}

/// Two serialized models, one after the other, are one model with the tensors of both.
void write_twice(const std::string& source, const std::string& target) {
  std::ofstream out(target, std::ios::binary);
  for (int i = 0; i < 2; ++i) out << std::ifstream(source, std::ios::binary).rdbuf();
  require(out.flush().good(), "writing ", target);
}

void measure_weights(const Setting& setting) {
  const std::string weights = workload(setting.folder, "weights");
  const std::string doubled = setting.folder + "/weights-twice.onnx";
  write_twice(weights, doubled);
  const auto through_views = [](const std::string& path) {
    return [&path] {
      const auto read = static_cast<double>(read_through_views(path));
      require(read > 0.99e6 * megabytes_in(path), "reading all the weights");
    };
  };

  std::printf("\n| weights | file MB | ms | peak resident MB | of the file |\n");
  std::printf("| --- | ---: | ---: | ---: | ---: |\n");
  print_peak("by path and view", weights, through_views(weights));
  print_peak("by path and view, over 2 GiB", doubled, through_views(doubled));
  std::filesystem::remove(doubled);
}

}  // namespace

void compare_stand_in(const Setting& setting) {
  std::vector<std::string> models = setting.models;
  models.insert(models.begin(), workload(setting.folder, "graph"));
  for (const std::string& folder : setting.model_folders) {
    for (const std::string& model : models_in(folder)) models.push_back(model);
  }
  for (const std::string& model : models) load_into_page_cache(model);

  print_beside_protobuf("parse from memory and free, ms", models, time_from_memory, 5);
  print_beside_protobuf("first parse from a stream, ms", models, time_first_from_stream, 9);
  print_beside_protobuf("memory of the model, MB", models, memory_of_model, 1);
  print_beside_protobuf("serialize to a string, ms", models, time_to_string, 5);
  measure_weights(setting);
}

}  // namespace onnxwire::bench
