#include "save/survey.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "os/path.hpp"
#include "tensor/external_data.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {
namespace {

bool leads_beneath(const std::string& path, const std::string& folder) {
  const Result<std::string> real = os::real_path(path);
  return real && os::is_beneath(*real, folder);
}

Result<ReferenceState> state_of(const Reference& reference, const Destination& destination) {
  const auto valid_if = [](bool holds) {
    return holds ? ReferenceState::valid : ReferenceState::lost;
  };
  DataSource* source = reference.source;
  if (source != nullptr && source->folder() != destination.folder) return ReferenceState::lost;
  const Result<std::string> location = normalize_location(reference.location);
  // An absolute location that we can read is repaired. One that we cannot is no worse than it was.
  if (!location) return valid_if(source != nullptr && !source->path_of(reference.location));

  const std::string path = path_in(destination.folder, *location);
  ONNXWIRE_TRY_VALUE(const os::FileInfo& there, os::file_info(path));
  if (!destination.takes_data_files && !destination.is_stream) {
    // The model can be opened at the end of its link too, and must not find other data there.
    const std::string other_path = path_in(os::folder_of(destination.file), *location);
    ONNXWIRE_TRY_VALUE(const os::FileInfo& beside, os::file_info(other_path));
    const bool same = there.is_unchanged_from(beside) &&
                      (there.hard_links > 1 || os::real_path(path).value_or(path) ==
                                                   os::real_path(other_path).value_or(""));
    if (beside.exists() && !same) return ReferenceState::lost;
  }
  if (source == nullptr)
    return valid_if(there.exists());  // The caller wrote it, with this file in mind.
  ONNXWIRE_TRY_VALUE(const bool meant, source->confirm(reference.location));
  if (!meant) return there.exists() ? ReferenceState::stale : ReferenceState::lost;

  // A link into a download cache is followed only for a model that is such a link too.
  if (source->model_path().empty() || !os::link_target(source->model_path()))
    return ReferenceState::valid;
  return valid_if(!there.exists() || leads_beneath(path, destination.folder) ||
                  leads_beneath(path, os::folder_of(destination.file)));
}

}  // namespace

bool is_large_and_numeric(const TensorProto& tensor, std::uint64_t threshold) {
  // A tensor that cannot be sized stays as it is, since nothing is lost that way.
  const ElementType& type = element_type(tensor.data_type());
  if (!type.is_numeric() || tensor.has_segment()) return false;
  const Result<std::uint64_t> count = checked_element_count(tensor.dims(), type);
  return count && *count != 0 && type.bytes_for(*count) >= threshold;
}

Result<Survey> survey_tensors(const Message& root, const SaveOptions& options) {
  const bool large_ones_move =
      inline_alignment(options) || options.placement == DataPlacement::external;
  Survey survey;
  const auto visit = [&](const TensorProto& tensor, const FieldPath& path) -> Result<void> {
    const bool replaced = is_marked_as_replaced(tensor);
    if (!is_external(tensor) && !replaced &&
        !(large_ones_move && is_large_and_numeric(tensor, options.threshold))) {
      return {};
    }
    const std::span<const FieldPath::Step> steps = path.steps();
    if (steps.size() > static_cast<std::size_t>(options.max_depth))
      return too_deep_error(options.max_depth);

    survey.tensors.push_back(&tensor);
    survey.has_replaced = survey.has_replaced || replaced;
    const Message* message = &tensor;
    for (std::size_t level = steps.size(); message != nullptr;) {
      const Message* parent = level == 0 ? nullptr : steps[--level].parent;
      const Message* known = std::exchange(survey.ancestors[message].parent, parent);
      message = known == nullptr ? parent : nullptr;
    }

    if (!has_reference(tensor)) return {};
    const Reference reference = {DataSource::of(tensor), *external_entry(tensor, "location")};
    if (survey.references.empty() || survey.references.back() != reference)
      survey.references.push_back(reference);
    if (options.align) {
      const Result<ExternalData> data = external_data_of(tensor);
      if (!data && data.error().code() == ErrorCode::out_of_memory) return data.error();
      survey.has_misaligned = survey.has_misaligned || (data && data->offset % *options.align != 0);
    }
    return {};
  };
  ONNXWIRE_TRY(walk<TensorProto>(root, visit));
  return survey;
}

Result<ReferenceState> worst_reference_state(const Survey& survey, const Destination& destination) {
  ReferenceState worst = ReferenceState::valid;
  for (const Reference& reference : survey.references) {
    ONNXWIRE_TRY_VALUE(const ReferenceState state, state_of(reference, destination));
    worst = std::max(worst, state);
  }
  return worst;
}

Error stale_references_error() {
  return {
      ErrorCode::external_data,
      "a data file has been replaced since loading, or changed, so the references would lead to "
      "other weights; load the model again"};
}

}  // namespace onnxwire::detail
