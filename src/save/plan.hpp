// Deciding, before anything is written, where each tensor's data will go.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "onnxwire/save.hpp"
#include "onnxwire/schema/container.hpp"
#include "onnxwire/tensor_view.hpp"
#include "save/destination.hpp"

namespace onnxwire::detail {

/// A tensor whose data is written otherwise than it is stored.
struct Move {
  TensorView view;
  /// Has the external_data and data_location to write. Null if the data becomes `raw_data`.
  const TensorProto* reference = nullptr;
  bool aligned = false;      ///< For `raw_data`.
  std::uint64_t offset = 0;  ///< In the data file.
};

struct DataFile {
  std::string location;
  std::uint64_t size = 0;
  std::vector<const Move*> contents;  ///< By ascending offset.
};

struct SavePlan {
  std::unordered_map<const Message*, Move> moves;
  /// The messages that have a moved tensor below them, and whether any such tensor is aligned.
  std::unordered_map<const Message*, bool> enclosing;
  std::vector<DataFile> data_files;
  Document<SequenceProto> references;  ///< Holds what `Move::reference` points to.
};

/// `destination` is null for a buffer or sink. Every data file that the save will read is mapped by
/// the time this returns, so replacing it later does no harm.
Result<SavePlan> plan_save(const Message& root, const SaveOptions& options,
                           const Destination* destination);

}  // namespace onnxwire::detail
