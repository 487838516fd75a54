#include "onnxwire/detail/references.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/detail/try.hpp"
#include "save/survey.hpp"

namespace onnxwire::detail {

Result<void> refuse_stale_references(const Message& root) {
  return catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const Survey& survey,
                       survey_tensors(root, {.max_depth = highest_max_depth}));
    bool is_stale = false;
    for (const auto& [source, location] : survey.references) {
      if (source == nullptr) continue;
      ONNXWIRE_TRY_VALUE(const bool replaced, source->was_replaced(location));
      is_stale = is_stale || replaced;
    }
    if (is_stale) return stale_references_error();
    return {};
  });
}

Result<void> save_and_note_replaced(const Message& root, const Path& path,
                                    const SaveOptions& options) {
  Result<void> saved = save(root, path, options);
  static_cast<void>(refuse_stale_references(root));
  return saved;
}

std::string data_folder_of(const Message& tensor) {
  DataSource* const source = DataSource::of(tensor);
  return source != nullptr ? source->folder() : "";
}

}  // namespace onnxwire::detail
