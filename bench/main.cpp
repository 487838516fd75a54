// bench FOLDER COMMAND REFERENCE SCRIPTS [SECTION | MODEL | FOLDER]...; bench/run starts it.
#include <algorithm>
#include <filesystem>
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
      {"models", compare_named_models},
      {"light", compare_light_models},
      {"shipped", compare_shipped_models},
      {"load", compare_loading},
      {"floor", measure_mapping_floor},
      {"serialize", compare_serializing},
      {"memory", compare_memory},
      {"cold", compare_cold_loading},
      {"convert", compare_converting},
      {"large", measure_large_files},
      {"awkward", measure_awkward_shapes},
      {"stand-in", compare_stand_in},
      {"edit", measure_graph_edits},
      {"edit-large", measure_large_edits},
      {"shapes", compare_shape_inference},
      {"formats", compare_formats},
      {"python", compare_python_packages},
      {"rewrites", measure_rewrites},
      {"passes", measure_passes},
      {"passes-large", measure_large_passes},
      {"saves", compare_saves},
      {"xfs", measure_shared_blocks},
  };

  constexpr int first_choice = 5;
  require(argc >= first_choice, "start this with bench/run");
  Setting setting = {argv[1], argv[2], argv[3], argv[4], {}, {}};
  std::vector<Section> chosen;
  for (int i = first_choice; i < argc; ++i) {
    const auto named = std::find_if(sections.begin(), sections.end(),
                                    [&](const Section& s) { return s.name == argv[i]; });
    if (named != sections.end()) {
      chosen.push_back(*named);
    } else if (std::filesystem::is_directory(argv[i])) {
      require(!models_in(argv[i]).empty(), std::string("finding an .onnx file in ") + argv[i]);
      setting.model_folders.emplace_back(argv[i]);
    } else {
      const MappedFile must_exist(argv[i]);
      setting.models.emplace_back(argv[i]);
    }
  }
  for (const Section& section : chosen.empty() ? sections : chosen) section.run(setting);
}
