// bench FOLDER COMMAND [SECTION | MODEL]...; bench/run starts it.
#include <algorithm>
#include <string_view>

#include "measure.hpp"
#include "sections.hpp"

int main(int argc, char** argv) {
  using namespace onnxwire::bench;
  struct Section {
    std::string_view name;
    void (*run)(const Setting&);
  };
  const std::vector<Section> sections = {
      {"load", compare_loading},           {"floor", measure_mapping_floor},
      {"serialize", compare_serializing},  {"memory", compare_memory},
      {"cold", compare_cold_loading},      {"large", measure_large_files},
      {"awkward", measure_awkward_shapes},
  };

  require(argc >= 3, "start this with bench/run");
  Setting setting = {argv[1], argv[2], {}};
  std::vector<Section> chosen;
  for (int i = 3; i < argc; ++i) {
    const auto named = std::find_if(sections.begin(), sections.end(),
                                    [&](const Section& s) { return s.name == argv[i]; });
    if (named != sections.end()) {
      chosen.push_back(*named);
    } else {
      const MappedFile must_exist(argv[i]);
      setting.models.emplace_back(argv[i]);
    }
  }
  for (const Section& section : chosen.empty() ? sections : chosen) section.run(setting);
}
