// Choosing the names of new data files.
#pragma once

#include <string>
#include <vector>

#include "save/guard.hpp"
#include "save/plan.hpp"

namespace onnxwire::detail {

struct DataName {
  std::string location;
  std::string path;  ///< Absolute, in a real folder.
};

/// A name for each of the plan's data files. Where another model uses one, a name that the user
/// chose is refused, and one that we chose gets a number.
Result<std::vector<DataName>> name_data_files(const SavePlan& plan, const Destination& destination,
                                              const SaveOptions& options, Guard& guard);

/// A name beside `name` that nothing has, for data file number `index`.
DataName interim_name_for(const DataName& name, std::size_t index);

/// `error`, as one about the data file at `location`.
Error about_data_file(std::string_view location, const Error& error);

}  // namespace onnxwire::detail
