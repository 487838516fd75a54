// Sizes as people type them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxwire/helper/shape.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::cli {

/// A number, perhaps with a decimal point, and perhaps a unit: `64`, `4k`, `1.5GiB` or `2 GB`.
/// Every unit is a power of 1024, and the result is rounded down. An error's message is the cause.
Result<std::uint64_t> parse_size(std::string_view typed);

bool is_size_unit(std::string_view typed);

/// The length of a tensor's axis: a whole number that is not negative, and has no unit. An error
/// quotes what was typed.
Result<std::int64_t> parse_dimension(std::string_view typed);

/// Such as `1,3,height,?`, perhaps in brackets. `?`, `None` and `-1` leave a dimension open.
Result<std::vector<Dim>> parse_shape(std::string_view typed);

/// Such as `FLOAT[batch, 3]`, in any letter case, or with numpy's name for the element type.
/// Without the brackets, the rank is unknown.
Result<Document<TypeProto>> parse_type(std::string_view typed);

}  // namespace onnxwire::cli
