// Data files that hold more than the tensors' bytes. A program links only the formats that it
// names.
#pragma once

#include <span>
#include <string>

#include "save/data_names.hpp"
#include "save/transaction.hpp"

namespace onnxwire::detail {

class DataFormat {
 public:
  /// Takes the place of `lay_out_data_files`.
  virtual Result<void> lay_out(SavePlan& plan, std::span<Move* const> outgoing) = 0;

  /// Adds the files that go with the data files, just before the model is written for the last
  /// time. A new one gets the permissions of `like`.
  virtual Result<void> write_companions(std::span<const DataName> names, const std::string& like,
                                        Guard& guard, Transaction& transaction) = 0;

 protected:
  ~DataFormat() = default;
};

/// `save`, where `format` may be null. It throws if memory runs out, and errors do not name the
/// path.
Result<void> save_to(const Message& message, const Path& path, const SaveOptions& options,
                     DataFormat* format);

}  // namespace onnxwire::detail
