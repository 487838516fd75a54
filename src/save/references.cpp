#include "onnxwire/references.hpp"

#include <set>
#include <utility>

#include "base/out_of_memory.hpp"
#include "message/slots.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "save/references.hpp"
#include "save/survey.hpp"
#include "tensor/external_data.hpp"

namespace onnxwire {
namespace detail {

Result<void> refuse_stale_references(const Message& root) {
  if (is_default_instance(root)) return {};
  const Arena& arena = arena_of(root);
  if (!arena.may_have_references || arena.kept_files() == nullptr) return {};
  std::set<std::pair<const DataSource*, std::string_view>> seen;
  const auto look_at = [&](const TensorProto& tensor) -> Result<void> {
    DataSource* const source = DataSource::of(tensor);
    if (source == nullptr || !has_reference(tensor)) return {};
    const std::string_view location = *external_entry(tensor, "location");
    if (!seen.emplace(source, location).second) return {};
    ONNXWIRE_TRY_VALUE(const bool replaced, source->was_replaced(location));
    return replaced ? stale_references_error() : Result<void>();
  };
  return catch_out_of_memory([&] { return walk<TensorProto>(root, look_at); });
}

}  // namespace detail

Result<bool> references_survive(const Message& root, const Path& path) {
  return detail::catch_out_of_memory([&]() -> Result<bool> {
    ONNXWIRE_TRY_VALUE(const detail::Survey& survey,
                       detail::survey_tensors(root, {.max_depth = highest_max_depth}));
    if (survey.references.empty()) return true;
    ONNXWIRE_TRY_VALUE(const detail::Destination& destination, detail::resolve_destination(path));
    ONNXWIRE_TRY_VALUE(const detail::ReferenceState state,
                       detail::worst_reference_state(survey, destination));
    return state == detail::ReferenceState::valid;
  });
}

std::string data_folder_of(const Message& tensor) {
  detail::DataSource* const source = detail::DataSource::of(tensor);
  return source != nullptr ? source->folder() : "";
}

}  // namespace onnxwire
