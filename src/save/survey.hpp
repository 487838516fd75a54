// The one walk of a save: finding the tensors whose data may have to move.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/data_source.hpp"
#include "onnxwire/save.hpp"
#include "save/destination.hpp"

namespace onnxwire::detail {

/// A data file as a tensor names it.
struct Reference {
  DataSource* source;  ///< Null for a tensor that was built, or parsed from memory.
  std::string_view location;

  bool operator==(const Reference&) const = default;
};

/// A message that has a surveyed tensor below it, or is one.
struct Ancestor {
  const Message* parent = nullptr;
  bool has_moved = false;    ///< At or below it is a tensor that the plan moves.
  bool has_aligned = false;  ///< One of those is aligned inside the model.
};

struct Survey {
  /// In file order: those that are external or were, and the large ones if the options move such.
  std::vector<const TensorProto*> tensors;
  std::unordered_map<const Message*, Ancestor> ancestors;
  std::vector<Reference> references;  ///< No two in a row are equal.
  bool has_replaced = false;          ///< New inline data has taken the place of external data.
  bool has_misaligned = false;        ///< An offset in a data file lacks `SaveOptions::align`.
};

Result<Survey> survey_tensors(const Message& root, const SaveOptions& options);

/// Nothing if inline tensors are written where they fall.
inline std::optional<std::uint64_t> inline_alignment(const SaveOptions& options) {
  if (options.inline_align == 1U) return std::nullopt;
  return options.inline_align ? options.inline_align : options.align;
}

/// Whether a tensor's size makes it one to move out or align.
bool is_large_and_numeric(const TensorProto& tensor, std::uint64_t threshold);

/// What a reference means if it is written as it is, from best to worst.
enum class ReferenceState {
  valid,  ///< It leads to the data that it stands for now.
  lost,   ///< It leads nowhere, or to another folder's file.
  stale,  ///< The file that it stands for has been replaced.
};

/// The worst among the survey's references.
Result<ReferenceState> worst_reference_state(const Survey& survey, const Destination& destination);

Error stale_references_error();

}  // namespace onnxwire::detail
