// Replacing any one file.
#include "base/out_of_memory.hpp"
#include "data/hidden_data.hpp"
#include "message/sources.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/try.hpp"
#include "save/guard.hpp"
#include "save/streaming.hpp"
#include "save/transaction.hpp"

namespace onnxwire {
namespace detail {
namespace {

Result<void> refuse_file_in_use(const Destination& destination, const Message* source) {
  Survey survey;
  if (source != nullptr) {
    ONNXWIRE_TRY_VALUE(survey, survey_tensors(*source, {.max_depth = highest_max_depth}));
  }
  const auto writing = source != nullptr ? Guard::Writing::data : Guard::Writing::model;
  return Guard(source, survey.references, nullptr).allow(destination, writing);
}

Result<void> replace_file(const Path& path, const Producer& produce,
                          const WriteFileOptions& options) {
  ONNXWIRE_TRY_VALUE(const Destination& destination, resolve_destination(path));
  const auto check_source = [&] {
    return options.source != nullptr ? check_unchanged(*options.source) : Result<void>();
  };
  ONNXWIRE_TRY(check_source());
  Privacy privacy;
  if (options.source != nullptr) add_privacy_of(files_kept_by(*options.source), privacy);
  ONNXWIRE_TRY(refuse_hidden_file(privacy));
  if (!options.force && !destination.is_stream)
    ONNXWIRE_TRY(refuse_file_in_use(destination, options.source));
  Transaction transaction(destination.file, options.force);
  Progress progress(options.progress, 0, true);
  const auto counted = [&](const Sink& file) {
    return produce(
        [&](std::string_view piece) { return file(piece) && progress.advance(piece.size()); });
  };
  ONNXWIRE_TRY(transaction.write(destination.file, destination.file, counted,
                                 {privacy.loaded_files, privacy.data_files}));
  return transaction.commit([&]() -> Result<void> {
    ONNXWIRE_TRY(progress.finish());
    return check_source();
  });
}

}  // namespace
}  // namespace detail

Result<void> write_file(const Path& path, const detail::Producer& produce,
                        const WriteFileOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::naming_output(path, detail::replace_file(path, produce, options)); });
}

}  // namespace onnxwire
