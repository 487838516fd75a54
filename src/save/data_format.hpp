// What a save can write besides a binary model and plain data files. A program links only the
// formats that it names.
#pragma once

#include <span>
#include <string>

#include "save/data_names.hpp"
#include "save/transaction.hpp"

namespace onnxwire::detail {

/// Data files that hold more than the tensors' bytes, and may have an index that lists them.
class DataFormat {
 public:
  /// Takes the place of `lay_out_data_files`.
  virtual Result<void> lay_out(SavePlan& plan, std::span<Move* const> outgoing) = 0;

  /// Chooses the index for data files of these names, and fails if that must not be replaced.
  /// Returns whether an old index leads to several of them, which must then change all at once.
  virtual Result<bool> claim_index(std::span<const DataName> names, const std::string& model) = 0;

  /// Adds the index, if there is to be one. A new one gets the permissions of `like`.
  virtual Result<void> write_index(std::span<const DataName> names, const std::string& like,
                                   Transaction& transaction) = 0;

 protected:
  ~DataFormat() = default;
};

/// Streams the message as text, with its tensors where the plan puts them.
using PlannedPrinter = std::function<Result<void>(const SavePlan& plan, const Sink& sink)>;

/// `save`, where `format` may be null and `print` empty. It throws if memory runs out, and errors
/// do not name the path.
Result<void> save_to(const Message& message, const Path& path, const SaveOptions& options,
                     DataFormat* format, const PlannedPrinter& print = {});

}  // namespace onnxwire::detail
