// Looking through a file for the data files that it names, without loading it. Any file is safe to
// skim: it is read a little at a time and never mapped, and nothing is allocated for its contents.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "onnxwire/descriptor.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Whether the file is one whole message of this type, to judge by its outermost fields.
Result<bool> holds_message(const std::string& path, const Descriptor& type);

using LocationVisitor = std::function<Result<void>(std::string_view location)>;

/// Calls `visit` with the locations of external tensors, for as far as the file reads as a `type`.
/// False if there is a file that we may not read.
Result<bool> skim_locations(const std::string& path, const Descriptor& type,
                            const LocationVisitor& visit);

}  // namespace onnxwire::detail
