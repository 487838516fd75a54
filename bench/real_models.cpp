// The sections that set onnxwire beside its peers on models that others wrote.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "measure.hpp"
#include "sections.hpp"
#include "table.hpp"

namespace onnxwire::bench {
namespace {

namespace fs = std::filesystem;

struct Work {
  const char* verb;
  Trial (*trial)(const std::string& path, double budget);
  int rounds = 7;
};

constexpr Work load_work = {"load", loading};
constexpr Work first_load_work = {"first load of", loading_once, 51};
constexpr Work serialize_work = {"serialize", serializing};
constexpr Work parse_work = {"parse", parsing};

/// How long to look at each model, and how many to show.
struct Effort {
  double budget = 60;
  std::size_t rows = ~std::size_t{0};  ///< If there are more, those with the smallest leads.
};

/// The onnx package calls most of its models model.onnx, each in a folder of its own.
std::string label_for(const fs::path& model) {
  return (model.stem() == "model" ? model.parent_path().filename() : model.stem()).string();
}

struct Row {
  std::string model;
  Figures microseconds;
  bool timed_again = false;

  bool operator<(const Row& other) const {
    return lead_in(microseconds) < lead_in(other.microseconds);
  }
};

Figures microseconds_for(const Work& work, const std::string& model, double budget, int rounds) {
  Figures figures = compare(work.trial(model, budget), rounds);
  for (double& figure : figures) figure *= 1000;
  return figures;
}

/// The worst of hundreds of brief timings is mostly noise. So each row that comes among the worst
/// is timed again, and that figure stands, better or not. Many short turns let all contenders meet
/// the same noise.
void keep_smallest_leads(const Work& work, std::vector<Row>& rows, std::size_t count) {
  constexpr double budget = 1;
  constexpr int rounds = 101;
  for (;;) {
    std::sort(rows.begin(), rows.end());
    const auto shown_end = rows.begin() + static_cast<std::ptrdiff_t>(count);
    const auto brief =
        std::find_if(rows.begin(), shown_end, [](const Row& row) { return !row.timed_again; });
    if (brief == shown_end) break;
    brief->microseconds = microseconds_for(work, brief->model, budget, rounds);
    brief->timed_again = true;
  }
  rows.resize(count);
}

void print_table(const Work& work, const std::string& group, const std::vector<std::string>& models,
                 const Effort& effort) {
  std::vector<Row> rows;
  std::vector<double> leads;
  for (const std::string& model : models) {
    rows.push_back({model, microseconds_for(work, model, effort.budget, work.rounds)});
    leads.push_back(lead_in(rows.back().microseconds));
  }
  if (rows.size() > effort.rows) keep_smallest_leads(work, rows, effort.rows);
  const double least = lead_in(std::min_element(rows.begin(), rows.end())->microseconds);

  print_header(std::string(work.verb) + " " + group + ", µs");
  for (const Row& row : rows) print_row(label_for(row.model), row.microseconds);
  std::printf("| least of %zu | | | | | %.2fx |\n| median of %zu | | | | | %.2fx |\n", leads.size(),
              least, leads.size(), median(leads));
}

void print_tables(std::initializer_list<Work> works, const std::string& group,
                  const std::vector<std::string>& models, const Effort& effort = {}) {
  if (models.empty()) return;
  for (const std::string& model : models) load_into_page_cache(model);
  for (const Work& work : works) print_table(work, group, models, effort);
}

/// Those of 1 KB or more that are, or are not, the light ones.
std::vector<std::string> package_models(const Setting& setting, bool light) {
  std::vector<std::string> models =
      models_in(setting.reference + "/lib/python3.11/site-packages/onnx", 1000);
  std::erase_if(models, [&](const std::string& model) {
    return label_for(model).starts_with("light_") != light;
  });
  require(!models.empty(), "finding the onnx package's models");
  return models;
}

}  // namespace

std::vector<std::string> models_in(const std::string& folder, std::size_t least_size) {
  std::vector<std::string> models;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().extension() == ".onnx" &&
        entry.file_size() >= least_size)
      models.push_back(entry.path().string());
  }
  std::sort(models.begin(), models.end());
  return models;
}

void compare_named_models(const Setting& setting) {
  for (const std::string& folder : setting.model_folders) {
    print_tables({load_work, first_load_work, serialize_work, parse_work},
                 fs::canonical(folder).filename().string(), models_in(folder));
  }
  print_tables({load_work, first_load_work, serialize_work, parse_work}, "named models",
               setting.models);
}

void compare_light_models(const Setting& setting) {
  print_tables({load_work, serialize_work}, "onnx's light models", package_models(setting, true),
               {30});
}

void compare_shipped_models(const Setting& setting) {
  print_tables({load_work, serialize_work}, "onnx's test models", package_models(setting, false),
               {2, 3});
}

}  // namespace onnxwire::bench
