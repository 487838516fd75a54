// What a model computes, as hashes. It shares no code with the library's own resolving of names.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "onnxwire/schema/model.hpp"

namespace onnxwire::test {

/// By name.
using Meanings = std::map<std::string, std::size_t, std::less<>>;

/// Of each value in the main graph. Values have one meaning if the same operators make them from
/// the same inputs and numbers; Identity and calls of functions make no difference. A value
/// in `given` has that meaning for all who read it. The nodes must be in order, and all weights
/// FLOAT.
Meanings meanings_in(const ModelProto& model, const Meanings& given);

}  // namespace onnxwire::test
