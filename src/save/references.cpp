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
      ONNXWIRE_TRY_VALUE(const bool replaced, source->was_replaced(location));
      if (replaced) return stale_references_error();
    }
    return {};
  });
}

std::string data_folder_of(const Message& tensor) {
  DataSource* const source = DataSource::of(tensor);
  return source != nullptr ? source->folder() : "";
}

}  // namespace onnxwire::detail
