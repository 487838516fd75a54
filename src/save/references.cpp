#include "onnxwire/detail/references.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/detail/try.hpp"
#include "save/survey.hpp"

namespace onnxwire::detail {

Result<void> refuse_stale_references(const Message& root) {
  return catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const Survey& survey,
                       survey_tensors(root, {.max_depth = highest_max_depth}));
    for (const auto& [source, location] : survey.references) {
      if (source == nullptr) continue;
      const Result<std::string> path = source->path_of(location);
      if (!path) continue;
      ONNXWIRE_TRY_VALUE(const bool meant, source->confirm(location));
      ONNXWIRE_TRY_VALUE(const os::FileInfo& there, os::file_info(*path));
      if (!meant && there.exists()) return stale_references_error();
    }
    return {};
  });
}

std::string data_folder_of(const Message& tensor) {
  DataSource* const source = DataSource::of(tensor);
  return source != nullptr ? source->folder() : "";
}

}  // namespace onnxwire::detail
