// Deciding, before anything is written, where each tensor's data will go.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "onnxwire/schema/container.hpp"
#include "onnxwire/tensor_view.hpp"
#include "save/survey.hpp"

namespace onnxwire::detail {

/// A tensor whose data is written otherwise than it is stored.
struct Move {
  TensorView view;
  /// Has the external_data and data_location to write. Null if the data becomes `raw_data`.
  TensorProto* reference = nullptr;
};

/// A stretch of a data file: one tensor, or several that overlap in the file that they come from.
struct Extent {
  const TensorView* first;  ///< The tensor that it starts with.
  Bytes source;             ///< If others run on past its end, its range of their common file.
  std::uint64_t size;
  std::uint64_t offset;
};

struct DataFile {
  std::string header;  ///< What comes before the first extent, if it is not zeros.
  std::uint64_t size = 0;
  std::vector<Extent> extents;  ///< By ascending offset.
  std::vector<TensorProto*> references;
};

class DataFormat;

struct SavePlan {
  DataFormat* format = nullptr;
  Survey survey;
  std::unordered_map<const Message*, Move> moves;
  std::vector<DataFile> data_files;
  Privacy privacy_of_data_files;
  Privacy privacy_of_inlined_data;
  ReferenceState reference_state = ReferenceState::valid;
  bool keeps_references = true;  ///< Those of the survey are written as they are.
  std::optional<Document<SequenceProto>> references;  ///< Holds what `Move::reference` points to.
};

Result<void> check_save_options(const SaveOptions& options);

/// `destination` is null for a buffer or sink. Every data file that the save will read is open by
/// the time this returns, so replacing it later does no harm.
Result<SavePlan> plan_save(const Message& root, Survey&& survey, const SaveOptions& options,
                           const Destination* destination, DataFormat* format = nullptr);

/// What holds the data of the tensors that move. An entry may be null, or come twice.
std::vector<const Shared*> owners_of_moved_data(const SavePlan& plan);

/// Gives the `outgoing` tensors their places in data files, which have no names yet.
Result<void> lay_out_data_files(SavePlan& plan, std::span<Move* const> outgoing,
                                const SaveOptions& options);

/// Says that the tensor will be at `offset` in `file`.
void add_reference(SavePlan& plan, Move& move, DataFile& file, std::uint64_t offset);

/// Makes the references to `file` name it so. It may be called again.
void set_location(const DataFile& file, std::string_view location);

}  // namespace onnxwire::detail
