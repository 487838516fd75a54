// What saving to a path means for the files that are already there.
#pragma once

#include <span>
#include <string>

#include "onnxwire/path.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire::detail {

/// Where a model is being saved.
struct Destination {
  std::string folder;  ///< A real path. Data files are relative to it.
  std::string name;    ///< The file's name as given.
  std::string file;    ///< The absolute path that will be replaced, after following links.
};

Result<Destination> resolve_destination(const Path& path);

/// Whether every reference below `root`, written as it is, will still lead to the tensor's data.
bool references_survive(const Message& root, const Destination& destination);

/// The absolute path for a new data file. Fails if that is no place for one.
Result<std::string> resolve_data_file(const Destination& destination, const std::string& location);

/// Fails if writing the model and `data_paths` would break a model that `root` has data from, or
/// the saved model's own references if it `keeps_references`.
Result<void> check_overwrites(const Message& root, const Destination& destination,
                              std::span<const std::string> data_paths, bool keeps_references);

}  // namespace onnxwire::detail
