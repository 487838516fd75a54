// Saving by path, through the main library.
#include "onnxwire/save.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/try.hpp"
#include "pb/document.hpp"
#include "pb/errors.hpp"

namespace google::protobuf {

bool MessageLite::SerializeToPath(const std::string& path,
                                  const onnxwire::pb::SerializeOptions& options,
                                  std::string* error) const {
  const auto saved = onnxwire::detail::catch_out_of_memory([&]() -> onnxwire::Result<void> {
    onnxwire::SaveOptions settings;
    settings.max_depth = onnxwire::highest_max_depth;
    if (options.keep_references) settings.placement = onnxwire::DataPlacement::keep_references;
    if (options.external_data) settings.placement = onnxwire::DataPlacement::external;
    settings.data_file = options.data_file;
    settings.allow_over_2gib = options.allow_over_2gib;
    settings.force = options.force;
    ONNXWIRE_TRY_VALUE(const auto document, onnxwire::detail::pb::to_document(*this));
    return onnxwire::save(*document, path, settings);
  });
  if (error != nullptr)
    onnxwire::detail::pb::report(
        saved, [error]() -> auto& { return *error; });
  return saved.has_value();
}

}  // namespace google::protobuf
