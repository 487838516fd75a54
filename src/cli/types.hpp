// How the command spells the type of a value.
#pragma once

#include <string>

#include "onnxwire/schema/type.hpp"

namespace onnxwire::cli {

/// Such as `FLOAT[batch, 3]` or `sequence<INT64>`, not yet escaped.
std::string type_text(const TypeProto& type);

/// An object with "name", "type", "dtype" and "shape".
std::string value_json(const ValueInfoProto& value);

}  // namespace onnxwire::cli
